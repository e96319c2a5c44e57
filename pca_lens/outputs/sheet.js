// Turns a Sheet of plotting/sheets.py into one SVG of its stated size. The editor and the report include this file.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const getTraceUid = (index) => `-${index}`; // Plotly gives a trace's group the class "trace" + uid
const serialiseSvg = (svg) => new XMLSerializer().serializeToString(svg);

function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

async function renderPanel({ figure: json, x, y }) {
  const figure = { ...JSON.parse(json), config: { plotGlPixelRatio: 4 } };
  figure.data.forEach((trace, index) => (trace.uid = getTraceUid(index)));
  const { width, height } = figure.layout;
  const text = await Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  // Without Plotly's class, its style sheet cannot make the preview differ from the file.
  for (const [name, value] of Object.entries({ x, y, class: "" })) svg.setAttribute(name, value);
  return svg;
}

async function renderSheet({ widthMm, heightMm, pixelsPerMm, font, panels }) {
  const [width, height] = [widthMm * pixelsPerMm, heightMm * pixelsPerMm];
  const size = { width: `${widthMm}mm`, height: `${heightMm}mm`, viewBox: `0 0 ${width} ${height}` };
  const svg = createSvgElement("svg", size, createSvgElement("rect", { width, height, fill: "white" }));
  for (const panel of panels) svg.append(await renderPanel(panel));
  const letterFont = { "font-family": font.family, "font-size": font.size, "font-weight": "bold", fill: "black" };
  for (const { x, y, letter } of panels.filter((panel) => panel.letter)) {
    svg.append(createSvgElement("text", { x: x + 3, y: y + 8 + 0.7 * font.size, ...letterFont }, letter));
  }
  return svg;
}

function downloadBlob(blob, fileName) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: fileName });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
