// Renders a Plotly figure on screen. The dashboard and the report both include this file.

const PRINT_TEXT_COLOUR = "#1c2330"; // TEXT in style.py
const MODE_BAR_HEIGHT = 22;

const isNarrowViewport = () => innerWidth < 640;
const getTextScale = () =>
  isNarrowViewport() ? 0.8 : parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;

// Parses the figure's JSON, replaces PRINT_TEXT_COLOUR by `textColour`, and scales all font sizes.
function parseFigure(json, textColour, fontFamily, textScale = 1) {
  const scaleFont = (key, value) =>
    key.endsWith("font") && value.size ? { ...value, size: value.size * textScale } : value;
  const figure = JSON.parse(
    json.replaceAll(`olor":"${PRINT_TEXT_COLOUR}"`, `olor":${JSON.stringify(textColour)}`),
    scaleFont,
  );
  figure.layout.font = { color: textColour, family: fontFamily };
  return figure;
}

function loadPlotly(path) {
  window.plotlyPromise ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path, onload: resolve, onerror: reject });
    document.head.append(script);
  });
  return window.plotlyPromise;
}

function drawPlot(plot, json, layoutChanges = {}, sceneButtons = []) {
  const pageStyle = getComputedStyle(plot);
  const textScale = getTextScale();
  const figure = parseFigure(json, pageStyle.color, pageStyle.fontFamily, textScale);
  // Presentation mode may lower a chart, whose stacked panels then have less height for their titles.
  const heightRatio = Math.min(1, (layoutChanges.height ?? Infinity) / (figure.layout.height * textScale));
  for (const [name, axis] of Object.entries(figure.layout))
    if (/^yaxis\d/.test(name) && axis.title?.font?.size) axis.title.font.size *= heightRatio;
  const layout = Object.assign(figure.layout, layoutChanges);
  const markScale = pageStyle.getPropertyValue("--lens-mark-scale") || 1; // set in presentation mode
  for (const { marker } of figure.data) if (typeof marker?.size === "number") marker.size *= markScale;
  const isSelectable = ["lasso", "select"].includes(layout.dragmode);
  layout.modebar = { bgcolor: "rgba(0,0,0,0)", color: "#80868f", activecolor: pageStyle.color };
  for (const side in layout.margin) layout.margin[side] *= textScale;
  if (isNarrowViewport()) {
    // The mode bar is always visible on a touch screen, so it gets its own line. Until a tool is
    // selected, a touch on the chart scrolls the page.
    layout.title.pad = { t: (layout.title.pad?.t ?? 8) + MODE_BAR_HEIGHT, l: 2 };
    layout.margin.t += MODE_BAR_HEIGHT;
    if (!layout.scene) layout.dragmode = false;
  }
  const buttons = layout.scene
    ? [...sceneButtons, "orbitRotation", "tableRotation", "resetCameraLastSave3d"]
    : [...(isSelectable ? ["lasso2d", "select2d"] : []), "zoom2d", "pan2d", "resetScale2d"];
  const config = { modeBarButtons: [buttons], displaylogo: false, showSendToCloud: false, showTips: false };
  return Plotly.react(plot, figure.data, layout, config);
}
