// Draws the report's figures, each with buttons that save it. A figure with a style is a sheet; any other is interactive.

const PIXELS_PER_MM = 96 / 25.4;

// Returns a sheet of `plot` as it is on screen, with its zoom and its hidden traces.
function capturePlot({ data, layout }) {
  const traces = data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
  const [widthMm, heightMm] = [layout.width / PIXELS_PER_MM, layout.height / PIXELS_PER_MM];
  const panel = { figure: JSON.stringify({ data: traces, layout }), x: 0, y: 0 };
  return { widthMm, heightMm, pixelsPerMm: PIXELS_PER_MM, dpi: 300, font: {}, panels: [panel] };
}

async function saveSheet(sheet, format, fileName) {
  let blob = new Blob([serialiseSvg(await renderSheet(sheet))], { type: "image/svg+xml" });
  if (format === "png") {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
    await image.decode();
    const [width, height] = [sheet.widthMm, sheet.heightMm].map((length) => Math.round((length / 25.4) * sheet.dpi));
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    blob = await canvas.convertToBlob();
  }
  downloadBlob(blob, `${fileName}.${format}`);
}

for (const figure of document.querySelectorAll("figure")) {
  const [script, plot, caption] = figure.children;
  const { panels, layout, ...size } = JSON.parse(script.textContent);
  if (panels) renderSheet({ panels, ...size }).then((svg) => plot.append(svg));
  else drawPlot(plot, script.textContent, { width: Math.min(plot.clientWidth, layout.meta.maxWidth ?? Infinity) });
  for (const format of ["svg", "png"]) {
    const button = caption.appendChild(document.createElement("button"));
    button.textContent = format.toUpperCase();
    button.ariaLabel = `Download this figure as ${format.toUpperCase()}`;
    button.onclick = () => saveSheet(panels ? { panels, ...size } : capturePlot(plot), format, figure.dataset.name);
  }
}
