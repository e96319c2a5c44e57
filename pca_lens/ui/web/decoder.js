// The score plane of image data. A hover shows a row's image, and a drag decodes any point to an image.

const HOVER_RADIUS = 12; // in pixels
const KEY_STEP = 8; // in pixels

// Returns the index of the point nearest to [x, y] within HOVER_RADIUS, or -1. All are in pixels.
function findNearestPoint(pixelPoints, x, y) {
  const distances = pixelPoints.map((point) => Math.hypot(point[0] - x, point[1] - y));
  const minimum = Math.min(...distances);
  return minimum <= HOVER_RADIUS ? distances.indexOf(minimum) : -1;
}

function showRow({ hover, thumbnail, rowName, plane }, { sprite, names }, index, position) {
  hover.hidden = index < 0;
  if (index < 0) return;
  const { columnCount } = sprite;
  const step = 100 / Math.max(columnCount - 1, 1);
  thumbnail.style.backgroundPosition = `${step * (index % columnCount)}% ${step * Math.floor(index / columnCount)}%`;
  rowName.textContent = names[index];
  // It opens towards the centre of the plane, so that it stays within it.
  const [x, y] = [plane.clientWidth, plane.clientHeight].map(
    (size, axis) => `calc(${position[axis]}px ${position[axis] > size / 2 ? "- 100% - 10px" : "+ 10px"})`,
  );
  hover.style.translate = `${x} ${y}`;
}

export default function ({ data: bytes, parentElement }) {
  const data = decodePayload(bytes);
  const { image, mean, components, scores, sprite, titles } = data;
  const parts = findParts(parentElement);
  const { plane, cursor } = parts;
  const renderer = createRenderer(parts.decoded, image, computePixelIndices(image));
  const values = new Float64Array(mean.length);
  const { centre, halfRange } = computeBounds(scores, 1.15);
  let viewport, pixelPoints;

  // Only the cursor and the image change during a drag. The points stay as they are drawn.
  const decodePoint = (point) => {
    plane.point = point;
    values.set(mean);
    point.forEach((score, axis) => addComponent(values, 0, components, axis, mean.length, score));
    renderer.drawValues(values);
    cursor.style.translate = viewport.toPixels(point).join("px ") + "px";
    const decimalCount = clampValue(Math.ceil(Math.log10(viewport.pixelsPerUnit)), 0, 20); // resolves a pixel
    const terms = point.map((score, axis) => {
      const rounded = Number(score.toFixed(decimalCount));
      return `${rounded < 0 ? "−" : "+"} ${Math.abs(rounded).toFixed(decimalCount)} × ${data.componentNames[axis]}`;
    });
    parts.position.textContent = `mean ${terms.join(" ")}`;
  };
  const handlePointer = (event) => {
    const { left, top } = plane.getBoundingClientRect();
    const [x, y] = [event.clientX - left - plane.clientLeft, event.clientY - top - plane.clientTop];
    const index = event.buttons && event.type === "pointermove" ? -1 : findNearestPoint(pixelPoints, x, y);
    showRow(parts, data, index, pixelPoints[index]);
    if (event.buttons) decodePoint(viewport.toVisibleData(x, y));
  };
  plane.onpointermove = handlePointer;
  plane.onpointerdown = (event) => {
    plane.setPointerCapture(event.pointerId);
    handlePointer(event);
  };
  plane.onpointerleave = (event) => event.pointerType === "mouse" && showRow(parts, data, -1);
  plane.onkeydown = (event) => {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!move) return;
    event.preventDefault();
    decodePoint(viewport.toVisibleData(...addVectors(viewport.toPixels(plane.point), move, KEY_STEP)));
  };

  Object.assign(parts.thumbnail.style, {
    aspectRatio: sprite.aspect,
    backgroundImage: `url(${sprite.source})`,
    backgroundSize: `${100 * sprite.columnCount}% ${100 * sprite.columnCount}%`,
  });
  renderLegend(parts.legend, data.rows);
  return observeCanvas(plane, () => {
    viewport = plane.viewport = createViewport(plane, centre, halfRange);
    viewport.drawAxes(titles);
    drawRows(viewport, scores, data.rows);
    pixelPoints = scores.map(viewport.toPixels);
    decodePoint(viewport.toVisibleData(...viewport.toPixels(plane.point ?? [0, 0])));
  });
}
