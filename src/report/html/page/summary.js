// The verdict, what to know before trusting it, and the few figures that size up a run.

function summarySection() {
  const caveats = report.caveats.map((text) => make("li", text));
  return make(
    "section",
    { id: "summary" },
    make("h1", report.headline),
    make("p.verdict", sentence(report.verdict)),
    caveats.length > 0 && make("ul.caveats", caveats),
    report.gpus.length > 0 && make("div.tiles", summaryTiles()),
  );
}

function summaryTiles() {
  const tile = (name, value, ...detail) => make("div.tile.card", make("h4", name), make("b", value), make("p", detail));
  const { wall, kernels, copies } = report.time;
  const launches = sum(report.kernels, (kernel) => kernel.launches);
  const copied = sum(report.copies, (group) => (group.direction === "fill" ? 0 : group.bytes));
  const peak = report.memory.peak_device_bytes;
  const best = largest(report.findings, (finding) => finding.saves_seconds);
  const status = report.program.exit_code;
  return [
    status !== 0 && tile("Exit status", make("span.fault-mark", `${status}`), "from the program"),
    tile("Wall time", time(wall), "GPU busy for ", timed(formatPercent((kernels + copies) / wall))),
    launches > 0 && tile("Kernels", time(kernels), countOf(launches, "launch", "launches")),
    copied > 0 && tile("Copies", time(copies), `${formatBytes(copied)} moved`),
    peak > 0 && tile("Peak GPU memory", formatBytes(peak), `the card has ${formatBytes(report.gpus[0].memory_bytes)}`),
    best?.saves_seconds > 0 && tile("Best saving", time(best.saves_seconds, true), `predicted, ${best.id}`),
  ];
}
