// The form of the figure editor. Each field has a `path` into a FigureStyle, which holds only what differs
// from the defaults. `editor.update(change)` applies `change` to the style and sends it to the server.

const SIZE_PRESETS = {
  "One column": { width_mm: 85, height_mm: undefined, font_pt: 8 },
  "Two columns": { width_mm: 175, height_mm: undefined, font_pt: 8 },
  Slide: { width_mm: 254, height_mm: 143, font_pt: 16 },
};
const PALETTES = {
  Default: [],
  "Okabe–Ito": ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000"],
  "Tol muted": ["#332288", "#cc6677", "#44aa99", "#ddcc77", "#882255", "#88ccee", "#117733", "#aa4499", "#999933"],
  Greys: ["#000000", "#999999", "#555555", "#c4c4c4"],
};
const AXIS_NAMES = { xaxis: "X axis", yaxis: "Y axis" };

function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const createButton = (text, onclick, properties) => createElement("button", { type: "button", onclick, ...properties }, text);
const createRow = (...cells) => createElement("tr", {}, ...cells.map((cell) => createElement("td", {}, cell)));
const getPart = (editor, name) => editor.querySelector(`[data-part="${name}"]`);
const getValue = (style, path) =>
  path.reduce((owner, key) => (owner && Object.hasOwn(owner, key) ? owner[key] : undefined), style);

// Returns a copy of `owner` with `value` at `path`. Undefined removes the entry, and any parent left empty.
function withValue(owner = {}, [key, ...rest], value) {
  const item = rest.length ? withValue(getValue(owner, [key]), rest, value) : value;
  const entries = Object.entries({ ...owner, [key]: item }).filter(([, each]) => each !== undefined);
  return entries.length ? Object.fromEntries(entries) : undefined;
}

// `fallback` is what the field shows while the style has no value for it.
function createField(tag, path, fallback, properties, ...children) {
  return createElement(tag, { path, fallback, ...properties }, ...children);
}

function readField(field) {
  if (field.type === "checkbox") return field.checked !== Boolean(field.isInverted);
  if (field.name === "labelled_points") return field.value.split("\n").map((line) => line.trim()).filter(Boolean);
  if (field.value === field.fallback) return undefined;
  if (field.value === "") return "blank" in field.dataset ? "" : undefined;
  return ["number", "range"].includes(field.type) ? field.valueAsNumber : field.value;
}

function fillForm(editor) {
  const { defaults } = editor.payload;
  for (const field of editor.form.elements) {
    if (!field.path || field.isDirty) continue;
    const value = getValue(editor.figureStyle, field.path) ?? field.fallback ?? defaults[field.name] ?? "";
    if (field.type === "checkbox") field.checked = value !== Boolean(field.isInverted);
    else field.value = Array.isArray(value) ? value.join("\n") : value;
  }
  const style = { ...defaults, ...editor.figureStyle };
  for (const button of getPart(editor, "presets").children) {
    const preset = Object.entries(SIZE_PRESETS[button.textContent]);
    button.ariaPressed = preset.every(([name, value]) => (style[name] ?? undefined) === value);
  }
  const table = getPart(editor, "groups").querySelector("table");
  const rows = sortGroups(editor).map((group) => [...table.rows].find((row) => row.groupIndex === group.trace_index));
  if (rows.some((row, index) => row !== table.rows[index])) table.append(...rows);
}

const getGroupPath = (group, name) => ["groups", group.column, group.name, name];

function sortGroups({ payload, figureStyle }) {
  const getOrder = (group) => getValue(figureStyle, getGroupPath(group, "order")) ?? 1000;
  return (payload.parts?.groups ?? []).toSorted((first, second) => getOrder(first) - getOrder(second));
}

function setGroupValues(editor, groups, name, getGroupValue) {
  editor.update((style) =>
    groups.reduce((result, group, index) => withValue(result, getGroupPath(group, name), getGroupValue(index)), style),
  );
}

function moveGroupUp(editor, traceIndex) {
  const groups = sortGroups(editor);
  const index = groups.findIndex((group) => group.trace_index === traceIndex);
  if (index) groups.splice(index - 1, 2, groups[index], groups[index - 1]);
  setGroupValues(editor, groups, "order", (position) => position + 1);
}

function createGroupRow(editor, group) {
  const createGroupField = (tag, name, fallback, label, properties, ...children) =>
    createField(tag, getGroupPath(group, name), fallback, { ariaLabel: `${label} ${group.name}`, ...properties }, ...children);
  const markers = [...new Set([group.marker, ...editor.payload.parts.markers])].map((name) => new Option(name));
  const row = createRow(
    createGroupField("input", "hidden", false, "Show", { type: "checkbox", isInverted: true }),
    group.colour ? createGroupField("input", "colour", group.colour, "Colour of", { type: "color" }) : "",
    createGroupField("input", "name", group.name, "Name of", { maxLength: 200 }),
    group.marker ? createGroupField("select", "marker", group.marker, "Marker of", {}, ...markers) : "",
    createButton("↑", () => moveGroupUp(editor, group.trace_index), { ariaLabel: `Move ${group.name} up` }),
  );
  return Object.assign(row, { groupIndex: group.trace_index });
}

function createAxisRow({ key, title, hasRange }) {
  const label = AXIS_NAMES[key] ?? key;
  const titleField = createField("input", ["axes", key, "title"], title, { ariaLabel: `Title of ${label}`, placeholder: label });
  titleField.dataset.blank = "";
  const createLimit = (name) =>
    createField("input", ["axes", key, name], "", { type: "number", step: "any", placeholder: name.slice(0, 3), ariaLabel: `${label} ${name}` });
  return createRow(titleField, ...(hasRange ? ["minimum", "maximum"].map(createLimit) : []));
}

// Builds the fields that depend on the figure.
function buildForm(editor) {
  const { parts } = editor.payload;
  const { groups = [], axes = [], names = [], hasPoints, title, legendPositions = [] } = parts ?? {};
  const fillTable = (name, rows) => {
    getPart(editor, name).querySelector("table").replaceChildren(...rows);
    getPart(editor, name).hidden = !rows.length;
  };
  for (const field of editor.form.querySelectorAll("[name]")) {
    Object.assign(field, { path: [field.name], fallback: field.name === "title" ? title : field.dataset.default });
  }
  fillTable("groups", groups.map((group) => createGroupRow(editor, group)));
  fillTable("axes", axes.map(createAxisRow));
  fillTable("names", names.map((name) => createRow(name, createField("input", ["names", name], name, { ariaLabel: `Name of ${name}`, maxLength: 200 }))));
  getPart(editor, "title").hidden = !parts;
  getPart(editor, "points").hidden = !hasPoints;
  getPart(editor, "colour").hidden = groups.length > 0;
  editor.form.elements.legend.replaceChildren(...legendPositions.map((name) => new Option(name)));

  const applyPreset = (preset) => editor.update((style) => ({ ...style, ...preset }));
  getPart(editor, "presets").replaceChildren(
    ...Object.entries(SIZE_PRESETS).map(([name, preset]) => createButton(name, () => applyPreset(preset))),
  );
  // A palette is for the levels of a column, not for marks such as "new rows".
  const levels = groups.filter((group) => group.colour && group.column === groups[0].column);
  const applyPalette = (colours) => setGroupValues(editor, levels, "colour", (index) => colours[index]);
  const palettes = Object.entries(PALETTES).filter(([, colours]) => !colours.length || colours.length >= levels.length);
  getPart(editor, "palettes").replaceChildren(...palettes.map(([name, colours]) => createButton(name, () => applyPalette(colours))));
}

// Keeps the groups and names that only other figures show.
function resetStyle({ payload: { parts } }, { groups, names }) {
  const paths = [
    ...(parts?.groups ?? []).map((group) => ["groups", group.column, group.name]),
    ...(parts?.names ?? []).map((name) => ["names", name]),
  ];
  return paths.reduce((style, path) => withValue(style, path, undefined), { groups, names });
}
