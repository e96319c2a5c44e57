// A row of captioned thumbnails. If `data.selectable`, a click sends a "select" event with its index.
export default function ({ data, parentElement, setTriggerValue }) {
  const strip = parentElement.querySelector(".lens-strip");
  strip.style.setProperty("--size", `${data.size / 16}rem`);
  strip.classList.toggle("lens-smooth", data.smooth);
  // Tiles are reused, so that the selected one keeps the keyboard focus.
  while (strip.children.length > data.images.length) strip.lastElementChild.remove();
  data.images.forEach(([source, caption], index) => {
    const tile =
      strip.children[index] ?? strip.appendChild(document.createElement(data.selectable ? "button" : "figure"));
    const image = source ? Object.assign(new Image(), { src: source, alt: caption }) : document.createElement("div");
    tile.replaceChildren(image, data.selectable ? "" : caption);
    tile.title = caption;
    if (!data.selectable) return;
    tile.ariaPressed = index === data.selectedIndex;
    tile.onclick = () => setTriggerValue("select", { index });
  });
}
