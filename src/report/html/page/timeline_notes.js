// The words around the timeline: its tooltip, its legend, and what is selected.

// A range holds host code and predicted calls alike.
function spanIsPredicted({ lane, label }) {
  return lane.kind === "ranges" ? emulated : isPredicted(label.phase);
}

// A piece is one span, or several that are too close to tell apart.
function captionOf({ span, count, busy, density }) {
  const name = count === 1 ? span.label.shortText : `${formatCount(count)} spans: ${span.label.shortText}, …`;
  const detail = density < 1 ? `${formatPercent(density)} busy` : formatTime(busy / 1e9);
  return { name, detail: marked(detail, spanIsPredicted(span)) };
}

function spanFacts(span) {
  const length = span.end - span.start;
  const nanoseconds = (value) => time(value / 1e9, spanIsPredicted(span));
  if (span.count === 1) return [nanoseconds(length)];
  const density = timed(formatPercent(span.busy / length), spanIsPredicted(span));
  return [
    `${formatCount(span.count)} spans merged, named after the one with the most time: `,
    [nanoseconds(span.busy), " busy in ", nanoseconds(length), " (", density, ")"],
  ];
}

function spanTooltip(span) {
  const start = formatInstant(span.start, Math.max(1, (span.end - span.start) / 10));
  return [
    make("b.name", span.label.shortText),
    make("p", spanFacts(span), spanIsPredicted(span) && ", predicted"),
    make("p.note", `${span.lane.name}, at `, timed(start)),
  ];
}

function timelineLegend(spans) {
  const shown = new Set(spans.map(({ lane, label }) => (lane.kind === "ranges" ? "ranges" : label.phase)));
  const entries = [...report.phases, { id: "ranges", text: "NVTX ranges" }].filter(({ id }) => shown.has(id));
  return [
    entries.map(({ id, text }) =>
      make("span.key", make("span.swatch", { style: { "--color": `var(--${id})` } }), text),
    ),
    make("span.key", make("span.swatch.merged"), "many spans: solid as far as they were busy"),
  ];
}

function selectionBar(timeline) {
  const { spans, span } = timeline.selection;
  const { kernel, text, shortText } = span.label;
  const place = `${formatCount(spans.indexOf(span) + 1)} of ${formatCount(spans.length)}`;
  return [
    make("b.name", { title: text }, shortText),
    make("span", spanFacts(span)),
    make(
      "span.actions",
      spans.length > 1 && [
        make("span.note", place),
        button("Previous", () => timeline.step(-1)),
        button("Next", () => timeline.step(1)),
        button("Fit all", () => timeline.fit(spans, 0.03)),
      ],
      kernel && button("Kernel details", () => request("kernel", kernel)),
      button("Clear", () => timeline.select(null)),
    ),
  ];
}
