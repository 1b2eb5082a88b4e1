function drawCharts() {
  const { color, fontFamily } = getComputedStyle(document.body);
  for (const holder of document.querySelectorAll("[data-chart]")) {
    const spec = JSON.parse(holder.dataset.chart);
    spec.layout.template.layout.font = { color, family: fontFamily };
    holder.style.height = `${spec.layout.height ?? 360}px`;
    Plotly.react(holder, spec);
  }
}
drawCharts();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);
