// The Components slider. The reconstruction and its errors are recomputed here, without a server round trip.

const ANIMATION_MS = 8000;
const DEBOUNCE_MS = 250;

addEventListener("click", () => (window.lastClickTime = performance.now()), true);

const formatPercentage = (ratio) => `${(100 * ratio).toFixed(ratio < 0.1 ? 2 : 1)}%`;

// Returns a function from k to the reconstruction. It adds or removes only the components between k and
// the previous k.
function createReconstructor({ components, scores, errors }, mean) {
  const [maxCount, length] = [errors.length - 1, mean.length];
  const rowCount = scores.length / maxCount;
  const values = new Float64Array(rowCount * length);
  let previousK = Infinity;
  return (k) => {
    const restart = k < previousK - k;
    const startK = restart ? 0 : previousK;
    for (let row = 0; row < rowCount; row++) {
      if (restart) values.set(mean, row * length);
      for (let index = Math.min(startK, k); index < Math.max(startK, k); index++) {
        addComponent(
          values,
          row * length,
          components,
          index,
          length,
          Math.sign(k - startK) * scores[row * maxCount + index],
        );
      }
    }
    previousK = k;
    return values;
  };
}

function createImageView(parts, { image, original, noisy }) {
  const indices = computePixelIndices(image);
  createRenderer(parts.original, image, indices).drawValues(original);
  parts.noisy.parentElement.hidden = !noisy;
  parts.originalTitle.textContent = noisy ? "Clean original" : "Original";
  if (noisy) createRenderer(parts.noisy, image, indices).drawValues(noisy);
  const [reconstruction, difference] = [parts.reconstruction, parts.difference].map((canvas) =>
    createRenderer(canvas, image, indices),
  );
  return (values) => {
    reconstruction.drawValues(values);
    difference.drawDifference(original, values);
  };
}

function createBarView(parts, { values: { names, spans }, original, colours }) {
  const signed = original.some((value) => value < 0);
  const getSpan = (index) => Math.max(spans[index], Math.abs(original[index]));
  const resizeBar = (bar, value, span) => {
    const percentage = Math.max(signed ? -1 : 0, Math.min(1, value / (1.1 * span || 1))) * (signed ? 50 : 100);
    Object.assign(bar.style, {
      marginLeft: `${(signed ? 50 : 0) + Math.min(percentage, 0)}%`,
      width: `${Math.abs(percentage)}%`,
    });
  };
  const formatValue = (value) => String(Number(value.toPrecision(Math.abs(value) < 1e5 ? 5 : 12)));
  parts.barRows.replaceChildren();
  const tableRows = names.map((name, index) => {
    const tableRow = parts.barRows.insertRow();
    const [title, bars, originalCell, reconstructionCell] = [0, 1, 2, 3].map(() => tableRow.insertCell());
    title.textContent = title.title = name;
    originalCell.textContent = formatValue(original[index]);
    for (const colour of [colours.original, colours.row])
      bars.appendChild(document.createElement("div")).style.background = colour;
    resizeBar(bars.firstChild, original[index], getSpan(index));
    return [bars.lastChild, reconstructionCell];
  });
  return (values) =>
    tableRows.forEach(([bar, cell], index) => {
      resizeBar(bar, values[index], getSpan(index));
      cell.textContent = formatValue(values[index]);
    });
}

function createCurveView(parts, { values: { names, mean, step }, original, colours }) {
  const findMaximum = (values) => values.reduce((a, b) => Math.max(a, b));
  const allValues = [...original, ...mean];
  const [low, high] = [-findMaximum(allValues.map((value) => -value)), findMaximum(allValues)];
  const maxResidual = findMaximum(original.map((value, index) => Math.abs(value - mean[index])));
  const drawCurve = (polyline, getY) => {
    const points = names.flatMap((_, index) => [(1000 * index) / (names.length - 1), getY(index)]);
    polyline.setAttribute("points", points.join(" "));
  };
  const scaleToPlot = (values) => (index) => 64 - (62 * (values[index] - low)) / (high - low || 1);
  parts.originalCurve.style.stroke = colours.original;
  parts.reconstructionCurve.style.stroke = colours.row;
  parts.residualCurve.style.stroke = colours.mean;
  const prefix = step > 1 ? `One feature in ${step}, from` : "From";
  parts.curveCaption.textContent =
    `${prefix} ${names[0]} to ${names.at(-1)}; values from ${low.toPrecision(3)} to ${high.toPrecision(3)}. ` +
    `Below is the difference, on a scale of ±${maxResidual.toPrecision(2)}.`;
  drawCurve(parts.originalCurve, scaleToPlot(original));
  return (values) => {
    drawCurve(parts.reconstructionCurve, scaleToPlot(values));
    drawCurve(parts.residualCurve, (index) => 84 - (15 * (original[index] - values[index])) / (maxResidual || 1));
  };
}

function createErrorView(parts, { errors, meanErrors, explainedRatios, storageRatios, noiseError, subject, colours, digitCount }) {
  const showError = (element, value) => {
    element.title = value < 1e-11 ? 0 : value;
    element.textContent = Number(Number(element.title).toPrecision(digitCount));
  };
  const [maxCount, maxError] = [errors.length - 1, Math.max(...errors, meanErrors[0])];
  const getCoordinates = (error, k) => [8 + (244 * k) / maxCount, 168 - (148 * error) / maxError];
  parts.rowErrorCurve.setAttribute("points", errors.flatMap(getCoordinates).join(" "));
  parts.meanErrorCurve.setAttribute("points", subject === "photo" ? "" : meanErrors.flatMap(getCoordinates).join(" "));
  parts.rowErrorCurve.style.stroke = parts.marker.style.fill = colours.row;
  parts.meanErrorCurve.style.stroke = colours.mean;
  parts.maxError.textContent = `Error ${Number(maxError.toPrecision(3))}`;
  parts.maxCount.textContent = `${maxCount} components`;
  parts.errorCaption.textContent = subject === "photo" ? "Error against k" : `This ${subject}, and all (dashed)`;
  parts.errorTitle.textContent = noiseError
    ? `Mean squared error against the clean ${subject}`
    : `Mean squared error, this ${subject}`;
  parts.meanTitle.textContent = noiseError ? `All ${subject}s, without noise` : `Mean over all ${subject}s`;
  showError(parts.noiseError, noiseError);
  parts.noiseError.parentElement.hidden = !noiseError;
  parts.storageRatio.parentElement.hidden = Boolean(noiseError);
  parts.meanTitle.parentElement.hidden = subject === "photo";
  return (k) => {
    const [x, y] = getCoordinates(errors[k], k);
    parts.marker.setAttribute("transform", `translate(${x} ${y})`);
    showError(parts.error, errors[k]);
    showError(parts.meanError, meanErrors[k]);
    parts.explainedRatio.textContent = formatPercentage(explainedRatios[k]);
    parts.storageRatio.textContent = `${formatPercentage(storageRatios[k])} of the original`;
  };
}

function animateSlider(parts, render, onFinish) {
  const maxCount = Number(parts.slider.max);
  const startK = parts.slider.valueAsNumber < maxCount ? parts.slider.valueAsNumber : 0;
  let startTime;
  // The leading components change the reconstruction most, so k grows with the square of the time.
  const renderFrame = (now) => {
    startTime ??= now - ANIMATION_MS * Math.sqrt(startK / maxCount);
    const k = Math.min(maxCount, Math.round(maxCount * ((now - startTime) / ANIMATION_MS) ** 2));
    render(k);
    if (k < maxCount) parts.slider.animationFrame = requestAnimationFrame(renderFrame);
    else onFinish();
  };
  parts.slider.animationFrame = requestAnimationFrame(renderFrame);
}

export default function ({ data: bytes, parentElement, setTriggerValue }) {
  const data = decodePayload(bytes);
  const parts = Object.fromEntries(
    [...parentElement.querySelectorAll("[data-part]")].map((element) => [element.dataset.part, element]),
  );
  const { slider, count, play, download } = parts;
  const kind = data.image ? "images" : data.values.curve ? "curves" : "bars";
  for (const name of ["images", "curves", "bars"]) parts[name].hidden = name !== kind;
  const reconstruct = createReconstructor(data, data.mean ?? data.values.mean);
  const renderValues = { images: createImageView, curves: createCurveView, bars: createBarView }[kind](parts, data);
  const renderErrors = createErrorView(parts, data);

  const render = (k) => {
    slider.value = count.value = k;
    renderValues(reconstruct(k));
    renderErrors(k);
    download.textContent = `Download with ${k} components`;
  };
  const stopAnimation = () => {
    cancelAnimationFrame(slider.animationFrame);
    slider.animationFrame = null;
    play.textContent = "Play";
  };
  // The server needs k only for the URL, so the event is debounced.
  const commitValue = () => {
    stopAnimation();
    clearTimeout(slider.debounceTimer);
    slider.debounceTimer = setTimeout(() => {
      // Streamlit can drop a click on another component if this event follows it at once.
      if (performance.now() - window.lastClickTime < DEBOUNCE_MS / 2) commitValue();
      else setTriggerValue("slide", { k: slider.valueAsNumber });
    }, DEBOUNCE_MS);
  };
  slider.max = count.max = data.errors.length - 1;
  slider.oninput = () => {
    stopAnimation();
    clearTimeout(slider.debounceTimer);
    render(slider.valueAsNumber);
  };
  slider.onchange = commitValue;
  count.oninput = () => {
    if (count.value === "") return;
    slider.value = count.value;
    render(slider.valueAsNumber);
    commitValue();
  };
  play.onclick = () => {
    if (slider.animationFrame) return commitValue();
    play.textContent = "Pause";
    animateSlider(parts, render, commitValue);
  };

  // The canvas is the file, so that it has the k on the screen and not the last one that the server received.
  download.hidden = !data.fileStem;
  download.onclick = () => {
    const href = parts.reconstruction.toDataURL();
    Object.assign(document.createElement("a"), { href, download: `${data.fileStem}${slider.value}.png` }).click();
  };

  stopAnimation();
  const stateKey = `${data.study} ${data.start}`;
  render(slider.stateKey === stateKey ? slider.valueAsNumber : data.start);
  slider.stateKey = stateKey;
  return () => {
    stopAnimation();
    clearTimeout(slider.debounceTimer);
  };
}
