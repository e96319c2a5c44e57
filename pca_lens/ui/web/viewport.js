// Shared by the playground, the animation and the decoder: drawing on a canvas in data coordinates.

const GRID_COLOUR = "#80868f30";
const AXIS_COLOUR = "#80868f";
// The vertices x, y, x, y, … of Plotly's marker symbols, for a radius of 1.
const SYMBOL_VERTICES = {
  square: [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  diamond: [0, -1.3, 1.3, 0, 0, 1.3, -1.3, 0],
  "triangle-up": [0, -1.2, 1.2, 0.8, -1.2, 0.8],
  "triangle-left": [-1.2, 0, 0.8, -1.2, 0.8, 1.2],
  "triangle-down": [0, 1.2, 1.2, -0.8, -1.2, -0.8],
  cross: [-3, -1, -1, -1, -1, -3, 1, -3, 1, -1, 3, -1, 3, 1, 1, 1, 1, 3, -1, 3, -1, 1, -3, 1].map((value) => 0.4 * value),
  bowtie: [-1, -1, 1, 1, 1, -1, -1, 1],
  hourglass: [-1, -1, 1, 1, -1, 1, 1, -1],
  pentagon: [0, -1.1, 1.05, -0.35, 0.65, 0.9, -0.65, 0.9, -1.05, -0.35],
};

const addVectors = (a, b, factor = 1) => [a[0] + factor * b[0], a[1] + factor * b[1]];
const clampValue = (value, minimum, maximum) => Math.min(Math.max(value, minimum), maximum);
const easeProgress = (progress) => progress * progress * (3 - 2 * progress);
const findParts = (root) =>
  Object.fromEntries([...root.querySelectorAll("[data-part]")].map((element) => [element.dataset.part, element]));

// Returns the `centre` and `halfRange` of the bounding box of `points`, the latter multiplied by `padding`.
function computeBounds(points, padding) {
  const limits = [0, 1].map((axis) =>
    [Math.min, Math.max].map((reduce) => reduce(...points.map((point) => point[axis]))),
  );
  return {
    centre: limits.map(([low, high]) => (low + high) / 2),
    halfRange: limits.map(([low, high]) => (padding * (high - low)) / 2),
  };
}

// Returns the multiples of a round step, of at least `minStep`, from `low` to `high`.
function computeTicks(low, high, minStep) {
  const power = 10 ** Math.floor(Math.log10(minStep));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= minStep);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function traceMarker(context, [x, y], radius, symbol) {
  const vertices = SYMBOL_VERTICES[symbol];
  context.beginPath();
  if (!vertices) return context.arc(x, y, radius, 0, 2 * Math.PI);
  for (let index = 0; index < vertices.length; index += 2)
    context.lineTo(x + radius * vertices[index], y + radius * vertices[index + 1]);
}

// Clears `canvas` and returns drawing functions in data coordinates. Both axes have the same scale, and
// `halfRange` [x, y] units fit on either side of `centre`. Text and marks scale with the canvas's font.
function createViewport(canvas, centre, halfRange) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  const { color, fontFamily, fontSize } = getComputedStyle(canvas);
  const zoom = parseFloat(fontSize) / 16;
  context.font = `${14 * zoom}px ${fontFamily}`;
  const pixelsPerUnit = Math.min(width / halfRange[0], height / halfRange[1]) / 2;
  const toPixels = ([x, y]) => [
    width / 2 + (x - centre[0]) * pixelsPerUnit,
    height / 2 - (y - centre[1]) * pixelsPerUnit,
  ];
  const toData = (x, y) => [centre[0] + (x - width / 2) / pixelsPerUnit, centre[1] - (y - height / 2) / pixelsPerUnit];
  const drawPath = (points, stroke, lineWidth = 1, dashes = []) => {
    Object.assign(context, { strokeStyle: stroke, lineWidth: lineWidth * zoom });
    context.setLineDash(dashes);
    context.beginPath();
    for (const point of points) context.lineTo(...toPixels(point));
    context.stroke();
  };
  const drawLabel = (text, x, y, textAlign) => {
    Object.assign(context, { fillStyle: color, textAlign });
    context.fillText(text, x, y);
  };
  return {
    pixelsPerUnit,
    toPixels,
    drawPath,
    // Returns the data coordinates of a position in pixels, moved to at least `margin` pixels inside the canvas.
    toVisibleData: (x, y, margin = 0) =>
      toData(clampValue(x, margin, width - margin), clampValue(y, margin, height - margin)),
    setOpacity: (opacity) => (context.globalAlpha = opacity),
    drawPoint(point, fill, radius, symbol) {
      context.fillStyle = fill ?? color;
      traceMarker(context, toPixels(point), radius * zoom, symbol);
      context.fill();
    },
    // Draws `text` beside `point`, and within the canvas.
    drawText(text, point, alignRight) {
      const [[x, y], textWidth] = [toPixels(point), context.measureText(text).width];
      const left = clampValue(alignRight ? x - 6 - textWidth : x + 6, 4, width - textWidth - 4);
      drawLabel(text, left, clampValue(y - 6, 18 * zoom, height - 6), "left");
    },
    // Draws a grid with numbered ticks, its zero lines through `origin`, and the two axis `titles`.
    drawAxes(titles, origin = [0, 0]) {
      const [low, high] = [toData(0, height), toData(width, 0)];
      for (const axis of [0, 1]) {
        const range = [low, high].map((corner) => corner[axis] - origin[axis]);
        for (const tick of computeTicks(...range, (56 * zoom) / pixelsPerUnit)) {
          const ends = [low, high].map((corner) => corner.with(axis, origin[axis] + tick));
          drawPath(ends, tick ? GRID_COLOUR : AXIS_COLOUR);
          const [[x, y], text] = [toPixels(ends[0]), String(Number(tick.toPrecision(12))).replace("-", "−")];
          if (axis === 0 && x > 36 * zoom && x < width - 16 * zoom) drawLabel(text, x, height - 5, "center");
          if (axis === 1 && y > 36 * zoom && y < height - 24 * zoom) drawLabel(text, 5, y + 5 * zoom, "left");
        }
      }
      drawLabel(`${titles[0]} →`, width - 6, height - 24 * zoom, "right");
      drawLabel(`↑ ${titles[1]}`, 5, 18 * zoom, "left");
    },
  };
}

// Draws `points`, one for each entry of `rows`, which ui/demonstrations.py describes.
function drawRows(viewport, points, { colours, symbols }) {
  const radius = points.length > 800 ? 2.5 : points.length > 50 ? 3.5 : 5;
  viewport.setOpacity(0.8);
  points.forEach((point, index) => viewport.drawPoint(point, colours[index], radius, symbols[index]));
  viewport.setOpacity(1);
}

function renderLegend(element, { legend }) {
  element.replaceChildren();
  for (const [name, colour, symbol] of legend) {
    const marker = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
    const context = Object.assign(marker.getContext("2d"), { fillStyle: colour });
    traceMarker(context, [16, 16], 11, symbol);
    context.fill();
    element.appendChild(document.createElement("span")).append(marker, name);
  }
}

// Calls `redraw` now and whenever `canvas` is resized. Returns the function that stops it.
function observeCanvas(canvas, redraw) {
  canvas.resizeObserver?.disconnect();
  canvas.resizeObserver = new ResizeObserver(() => canvas.clientWidth && canvas.clientHeight && redraw());
  canvas.resizeObserver.observe(canvas);
  return () => canvas.resizeObserver.disconnect();
}
