// Stands in for the server in the handout: it links the charts, and mounts each component on its stored data.

const decodeBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const plots = [...document.querySelectorAll(".lens-plot")];

// Selects `rows` in every chart; null clears the selection. Each point's customdata is its row index.
function selectRows(rows) {
  for (const plot of plots) {
    const selectedpoints = plot._fullData.map(({ customdata }) =>
      rows && customdata ? [...customdata.keys()].filter((index) => rows.has(customdata[index])) : null,
    );
    Plotly.update(plot, { selectedpoints }, { selections: [] });
  }
}

async function mountChart(plot) {
  const figure = plot.parentElement;
  const json = figure.firstElementChild.textContent;
  const hasRows = JSON.parse(json).data.some((trace) => trace.customdata && trace.type !== "scatter3d");
  const draw = () =>
    drawPlot(plot, json, { width: figure.clientWidth, ...(hasRows && { dragmode: "lasso" }) });
  await draw();
  new ResizeObserver(() => figure.clientWidth !== plot.layout.width && draw()).observe(figure);
  // Plotly also emits this event, without a range or lasso, when the figure changes.
  plot.on("plotly_selected", (event) => {
    if (event?.range || event?.lassoPoints) selectRows(new Set(event.points.map((point) => point.customdata)));
  });
  plot.on("plotly_doubleclick", () => selectRows(null));
}

async function mountComponent(section) {
  const { script, data: stored } = JSON.parse(section.querySelector("script").textContent);
  const { default: render } = await import(`data:text/javascript,${encodeURIComponent(script)}`);
  const data = typeof stored === "string" ? decodeBase64(stored) : stored;
  const select = section.querySelector("select");
  const mount = () =>
    render({ data: select ? [data, decodeBase64(select.value)] : data, parentElement: section, setTriggerValue() {} });
  select?.addEventListener("change", mount);
  mount();
}

document.querySelectorAll("section").forEach(mountComponent);
plots.forEach(mountChart);
