// The rows on their way from two raw features to the scores. teaching/animation.py has the geometry.

const STAGE_MS = 2600;
const PAUSE_FRACTION = 0.25; // of each stage's duration, at its start

// Returns the function from a row's centred features and its scores to its position, given the `progress`
// from 0 to 1 towards each stage.
function createProjection({ mean, scale, cosines, signs }, { centred, scaled = 1, rotated, scores }) {
  const [remaining, mixed] = [1 - rotated, rotated * (1 - rotated)];
  // The plane's two axes are blends of a feature axis and a component. Their Gram matrix is [[a, b], [b, d]],
  // and its inverse square root makes them orthonormal.
  const [a, d] = [0, 1].map((axis) => remaining ** 2 + rotated ** 2 + 2 * mixed * cosines[axis][axis] * signs[axis]);
  const b = mixed * (cosines[0][1] * signs[1] + cosines[1][0] * signs[0]);
  const root = Math.sqrt(a * d - b * b);
  const divisor = root * Math.sqrt(a + d + 2 * root);
  const divisors = scale.map((value) => value ** scaled);
  const mirrors = signs.map((sign) => (1 - scores + scores * sign) / divisor);
  return (features, rowScores) => {
    const [x, y] = [0, 1].map(
      (axis) =>
        (remaining * (features[axis] + (1 - centred) * mean[axis])) / divisors[axis] +
        rotated * signs[axis] * rowScores[axis],
    );
    return [mirrors[0] * ((d + root) * x - b * y), mirrors[1] * ((a + root) * y - b * x)];
  };
}

// Draws the unit vector whose coordinates are `cosines` on the two features and `scores` on the components.
function drawDirection(viewport, project, { scale }, cosines, scores, length, title, colour) {
  const tip = project(
    cosines.map((value, axis) => length * value * scale[axis]),
    scores.map((value) => length * value),
  );
  viewport.drawPath([[0, 0], tip], colour, 2.5);
  viewport.drawText(title, tip, tip[0] < 0);
}

function drawStage(canvas, data, position) {
  const { stages, features, scores, cosines, featureTitles, componentTitles } = data;
  const progress = Object.fromEntries(
    stages.map(({ name }, index) => [name, easeProgress(clampValue(position - index + 1, 0, 1))]),
  );
  const project = createProjection(data, progress);
  canvas.points = features.map((row, index) => project(row, scores[index]));
  const { centre, halfRange } = computeBounds([[0, 0], ...canvas.points], 1.25);
  const viewport = createViewport(canvas, centre, halfRange);
  if (progress.rotated === 0) viewport.drawAxes(featureTitles);
  if (progress.scores === 1) viewport.drawAxes(componentTitles);
  drawRows(viewport, canvas.points, data.rows);

  const length = (0.38 * Math.min(canvas.clientWidth, canvas.clientHeight)) / viewport.pixelsPerUnit;
  const isCentredAndScaled = position >= stages.length - 3;
  for (const axis of isCentredAndScaled ? [0, 1] : []) {
    const unit = [0, 0].with(axis, 1);
    viewport.setOpacity(Math.min(1, 4 * progress.rotated) * (1 - progress.scores));
    drawDirection(viewport, project, data, unit, cosines[axis], length, featureTitles[axis], AXIS_COLOUR);
    viewport.setOpacity(1 - progress.scores);
    const component = cosines.map((row) => row[axis]);
    drawDirection(viewport, project, data, component, unit, length, `PC${axis + 1}`, data.axisColour);
  }
  viewport.setOpacity(1);
}

export default function ({ data, parentElement }) {
  const { play, slider, stages, description, plane, legend } = findParts(parentElement);
  const render = () => {
    const index = Math.ceil(slider.valueAsNumber);
    const { title, text } = data.stages[index];
    drawStage(plane, data, slider.valueAsNumber);
    if (description.textContent !== text) description.textContent = text;
    slider.ariaValueText = title;
    [...stages.children].forEach((button, other) => (button.ariaPressed = other === index));
  };
  const stopAnimation = () => {
    cancelAnimationFrame(slider.animationFrame);
    slider.animationFrame = null;
    play.textContent = "Play";
  };
  const animateTo = (target, pauseFraction) => {
    stopAnimation();
    play.textContent = "Pause";
    const [start, startTime] = [slider.valueAsNumber, performance.now()];
    const renderFrame = () => {
      const elapsed = (performance.now() - startTime) / STAGE_MS;
      const distance = Math.floor(elapsed) + Math.max(0, ((elapsed % 1) - pauseFraction) / (1 - pauseFraction));
      slider.value = start + clampValue(target - start, -distance, distance);
      render();
      if (slider.valueAsNumber === target) stopAnimation();
      else slider.animationFrame = requestAnimationFrame(renderFrame);
    };
    renderFrame();
  };

  const lastIndex = (slider.max = data.stages.length - 1);
  stages.replaceChildren(
    ...data.stages.map(({ title }, index) =>
      Object.assign(document.createElement("button"), { textContent: title, onclick: () => animateTo(index, 0) }),
    ),
  );
  slider.oninput = () => {
    stopAnimation();
    render();
  };
  play.onclick = () => {
    if (slider.animationFrame) return stopAnimation();
    if (slider.valueAsNumber === lastIndex) slider.value = 0;
    animateTo(lastIndex, PAUSE_FRACTION);
  };
  stopAnimation();
  renderLegend(legend, data.rows);
  const stopObserving = observeCanvas(plane, render);
  return () => {
    stopAnimation();
    stopObserving();
  };
}
