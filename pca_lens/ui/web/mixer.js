// An image as mean + score × eigenimage + ..., with a slider on each of the leading scores.
export default function ({ data: bytes, parentElement }) {
  const { image, standardDeviations, eigenimages, original, mean, components, scores } = decodePayload(bytes);
  const root = parentElement.querySelector(".lens-mixer");
  const indices = computePixelIndices(image);
  const [sumRenderer, meanRenderer] = [...root.querySelectorAll("canvas")].map((canvas) =>
    createRenderer(canvas, image, indices),
  );
  const terms = root.querySelector(":scope > div");
  terms.replaceChildren(...standardDeviations.map(() => root.querySelector("template").content.cloneNode(true)), "+ …");
  const [sliders, outputs, thumbnails] = ["input", "output", "img"].map((tag) => [...terms.querySelectorAll(tag)]);

  const render = () => {
    const values = Float64Array.from(original);
    sliders.forEach((slider, index) => {
      addComponent(values, 0, components, index, mean.length, slider.valueAsNumber - scores[index]);
      outputs[index].textContent = `${Number(slider.valueAsNumber.toPrecision(3))} × PC${index + 1}`;
    });
    sumRenderer.drawValues(values);
  };
  const resetSliders = () => {
    sliders.forEach((slider, index) => (slider.value = scores[index]));
    render();
  };
  sliders.forEach((slider, index) => {
    const limit = Math.max(3 * standardDeviations[index], Math.abs(scores[index]));
    Object.assign(slider, { min: -limit, max: limit, oninput: render, ariaLabel: `Score on PC${index + 1}` });
    thumbnails[index].src = eigenimages[index];
  });
  root.querySelector("button").onclick = resetSliders;
  meanRenderer.drawValues(mean);
  resetSliders();
}
