// The first rows of the table. Each header is a button that changes the column's role.
export default function ({ data, parentElement, setTriggerValue }) {
  const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const header = parentElement.querySelector(".lens-preview thead tr");
  // Header cells are reused, so that the clicked button keeps the keyboard focus.
  if (!header.children.length) header.append(createElement("th", { textContent: "Row", scope: "col" }));
  while (header.children.length > data.columns.length + 1) header.lastElementChild.remove();
  data.columns.forEach((column, index) => {
    const cell = header.children[index + 1] ?? header.appendChild(createElement("th", { scope: "col" }));
    const button = cell.firstElementChild ?? cell.appendChild(createElement("button"));
    cell.dataset.role = column.role;
    button.replaceChildren(column.title, " ", createElement("small", { textContent: column.roleTitle }));
    button.title = `${column.name}\nClick to change to: ${column.nextRoleTitle}`;
    button.onclick = () => setTriggerValue("pick", { name: column.name, role: column.nextRole });
  });

  const rows = data.rows.map((row) => {
    const element = createElement("tr", { className: row.isSkipped ? "lens-skipped" : "" });
    element.append(createElement("td", { textContent: row.number ?? "" }));
    if (!row.cells) element.append(createElement("td", { textContent: row.text, colSpan: data.columns.length }));
    row.cells?.forEach((text, index) => {
      element.appendChild(createElement("td", { textContent: text })).dataset.role = data.columns[index].role;
    });
    return element;
  });
  parentElement.querySelector(".lens-preview tbody").replaceChildren(...rows);
}
