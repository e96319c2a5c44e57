// Presentation mode and its keys, and the height that is left for each demonstration. See teaching.css.

const MODE_CLASS = "lens-presenting";
const STEP_KEYS = { ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next" };
const TYPING_TARGETS = "textarea, select, [contenteditable], input:not([type=checkbox], [type=range]), [role=grid]";
const ARROW_TARGETS = "[type=range], [role=slider], [role=application], [role=tab]";

const isPresenting = () => document.documentElement.classList.contains(MODE_CLASS);

function setPresenting(isOn) {
  document.documentElement.classList.toggle(MODE_CLASS, isOn);
  tryStorage(() => sessionStorage.setItem(MODE_CLASS, isOn || ""));
}

function handleKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || target.closest?.(TYPING_TARGETS)) return;
  if (document.querySelector('[data-testid="stDialog"]')) return;
  if (key.toLowerCase() === "p") setPresenting(!isPresenting());
  else if (!isPresenting()) return;
  else if (key === "Escape") setPresenting(false);
  else if (key.toLowerCase() === "q") window.lensRequestQrCode();
  else if (key in STEP_KEYS && !(key.startsWith("Arrow") && target.closest?.(ARROW_TARGETS)))
    document.querySelector(`[class*="st-key-lesson-${STEP_KEYS[key]}-"] button`)?.click();
  else return;
  event.preventDefault();
}

// Sets --room on each demonstration and chart: the height from its top to the bottom of the unscrolled window.
function measureRoom() {
  const scrollTop = document.querySelector('[data-testid="stMain"]')?.scrollTop ?? 0;
  for (const element of document.querySelectorAll(isPresenting() ? ".lens-fit, .lens-chart" : ".lens-fit")) {
    const room = Math.floor(innerHeight - element.getBoundingClientRect().top - scrollTop);
    element.style.setProperty("--room", `${room > innerHeight / 4 ? room : innerHeight}px`);
  }
}

function createToolbar() {
  const actions = { "QR code (Q)": () => window.lensRequestQrCode(), "Exit (P)": () => setPresenting(false) };
  const toolbar = Object.assign(document.createElement("div"), { className: "lens-toolbar" });
  for (const [textContent, onclick] of Object.entries(actions))
    toolbar.append(Object.assign(document.createElement("button"), { textContent, onclick }));
  return toolbar;
}

export default function ({ setTriggerValue }) {
  if (!window.lensRequestQrCode) {
    document.addEventListener("keydown", handleKey, true);
    document.addEventListener("click", ({ target }) => target.closest?.(".st-key-present") && setPresenting(true));
    document.body.append(createToolbar());
    setPresenting(Boolean(tryStorage(() => sessionStorage.getItem(MODE_CLASS))));
  }
  window.lensRequestQrCode = () => setTriggerValue("qr", Date.now());
  window.lensRoomObserver ??= new ResizeObserver(() => requestAnimationFrame(measureRoom));
  for (const testId of ["stMain", "stMainBlockContainer"])
    window.lensRoomObserver.observe(document.querySelector(`[data-testid="${testId}"]`));
}
