// A Plotly chart that is updated in place, so that its zoom and camera persist, and that sends
// "zoom", "lasso" and "click" events to the server. Each point's customdata is its row index.

const getRowIndices = (points) => points.map((point) => point.customdata).filter((row) => row !== undefined);

function getZoomedRanges(plot) {
  const zoomed = Object.entries(plot.layout).filter(
    ([name, axis]) => /^[xy]axis/.test(name) && axis.autorange === false,
  );
  return Object.fromEntries(zoomed.map(([name, axis]) => [name, axis.range]));
}

function getSelectionPolygon({ lassoPoints, range }) {
  if (lassoPoints) return lassoPoints.x.map((x, index) => [x, lassoPoints.y[index]]);
  return [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ].map(([x, y]) => [range.x[x], range.y[y]]);
}

// Returns the colour code of each trace of points that the legend hides.
function getHiddenCodes(plot) {
  const hidden = plot.data.filter((trace) => trace.visible === "legendonly" && trace.customdata);
  return hidden.map((trace) => Number(trace.legendgroup));
}

// Selects `rows` in every panel of a pairplot; null clears the selection.
function linkPanels(plot, rows) {
  const selectedRows = new Set(rows);
  const selectedpoints = plot._fullData.map((trace) =>
    rows && trace.customdata
      ? [...trace.customdata.keys()].filter((index) => selectedRows.has(trace.customdata[index]))
      : null,
  );
  Plotly.update(plot, { selectedpoints }, { selections: [] });
}

function showThumbnail(plot, thumbnail, point) {
  const sprite = plot.layout.meta?.sprite;
  const index = sprite && point ? sprite.rows.indexOf(point.customdata) : -1;
  thumbnail.hidden = index < 0;
  if (index < 0) return;
  const step = 100 / Math.max(sprite.columnCount - 1, 1);
  Object.assign(thumbnail.style, {
    aspectRatio: sprite.aspect,
    backgroundImage: `url(${sprite.source})`,
    backgroundSize: `${100 * sprite.columnCount}% ${100 * sprite.columnCount}%`,
    backgroundPosition: `${step * (index % sprite.columnCount)}% ${step * Math.floor(index / sprite.columnCount)}%`,
  });
}

function addEventListeners(plot, thumbnail) {
  const isPairplot = () => "xaxis2" in plot.layout;
  const handleSelection = (event) => {
    const rows = event ? getRowIndices(event.points) : null;
    if (isPairplot()) linkPanels(plot, rows);
    else if (event && plot.layout.meta?.downsampled)
      plot.sendEvent("lasso", { corners: getSelectionPolygon(event), hiddenCodes: getHiddenCodes(plot) });
    else plot.sendEvent("lasso", { rows: rows ?? [] });
  };
  // Plotly also emits this event, without a range or lasso, when the figure changes.
  plot.on("plotly_selected", (event) => (event?.range || event?.lassoPoints) && handleSelection(event));
  plot.on("plotly_deselect", () => handleSelection(null));
  plot.on("plotly_doubleclick", () => isPairplot() && handleSelection(null));
  plot.on(
    "plotly_click",
    ({ points }) => getRowIndices(points).length && plot.sendEvent("click", { row: getRowIndices(points)[0] }),
  );
  plot.on("plotly_hover", ({ points }) => showThumbnail(plot, thumbnail, points[0]));
  plot.on("plotly_unhover", () => showThumbnail(plot, thumbnail, null));
  plot.on("plotly_relayout", (changes) => {
    plot.wasZoomed ||= Object.keys(changes).some((name) => name.includes("range["));
    plot.wasRotated ||= "scene.camera" in changes;
    if (plot.layout.meta?.downsampled && Object.keys(changes).some((name) => name.includes("range"))) {
      plot.sendEvent("zoom", getZoomedRanges(plot));
    }
  });
}

// Returns the 3 × 4 matrix that takes a 3D point (x, y, z, 1) to (x w, y w, w) in the scene's clip space.
function getProjection(plot) {
  const { glplot, dataScale } = plot._fullLayout.scene._scene;
  const { projection, view, model } = glplot.cameraParams;
  const multiply = (vector, matrix) =>
    vector.map((_, row) => vector.reduce((sum, value, column) => sum + matrix[4 * column + row] * value, 0));
  const columns = [...dataScale, 1].map((scale, axis) =>
    [model, view, projection].reduce(multiply, [0, 0, 0, 0].with(axis, scale)),
  );
  return [0, 1, 3].map((row) => columns.map((column) => column[row]));
}

// Plotly has no lasso in 3D, so the next drag draws one on an overlay, and the server projects the rows.
function startSceneLasso(plot) {
  const box = plot.querySelector(".gl-container canvas").getBoundingClientRect();
  const overlay = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const polygon = overlay.appendChild(document.createElementNS(overlay.namespaceURI, "polygon"));
  const points = [];
  overlay.classList.add("lens-lasso");
  plot.append(overlay);
  overlay.onpointermove = ({ buttons, clientX, clientY }) => {
    if (!buttons) return;
    const { left, top } = overlay.getBoundingClientRect();
    points.push([clientX, clientY]);
    polygon.setAttribute("points", points.map(([x, y]) => [x - left, y - top]).join(" "));
  };
  overlay.onpointerdown = (event) => overlay.setPointerCapture(event.pointerId);
  overlay.onpointerup = () => {
    overlay.remove();
    const corners = points.map(([x, y]) => [(2 * (x - box.left)) / box.width - 1, 1 - (2 * (y - box.top)) / box.height]);
    if (corners.length > 2)
      plot.sendEvent("lasso", { corners, projection: getProjection(plot), hiddenCodes: getHiddenCodes(plot) });
  };
}

// Returns what the user has changed in the chart itself, which the editor takes over.
function getView(plot) {
  const round = (values) => values.map((value) => Number(value.toPrecision(5)));
  const ranges = plot.wasZoomed ? Object.entries(getZoomedRanges(plot)) : [];
  const eye = plot.wasRotated && plot.layout.scene?.camera.eye;
  return {
    ranges: Object.fromEntries(ranges.map(([name, range]) => [name, round(range)])),
    hiddenTraces: [...(plot.data ?? []).keys()].filter((index) => plot.data[index].visible === "legendonly"),
    eye: eye ? round([eye.x, eye.y, eye.z]) : null,
  };
}

// Returns the width to draw at, and asks the server to fit the chart again if it assumed another.
function negotiateWidth(plot) {
  const { minWidth, maxWidth, fittedWidth } = plot.payload;
  const textScale = getTextScale();
  const available = plot.parentElement.clientWidth;
  const width = 10 * Math.floor(available / textScale / 10);
  if (fittedWidth ? width !== fittedWidth : width < minWidth || isNarrowViewport()) plot.reportWidth(width);
  if (!maxWidth) return available;
  // The width follows the drawn rows, which a zoom must not change.
  const isZoomed = plot.layout?.meta?.downsampled && Object.keys(getZoomedRanges(plot)).length;
  return Math.round(Math.min(available, isZoomed ? plot.layout.width : maxWidth * textScale));
}

// Resolves once earlier callers have had a frame each, so that the first chart is painted before the next
// one blocks the thread. A hidden tab has no frames, and uses the timeout.
function waitForTurn() {
  const previous = window.chartQueue ?? Promise.resolve();
  const waitForPaint = (resolve) => {
    requestAnimationFrame(() => setTimeout(() => setTimeout(resolve)));
    setTimeout(resolve, 500);
  };
  window.chartQueue = previous.then(() => new Promise(waitForPaint));
  return previous;
}

async function renderChart(plot, thumbnail) {
  const { figure, revision, events, plotly } = plot.payload;
  await loadPlotly(plotly);
  if (figure !== plot.renderKey?.[0]) await waitForTurn();
  if (!plot.isConnected || figure !== plot.payload.figure) return;
  const width = negotiateWidth(plot);
  const renderKey = [figure, revision, getComputedStyle(plot).color, width, plot.clientHeight, getTextScale()];
  if (renderKey.every((value, index) => value === plot.renderKey?.[index])) return;
  const isFirstRender = !plot.renderKey;
  plot.renderKey = renderKey;
  plot.style.width = `${width}px`;
  const changes = { uirevision: revision ?? undefined, width, height: plot.clientHeight };
  const canSelect = events.includes("lasso");
  if (canSelect && !figure.includes('"scatter3d"')) changes.dragmode = "lasso";
  const lassoButton = { name: "Lasso Select", icon: Plotly.Icons.lasso, click: startSceneLasso };
  await drawPlot(plot, figure, changes, canSelect ? [lassoButton] : []);
  if (isFirstRender) addEventListeners(plot, thumbnail);
  plot.dataset.renderCount = Number(plot.dataset.renderCount ?? 0) + 1;
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const figure = parentElement.querySelector("figure");
  const [plot, thumbnail, caption] = figure.children;
  plot.style.height = `${data.height * getTextScale() + (isNarrowViewport() ? MODE_BAR_HEIGHT : 0)}px`;
  caption.firstChild.textContent = data.caption;
  plot.payload = data;
  plot.sendEvent = (event, value) => data.events.includes(event) && setTriggerValue(event, value);
  caption.lastChild.onclick = () => setTriggerValue("edit", getView(plot));
  plot.reportWidth = (width) => setStateValue("width", width);
  if (!plot.resizeObserver) {
    plot.resizeObserver = new ResizeObserver(() => figure.clientWidth && renderChart(plot, thumbnail));
    plot.resizeObserver.observe(figure);
  } else {
    renderChart(plot, thumbnail);
  }
  return () => {
    plot.resizeObserver.disconnect();
    window.Plotly?.purge(plot); // frees its WebGL contexts, which are limited to 16 per page
  };
}
