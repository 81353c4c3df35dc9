// Where the wall time went, and why the GPU sat idle between kernels.

const stallCauses = {
  host_work: "host code ran for long",
  bare_waits: "waits whose result went unused",
  readbacks: "waits for a few bytes",
  reallocations: "memory freed and allocated again",
};

function breakdownSection() {
  const { wall, blocked, overlapped } = report.time;
  const phases = report.phases.filter((phase) => phase.seconds > 0).sort((a, b) => b.seconds - a.seconds);
  if (phases.length === 0) return null;
  const segments = phases.map(({ id, text, seconds }) =>
    make(isPredicted(id) ? "span.fill.hatched" : "span.fill", {
      title: `${text}: ${marked(formatTime(seconds), isPredicted(id))}`,
      style: { "flex-grow": (1000 * seconds) / wall, "--color": `var(--${id})` },
    }),
  );
  const rows = phases.map(({ id, text, seconds }) =>
    make(
      "li",
      make("span.swatch", { style: { "--color": `var(--${id})` } }),
      make("span", text),
      make("b", time(seconds, isPredicted(id))),
      make("span.note", timed(formatPercent(seconds / wall))),
    ),
  );
  const remarks = [
    blocked > 0 && ["The host waited for the GPU for ", time(blocked), ". "],
    overlapped > 0 && ["Copies ran beside kernels for ", time(overlapped), "."],
  ].filter(Boolean);
  const card = make(
    "div.card.padded",
    make("div.stack", segments),
    make("ul.phases", rows),
    remarks.length > 0 && make("p.note", remarks),
  );
  const note = "Each instant counts once: the GPU's work first, then what the host was doing.";
  return section("breakdown", "Where the time went", { note }, card, stallTable());
}

function stallTable() {
  const stalls = Object.entries(report.pacing)
    .map(([cause, stall]) => ({ ...stall, cause: stallCauses[cause] ?? cause }))
    .filter((stall) => stall.count > 0);
  const idle = (stall) => stall.idle_seconds;
  const columns = [
    { title: "Why the GPU idled between kernels", value: (stall) => stall.cause, text: true },
    barColumn("Idle", idle, maximum(stalls, idle), "waiting"),
    countColumn("Times", (stall) => stall.count),
    timeColumn("Longest", (stall) => stall.longest_seconds, true),
    locationColumn(stalls),
  ];
  return stalls.length > 0 && new Table(stalls, columns, { sortBy: "Idle" }).element;
}
