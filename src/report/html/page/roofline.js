// The roofline: each kernel's rate of work against its work per byte of DRAM traffic, under the card's ceilings.
//
// A kernel with no floating-point work is placed by its threads' instructions instead. Its distance from the slanted
// ceiling is the share of the bandwidth that it uses, whichever work is counted.

const workKinds = [
  { field: "fp32_flops", name: "FP32", shape: "circle", color: "kernels" },
  { field: "fp64_flops", name: "FP64", shape: "triangle", color: "waiting" },
  { field: "fp16_flops", name: "FP16", shape: "crossRot", color: "allocation" },
  { field: "tensor_flops", name: "tensor", shape: "rectRot", color: "startup" },
];
const instructionsOnly = { name: "no FLOPs: thread instructions", shape: "rect", color: "copies" };
const namedPoints = 10;

function rooflineSection() {
  const points = report.kernels.map(rooflinePoint).filter(Boolean);
  if (points.length === 0) return null;
  const charts = [...groupBy(points, (point) => point.gpu.name).values()].map(rooflineCard);
  const note =
    "Each kernel's heaviest launch shape with counts; ceilings by specification. " +
    "Data kept in L2, and tensor cores, can lift a kernel above them.";
  return section("roofline", "Roofline", { note }, charts);
}

function rooflinePoint(kernel) {
  const group = kernel.groups.find((candidate) => candidate.counts);
  if (!group) return null;
  const { counts } = group;
  const flops = flopsOf(counts);
  const work = flops || counts.thread_instructions;
  const gpu = report.gpus[group.gpu];
  const rate = work / meanSeconds(group);
  if (!(rate > 0 && rate < Infinity && gpu.bandwidth > 0 && gpu.fp32_flops > 0)) return null;
  const kind = flops > 0 ? largest(workKinds, ({ field }) => counts[field]) : instructionsOnly;
  return { kernel, gpu, kind, rate, intensity: work / dramBytes(counts) };
}

function describePoint({ gpu, kind, rate, intensity }) {
  const unit = kind === instructionsOnly ? "instruction" : "FLOP";
  const speed = marked(formatFlopRate(rate, kind === instructionsOnly ? "op/s" : "FLOP/s"));
  if (intensity === Infinity) return [speed, "no DRAM traffic: drawn at the right edge"];
  const traffic = rate / intensity;
  return [
    `${speed}, at ${Number(intensity.toPrecision(3))} ${unit}s a byte`,
    `${marked(formatRate(traffic))}, ${marked(formatPercent(traffic / gpu.bandwidth))} of the bandwidth`,
  ];
}

function rooflineCard(points) {
  const { gpu } = points[0];
  const chart = chartBox("div.chart", `Roofline of ${countOf(points.length, "kernel")}`, () =>
    rooflineChart(gpu, points),
  );
  return make("div.card.padded", make("h4", gpu.name), chart);
}

function decadesAround(values) {
  const finite = values
    .filter((value) => value > 0 && value < Infinity)
    .map((value) => clamp(Math.log10(value), -30, 30));
  return { min: 10 ** Math.floor(Math.min(...finite) - 0.2), max: 10 ** Math.ceil(Math.max(...finite) + 0.2) };
}

function logarithmicAxis(title, range, format) {
  const decades = [];
  for (let power = Math.round(Math.log10(range.min)); 10 ** power < 2 * range.max; ++power) decades.push(10 ** power);
  const afterBuildTicks = (axis) => (axis.ticks = decades.map((value) => ({ value })));
  return chartAxis(title, format, { type: "logarithmic", ...range, afterBuildTicks });
}

function ceiling(name, peak, gpu, across, borderDash) {
  const data = [across.min, peak / gpu.bandwidth, across.max].map((x) => ({ x, y: Math.min(peak, x * gpu.bandwidth) }));
  const label = `${name} ${formatFlopRate(peak)}`;
  const line = { showLine: true, pointRadius: 0, pointHitRadius: 0, pointHoverRadius: 0 };
  return { label, data, ...line, borderColor: themeValue("muted"), borderWidth: 2, borderDash, order: 1 };
}

// A predicted point is hollow.
function pointSet(kind, points, across) {
  const color = themeValue(kind.color);
  return {
    label: emulated ? `${kind.name}, predicted` : kind.name,
    data: points.map((point) => ({ x: Math.min(point.intensity, across.max), y: point.rate, point })),
    pointStyle: kind.shape,
    pointRadius: points.length > 100 ? 3 : 6,
    pointHoverRadius: 8,
    borderWidth: 2,
    borderColor: color,
    backgroundColor: emulated ? "transparent" : color,
    clip: false,
  };
}

function rooflineChart(gpu, points) {
  const peaks = [gpu.fp32_flops, gpu.fp64_flops];
  const ridges = peaks.map((peak) => peak / gpu.bandwidth);
  const across = decadesAround([...points.map((point) => point.intensity), ...ridges, 3 * ridges[0], 1]);
  const up = decadesAround([...points.map((point) => point.rate), ...peaks, across.min * gpu.bandwidth]);
  const sets = [...groupBy(points, (point) => point.kind)].map(([kind, members]) => pointSet(kind, members, across));
  const ceilings = [
    ceiling("FP32", gpu.fp32_flops, gpu, across, []),
    gpu.fp64_flops > 0 && ceiling("FP64", gpu.fp64_flops, gpu, across, [6, 4]),
  ].filter(Boolean);
  const datasets = [...sets, ...ceilings];
  const callbacks = {
    title: ([item]) => item?.raw.point.kernel.short_name,
    label: (item) => describePoint(item.raw.point),
  };
  const options = {
    scales: {
      x: logarithmicAxis("operations per byte of DRAM traffic", across, (value) => `${Number(value.toPrecision(1))}`),
      y: logarithmicAxis(`operations a second of ${emulated ? "predicted" : "measured"} time`, up, (value) =>
        formatAmount(value).replace(/\.0+/, ""),
      ),
    },
    plugins: {
      legend: {
        position: "bottom",
        labels: {
          usePointStyle: true,
          boxHeight: 7,
          color: themeValue("text"),
          filter: (item) => item.datasetIndex < sets.length,
        },
      },
      tooltip: { filter: (item, index) => index === 0 && item.raw.point, callbacks },
    },
    onClick: (_, [hit]) => {
      const point = hit && datasets[hit.datasetIndex].data[hit.index].point;
      if (point) request("kernel", point.kernel);
    },
  };
  const afterDatasetsDraw = (chart) => {
    chart.ctx.save();
    nameCeilings(chart, gpu, ceilings);
    namePoints(chart, points.slice(0, namedPoints));
    chart.ctx.restore();
  };
  return { datasets, options, plugins: [{ id: "names", afterDatasetsDraw }] };
}
