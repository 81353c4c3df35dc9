// The cards of a forecast, ranked in a chart.

const chartRowPixels = 22;

// What the chart can rank by. Each gives a card's [low, likely, high].
function rankingMeasures() {
  const of = (estimate) => [estimate.low_seconds, estimate.seconds, estimate.high_seconds];
  const inverse = (value, estimate) =>
    of(estimate)
      .map((seconds) => (value * estimate.seconds) / seconds)
      .reverse();
  const hourly = report.forecast.cards.some((card) => card.price?.kind === "hourly");
  const measures = [
    { title: "Time in kernels", format: formatTime, values: (card) => of(card.all_kernels.time), order: 1 },
    { title: "Time of the whole program", format: formatTime, values: (card) => of(card.program), order: 1 },
    {
      title: hourly ? "Runs of the kernels a dollar" : "Runs of the kernels an hour, a dollar of price",
      format: formatAmount,
      values: (card) => card.work_per_dollar && inverse(card.work_per_dollar, card.all_kernels.time),
      order: -1,
    },
  ];
  const withRows = (measure) => {
    const rows = report.forecast.cards
      .filter((card) => card.ranked && card.kernels.length > 0 && measure.values(card))
      .map((card) => ({ card, values: measure.values(card) }));
    return { ...measure, rows: rows.sort((a, b) => measure.order * (a.values[1] - b.values[1])) };
  };
  return measures.map(withRows).filter((measure) => measure.rows.length > 0);
}

// A hollow point in a band for a prediction, and a solid point for a measurement.
function rankingChart({ title, format, rows }) {
  const text = ({ card, values }) => marked(format(values[1]), isPredictedCard(card));
  const drawRanges = (chart) => {
    const { ctx: pen, scales } = chart;
    pen.save();
    Object.assign(pen, { font: `12px ${themeValue("sans")}`, textBaseline: "middle" });
    rows.forEach((row, index) => {
      const [low, , high] = row.values.map((value) => scales.x.getPixelForValue(value));
      const y = scales.y.getPixelForValue(index);
      pen.fillStyle = themeValue(isPredictedCard(row.card) ? "predicted" : "text");
      pen.globalAlpha = 0.25;
      pen.fillRect(low, y - 5, high - low, 10);
      pen.globalAlpha = 1;
      pen.fillText(isPredictedCard(row.card) ? text(row) : `${text(row)}, measured`, high + 9, y);
    });
    pen.restore();
  };
  const colours = (predicted) => rows.map((row) => themeValue(isPredictedCard(row.card) ? predicted : "text"));
  const [least, most] = [Math.min(...rows.map((row) => row.values[0])), maximum(rows, (row) => row.values[2])];
  const wide = most > 20 * least;
  const tick = (value) => (!wide || /^[13]\.00/.test(value.toExponential(2)) ? format(value) : null);
  const rowLabel = (index) => rows[index] && cardLabel(rows[index].card);
  const tooltip = ({ dataIndex }) => {
    const row = rows[dataIndex];
    const range = isPredictedCard(row.card) ? ` (${format(row.values[0])} to ${format(row.values[2])})` : "";
    return `${row.card.name}: ${text(row)}${range}`;
  };
  const configure = () => ({
    datasets: [
      {
        data: rows.map((row, index) => ({ x: row.values[1], y: index })),
        backgroundColor: colours("card"),
        borderColor: colours("predicted"),
        borderWidth: 2,
        pointRadius: 4,
      },
    ],
    options: {
      layout: { padding: { right: 110 } },
      scales: {
        x: chartAxis(title, tick, {
          position: "top",
          type: wide ? "logarithmic" : "linear",
          min: wide ? least / 1.2 : 0,
          suggestedMax: most,
        }),
        y: chartAxis("", null, {
          reverse: true,
          min: -1,
          max: rows.length,
          ticks: { stepSize: 1, autoSkip: false, color: themeValue("text"), callback: rowLabel },
        }),
      },
      plugins: { legend: { display: false }, tooltip: { callbacks: { label: tooltip } } },
    },
    plugins: [{ id: "ranges", beforeDatasetsDraw: drawRanges }],
  });
  const box = chartBox("div.chart", `Cards ranked. ${title}`, configure);
  box.style.height = `${chartRowPixels * (rows.length + 1) + 70}px`;
  return box;
}

function rankingSection() {
  const measures = rankingMeasures();
  if (measures.length === 0) return null;
  const charts = measures.map(rankingChart);
  const show = (chosen) => charts.forEach((chart, index) => (chart.hidden = index !== chosen));
  show(0);
  const titles = measures.map((measure) => measure.title);
  const note = "A hollow point is a prediction, and its band the range that should hold the true figure.";
  return section("ranking", "Ranking", { note }, make("div.card.padded", choice("Rank by", titles, show), charts));
}
