// Editable points in a plane, whose PCA is recomputed in closed form after each change.

const MAX_POINT_COUNT = 300;
const EDGE_MARGIN = 16; // in pixels: no point gets closer to the edge of the canvas
const STORAGE_KEY = "pca-lens-playground";

function computePca(points) {
  const sumOver = (term) => points.reduce((sum, point) => sum + term(point), 0);
  const mean = [0, 1].map((axis) => sumOver((point) => point[axis]) / points.length);
  const computeCovariance = (a, b) =>
    sumOver((point) => (point[a] - mean[a]) * (point[b] - mean[b])) / (points.length - 1);
  const [xx, xy, yy] = [computeCovariance(0, 0), computeCovariance(0, 1), computeCovariance(1, 1)];
  const halfEigengap = Math.hypot((xx - yy) / 2, xy);
  let angle = Math.atan2(2 * xy, xx - yy) / 2;
  if (angle < -Math.PI / 4 - 1e-9) angle += Math.PI; // makes the eigenvector's largest entry positive
  return {
    mean,
    xx,
    xy,
    yy,
    eigenvalue1: (xx + yy) / 2 + halfEigengap,
    eigenvalue2: Math.max(0, (xx + yy) / 2 - halfEigengap),
    angle,
  };
}

const rotateVector = ([x, y], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
];

function drawCross(viewport, origin, halfLength, stroke) {
  for (const angle of [0, Math.PI / 2]) {
    const axis = rotateVector([halfLength, 0], angle);
    viewport.drawPath([addVectors(origin, axis), addVectors(origin, axis, -1)], stroke);
  }
}

function drawPlane(canvas, state, pca, lineAngle, colours) {
  const { points, centre, halfRange, rotation, selectedIndex } = state;
  // The view widens to any point that a narrower canvas would hide.
  const visibleRange = [canvas.clientWidth, canvas.clientHeight].map((size, axis) =>
    Math.max(halfRange, ...points.map((point) => Math.abs(point[axis] - centre[axis]) / (1 - EDGE_MARGIN / size))),
  );
  const viewport = createViewport(canvas, centre, visibleRange);
  const toDisplayed = (offset) => addVectors(pca.mean, rotateVector(offset, -rotation * pca.angle));
  if (rotation === 0) viewport.drawAxes(["x", "y"]);
  if (rotation === 1) viewport.drawAxes(["PC1", "PC2"], pca.mean);

  const line = rotateVector([1, 0], lineAngle);
  const offsets = points.map((point) => addVectors(point, pca.mean, -1));
  viewport.drawPath(
    [9, -9].map((factor) => toDisplayed(addVectors([0, 0], line, factor * halfRange))),
    colours.line,
    2,
    [7, 4],
  );
  for (const offset of offsets) {
    const projection = addVectors([0, 0], line, offset[0] * line[0] + offset[1] * line[1]);
    viewport.drawPath([toDisplayed(offset), toDisplayed(projection)], "#80868f99");
    viewport.drawPoint(toDisplayed(projection), colours.line, 2.5);
  }
  const radii = [2 * Math.sqrt(pca.eigenvalue1), 2 * Math.sqrt(pca.eigenvalue2)];
  const getEllipsePoint = (angle) =>
    toDisplayed(rotateVector([radii[0] * Math.cos(angle), radii[1] * Math.sin(angle)], pca.angle));
  viewport.drawPath(
    Array.from({ length: 65 }, (_, step) => getEllipsePoint((step * Math.PI) / 32)),
    colours.axes,
  );
  const tips = [getEllipsePoint(0), getEllipsePoint(Math.PI / 2)];
  for (const tip of tips) viewport.drawPath([pca.mean, tip], colours.axes, 3);
  offsets.forEach((offset, index) =>
    viewport.drawPoint(
      toDisplayed(offset),
      index === selectedIndex ? null : colours.points,
      index === selectedIndex ? 8 : 6,
    ),
  );
  tips.forEach((tip, component) => viewport.drawText(`PC${component + 1}`, tip, tip[0] < pca.mean[0]));
  return viewport;
}

function drawScores(canvas, { points, halfRange }, pca, colours) {
  const scores = points.map((point) => rotateVector(addVectors(point, pca.mean, -1), -pca.angle));
  const extent = [0, 1].map((axis) => 1.15 * Math.max(halfRange / 10, ...scores.map((score) => Math.abs(score[axis]))));
  const viewport = createViewport(canvas, [0, 0], extent);
  drawCross(viewport, [0, 0], 99 * halfRange, colours.axes);
  for (const score of scores) viewport.drawPoint(score, colours.points, 3.5);
  viewport.drawText("Scores", viewport.toVisibleData(0, 0));
}

function updateReadout(parts, pca, lineAngle) {
  const totalVariance = pca.xx + pca.yy;
  const projectedVariance =
    pca.eigenvalue2 + (pca.eigenvalue1 - pca.eigenvalue2) * Math.cos(lineAngle - pca.angle) ** 2;
  const [eigenvectorX, eigenvectorY] = rotateVector([1, 0], pca.angle);
  const { xx, xy, yy, eigenvalue1, eigenvalue2 } = pca;
  const numbers = {
    xx,
    xy,
    yx: xy,
    yy,
    eigenvalue1,
    eigenvalue2,
    eigenvectorX,
    eigenvectorY,
    variance: projectedVariance,
    error: totalVariance - projectedVariance,
  };
  for (const [name, value] of Object.entries(numbers))
    parts[name].textContent = (Math.abs(value) < 5e-7 ? 0 : value).toFixed(6);
  parts.varianceRatio.textContent = `${((100 * eigenvalue1) / (totalVariance || 1)).toFixed(1)}%`;
  parts.degrees.textContent = `${parts.angle.valueAsNumber.toFixed(1)}°`;
  parts.varianceBar.style.width = `${(100 * projectedVariance) / (totalVariance || 1)}%`;
}

function createState(points) {
  const { centre, halfRange } = computeBounds(points, 1.9);
  return { points: structuredClone(points), centre, halfRange: Math.max(...halfRange), rotation: 0, selectedIndex: -1 };
}

// The edits last as long as the browser's tab, across pages and reloads.
function saveState({ points, centre, halfRange }, angle) {
  tryStorage(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ points, centre, halfRange, angle })));
}

const loadState = () => tryStorage(() => JSON.parse(sessionStorage.getItem(STORAGE_KEY)));

// Drag a point to move it, press on empty space to add one, and tap one without moving to remove it.
function addPointerHandlers(plane, state, redraw, getViewport) {
  let drag = null;
  const getPosition = (event) => getViewport().toVisibleData(event.offsetX, event.offsetY, EDGE_MARGIN);
  plane.onpointerdown = (event) => {
    if (state.rotation) return redraw({ rotation: 0 });
    const distances = state.points.map(
      (point) => Math.hypot(...addVectors(point, getPosition(event), -1)) * getViewport().pixelsPerUnit,
    );
    const hit = Math.min(...distances) < (event.pointerType === "touch" ? 22 : 12);
    if (!hit && state.points.length >= MAX_POINT_COUNT) return;
    if (!hit) state.points.push(getPosition(event));
    drag = { x: event.offsetX, y: event.offsetY, isTap: hit };
    plane.setPointerCapture(event.pointerId);
    redraw({ selectedIndex: hit ? distances.indexOf(Math.min(...distances)) : state.points.length - 1 });
  };
  plane.onpointermove = (event) => {
    if (!drag || (drag.isTap && Math.hypot(event.offsetX - drag.x, event.offsetY - drag.y) < 4)) return;
    drag.isTap = false;
    state.points[state.selectedIndex] = getPosition(event);
    redraw();
  };
  plane.onpointerup = plane.onpointercancel = (event) => {
    if (drag?.isTap && event.type === "pointerup" && state.points.length > 2)
      state.points.splice(state.selectedIndex, 1);
    drag = null;
    redraw({ selectedIndex: -1 });
  };
}

function addKeyHandlers(plane, state, redraw, getViewport) {
  plane.onkeydown = (event) => {
    const { points, selectedIndex } = state;
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (event.key === " ") state.selectedIndex = (selectedIndex + 1) % points.length;
    else if (event.key === "Enter" && points.length < MAX_POINT_COUNT)
      state.selectedIndex = points.push([...state.centre]) - 1;
    else if (move && points[selectedIndex]) {
      const moved = addVectors(points[selectedIndex], move, state.halfRange / 30);
      points[selectedIndex] = getViewport().toVisibleData(...getViewport().toPixels(moved), EDGE_MARGIN);
    } else if (event.key === "Delete" && points[selectedIndex] && points.length > 2) points.splice(selectedIndex, 1);
    else return;
    event.preventDefault();
    redraw();
  };
}

export default function ({ data: { presets, colours }, parentElement }) {
  const parts = findParts(parentElement);
  const stored = loadState();
  const state = (parts.plane.state ??= { ...createState(Object.values(presets)[0]), ...stored });
  if (stored) parts.angle.value = stored.angle;
  let viewport;
  const redraw = (changes) => {
    const pca = computePca(Object.assign(state, changes).points);
    const lineAngle = (parts.angle.valueAsNumber * Math.PI) / 180;
    viewport = drawPlane(parts.plane, state, pca, lineAngle, colours);
    drawScores(parts.scores, state, pca, colours);
    updateReadout(parts, pca, lineAngle);
    saveState(state, parts.angle.value);
    parts.rotate.textContent = state.rotation ? "Rotate back" : "Rotate onto the components";
  };
  const animate = (step) => {
    const startTime = performance.now();
    const renderFrame = () => {
      const progress = Math.min(1, (performance.now() - startTime) / 1500);
      redraw(step(easeProgress(progress)));
      if (progress < 1) state.animation = requestAnimationFrame(renderFrame);
    };
    cancelAnimationFrame(state.animation);
    renderFrame();
  };

  const buttons = Object.entries(presets).map(([name, points]) =>
    Object.assign(document.createElement("button"), { textContent: name, onclick: () => redraw(createState(points)) }),
  );
  parts.presets.replaceChildren(...buttons);
  parts.angle.oninput = () => redraw();
  parts.rotate.onclick = () => {
    const from = state.rotation;
    animate((progress) => ({ rotation: from ? from * (1 - progress) : progress }));
  };
  parts.align.onclick = () => {
    const [from, to] = [parts.angle.valueAsNumber, ((computePca(state.points).angle * 180) / Math.PI + 180) % 180];
    animate((progress) => void (parts.angle.value = from + progress * (to - from)));
  };
  addPointerHandlers(parts.plane, state, redraw, () => viewport);
  addKeyHandlers(parts.plane, state, redraw, () => viewport);
  const stopObserving = observeCanvas(parts.plane, redraw);
  return () => {
    stopObserving();
    cancelAnimationFrame(state.animation);
  };
}
