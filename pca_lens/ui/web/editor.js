// The figure editor. The preview is the very SVG that is saved; the server converts it to PDF and PNG.
// Events: "change" with a whole style, "save", "combine" and "close".

const MIME_TYPES = { pdf: "application/pdf", png: "image/png" };

function loadFonts(paths) {
  window.lensFontsPromise ??= Promise.all(
    Object.entries(paths).map(async ([weight, path]) =>
      document.fonts.add(await new FontFace("Liberation Sans", `url(${path})`, { weight }).load()),
    ),
  );
  return window.lensFontsPromise;
}

// Resolves with the first truthy value of `getResult`, which is tried again whenever the editor changes.
async function waitUntil(editor, getResult) {
  while (!getResult()) await new Promise((resolve) => editor.addEventListener("refresh", resolve, { once: true }));
  return getResult();
}

const isCurrent = (editor) =>
  editor.payload.revision >= editor.revision && editor.renderedSheet === JSON.stringify(editor.payload.sheet);

function refreshState(editor) {
  editor.ariaBusy = !isCurrent(editor) || editor.isSaving;
  editor.dispatchEvent(new Event("refresh"));
}

async function renderPreview(editor) {
  const { sheet, labels, plotly, fonts } = editor.payload;
  const sheetJson = JSON.stringify(sheet);
  if (sheetJson === editor.requestedSheet) return;
  editor.requestedSheet = sheetJson;
  await Promise.all([loadPlotly(plotly), loadFonts(fonts)]);
  const svg = await renderSheet(sheet);
  if (sheetJson !== editor.requestedSheet) return;
  Object.assign(editor, { renderedSheet: sheetJson, svgText: serialiseSvg(svg) });
  getPart(editor, "preview").replaceChildren(svg);
  svg.querySelectorAll(":scope > svg").forEach((element, index) => {
    const panel = sheet.panels[index];
    enableDragging(editor, element, labels[index], panel.letter && `${panel.letter}:`);
    if (!panel.letter) enableLabelling(editor, element, JSON.parse(panel.figure).data);
  });
  refreshState(editor);
}

// The labels are the texts of a panel's last trace.
function enableDragging(editor, panel, labels, keyPrefix) {
  const texts = [...panel.querySelectorAll(".scatterlayer .trace:last-child .textpoint")];
  labels.forEach(([key, [offsetX, offsetY]], index) => {
    const text = texts[index];
    if (!text) return;
    text.classList.add("lens-label");
    text.onpointerdown = (start) => {
      const { sheet } = editor.payload;
      const scale = (sheet.widthMm * sheet.pixelsPerMm) / panel.parentElement.getBoundingClientRect().width;
      const getShift = (event) => [scale * (event.clientX - start.clientX), scale * (event.clientY - start.clientY)];
      start.preventDefault();
      text.setPointerCapture(start.pointerId);
      text.onpointermove = (event) => text.setAttribute("transform", `translate(${getShift(event)})`);
      text.onpointerup = (event) => {
        text.onpointermove = text.onpointerup = null;
        const [x, y] = getShift(event).map((pixels) => pixels / sheet.font.size);
        const offset = [offsetX + x, offsetY - y].map((value) => Number(value.toFixed(2)));
        if (x || y) editor.update((style) => withValue(style, ["label_offsets", keyPrefix + key], offset));
      };
    };
  });
}

// A click on a point toggles its label, which is the first line of its hover text.
function enableLabelling(editor, panel, traces) {
  traces.forEach((trace, traceIndex) => {
    if (!trace.customdata || trace.xaxis) return;
    panel.querySelectorAll(`.scatterlayer .trace${getTraceUid(traceIndex)} .point`).forEach((point, index) => {
      point.classList.add("lens-point");
      point.onclick = () => {
        const name = new DOMParser().parseFromString(trace.hovertext[index].split("<br>")[0], "text/html").body.textContent;
        editor.update((style) => {
          const names = new Set(style.labelled_points).symmetricDifference(new Set([name]));
          return { ...style, labelled_points: [...names] };
        });
      };
    });
  });
}

async function saveFile(editor, format) {
  await waitUntil(editor, () => isCurrent(editor) && !editor.isSaving);
  const fileName = `${editor.payload.fileName}.${format}`;
  if (format === "svg") return downloadBlob(new Blob([editor.svgText], { type: "image/svg+xml" }), fileName);
  const id = Date.now();
  editor.isSaving = true;
  editor.sendEvent("save", { id, format, svg: editor.svgText });
  refreshState(editor);
  const { content } = await waitUntil(editor, () => editor.payload.download?.id === id && editor.payload.download);
  editor.isSaving = false;
  refreshState(editor);
  if (!content) return;
  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  downloadBlob(new Blob([bytes], { type: MIME_TYPES[format] }), fileName);
}

function setUpEditor(editor) {
  Object.assign(editor, { form: editor.querySelector("form"), revision: editor.payload.revision, isSaving: false });
  editor.update = (change) => {
    editor.figureStyle = JSON.parse(JSON.stringify(change(editor.figureStyle) ?? {}));
    editor.sendEvent("change", { style: editor.figureStyle, revision: ++editor.revision });
    fillForm(editor);
    refreshState(editor);
  };
  editor.form.onsubmit = (event) => event.preventDefault();
  editor.form.oninput = ({ target }) => (target.isDirty = true);
  editor.form.onchange = ({ target }) => {
    if (!target.reportValidity()) return;
    target.isDirty = false;
    editor.update((style) => withValue(style, target.path, readField(target)));
  };
  // Of two events that reach the server together only the last is handled, so each waits for the one before.
  const sendWhenIdle = async (event) => {
    await waitUntil(editor, () => editor.payload.revision >= editor.revision && !editor.isSaving);
    editor.sendEvent(event, Date.now());
  };
  editor.onclose = () => sendWhenIdle("close");
  const actions = {
    close: () => editor.close(),
    combine: () => sendWhenIdle("combine"),
    reset: () => {
      for (const field of editor.form.elements) field.isDirty = false;
      editor.update((style) => resetStyle(editor, style));
    },
    copy: () => (getPart(editor, "caption").select(), navigator.clipboard?.writeText(editor.payload.caption)),
  };
  for (const button of editor.querySelectorAll("[data-action]")) {
    const { action } = button.dataset;
    button.onclick = actions[action];
    button.hidden = ["close", "combine"].includes(action) && !editor.payload.events.includes(action);
  }
  for (const button of editor.querySelectorAll("[data-format]")) button.onclick = () => saveFile(editor, button.dataset.format);
  if (editor.payload.events.includes("close")) editor.showModal();
  else editor.open = true;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const editor = parentElement.querySelector("dialog");
  Object.assign(editor, { payload: data, sendEvent: setTriggerValue });
  if (!editor.form) setUpEditor(editor);
  if (data.revision >= editor.revision) editor.figureStyle = data.style; // else a later change is on its way
  if (editor.builtParts !== (editor.builtParts = JSON.stringify(data.parts))) buildForm(editor);
  fillForm(editor);
  const { widthMm, heightMm, dpi } = data.sheet;
  const pixels = [widthMm, heightMm].map((length) => Math.floor((length / 25.4) * dpi).toLocaleString("en"));
  getPart(editor, "size").textContent = `${widthMm} × ${heightMm} mm, shown at true size. PNG: ${pixels.join(" × ")} px`;
  getPart(editor, "message").textContent = data.message;
  getPart(editor, "caption").value = data.caption;
  renderPreview(editor);
  refreshState(editor);
}
