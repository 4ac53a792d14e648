// Charts are drawn one at a time, so that the page can be read and scrolled meanwhile.
const waiting = [...document.querySelectorAll(".chart")];

function drawNext() {
  const chart = waiting.shift();
  return Plotly.newPlot(chart, JSON.parse(chart.nextElementSibling.textContent));
}

async function drawAll() {
  while (waiting.length) {
    await drawNext();
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.dataset.drawn = "all";
}

addEventListener("beforeprint", () => {
  while (waiting.length) drawNext();
});
drawAll();
