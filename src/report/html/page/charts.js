// What the Chart.js charts share.

// `configure` gives the datasets, options and plugins of a scatter chart, and is asked again when the theme changes.
function chartBox(selector, ariaLabel, configure) {
  const canvas = make("canvas", { role: "img", ariaLabel });
  const box = make(selector, canvas);
  const library = window["Chart"];
  let chart = null;
  const draw = () => {
    const { datasets, options, plugins = [] } = configure();
    Object.assign(library.defaults, { animation: false, maintainAspectRatio: false, color: themeValue("muted") });
    library.defaults.font.family = themeValue("sans");
    library.defaults.plugins.tooltip.displayColors = false;
    chart?.destroy();
    chart = new library(canvas, { type: "scatter", data: { datasets }, options, plugins });
  };
  onRequest("theme", draw);
  queueMicrotask(() => chart ?? draw()); // by then the box is on the page, and has a size
  return box;
}

function chartAxis(title, format, options) {
  const [color, rule] = [themeValue("muted"), themeValue("rule")];
  return {
    title: { display: Boolean(title), text: title, color },
    ticks: { color, callback: format, maxRotation: 0 },
    grid: { color: rule, borderColor: rule },
    ...options,
  };
}
