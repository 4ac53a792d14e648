// Draws each [data-chart] from its address. Plotly is large, so it loads only once a page has a chart.
"use strict";

let plotlyLoaded;

function loadPlotly() {
  plotlyLoaded ??= new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src: document.body.dataset.plotly, onload }));
  });
  return plotlyLoaded;
}

function drawCharts() {
  for (const chart of document.querySelectorAll("[data-chart]")) {
    if (chart.dataset.drawn !== chart.dataset.chart && !chart.drawing) draw(chart);
    else if (chart.data) Plotly.Plots.resize(chart).catch(() => {});
  }
}

async function draw(chart) {
  const address = chart.dataset.chart;
  chart.drawing = true;
  try {
    const [response] = await Promise.all([fetch(address), loadPlotly()]);
    const figure = response.headers.get("Content-Type") === "application/json" ? await response.json() : null;
    const isNew = !chart.data;
    chart.classList.toggle("blank", !figure);
    if (figure && chart.dataset.pick) Object.assign(figure.layout, { height: Number(chart.dataset.height), dragmode: "select" });
    if (figure) {
      // On a resize Plotly takes its height from the element, which would otherwise have none.
      chart.style.height = `${figure.layout.height}px`;
      await Plotly.react(chart, figure);
    }
    if (figure && isNew && chart.dataset.pick) {
      for (const type of ["plotly_selected", "plotly_click"]) chart.on(type, (event) => pick(chart, event));
    }
    chart.dataset.drawn = address;
  } finally {
    chart.drawing = false;
  }
  if (chart.dataset.chart !== address) draw(chart);
}

function pick(chart, event) {
  const ids = (event?.points ?? []).map((point) => point.customdata).filter(Boolean);
  if (ids.length) busyWith(chart, () => act(chart.dataset.pick, { ids: JSON.stringify(ids) }));
}
