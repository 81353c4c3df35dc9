// Each launch's time over the run, which shows warm-up, throttling and outliers that a mean hides.

const fewestPlottedLaunches = 8;
const launchColumns = 400;

// Of many launches, each column of the chart keeps its shortest and its longest.
function extremeLaunches(spans) {
  const length = spans.at(-1).start - spans[0].start + 1;
  const columns = groupBy(spans, (span) => Math.floor((launchColumns * (span.start - spans[0].start)) / length));
  return [...columns.values()].flatMap((column) => [
    ...new Set([largest(column, (span) => -span.busy), largest(column, (span) => span.busy)]),
  ]);
}

// Predicted launches of one shape are all alike, so there is nothing to plot.
function launchChart(kernel) {
  const spans = timelineLayout().spans.filter((span) => span.label.kernel === kernel && span.count === 1);
  if (emulated || spans.length < fewestPlottedLaunches) return null;
  const data = extremeLaunches(spans).map((span) => ({ x: span.start / 1e9, y: span.busy / 1e9, span }));
  const step = (ticks) => 1e9 * (ticks[1].value - ticks[0].value);
  const configure = () => ({
    datasets: [{ data, backgroundColor: themeValue("kernels"), borderWidth: 0, pointRadius: 2.5, pointHitRadius: 4 }],
    options: {
      scales: {
        x: chartAxis("", (value, _, ticks) => formatInstant(1e9 * value, Math.max(1, Math.round(step(ticks))))),
        y: chartAxis("", formatTime, { beginAtZero: true, grace: "10%" }),
      },
      plugins: { legend: { display: false }, tooltip: { callbacks: { label: ({ raw }) => formatTime(raw.y) } } },
      onClick: (_, [hit]) => hit && request("spans", { kernel: kernel.name, span: data[hit.index].span, scroll: true }),
    },
  });
  const part = spans.length < kernel.launches && `, for the ${formatCount(spans.length)} that the timeline keeps apart`;
  return make(
    "div",
    make("h4", "Time of each launch", part),
    chartBox("div.chart.low", "Time of each launch", configure),
  );
}
