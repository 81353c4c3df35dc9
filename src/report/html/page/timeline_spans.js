// The timeline's spans, laid out in rows. Times here are nanoseconds from the start of the program.

const deepestRow = 24;
let laidOutTimeline = null;

function timelineLayout() {
  return (laidOutTimeline ??= layOutTimeline(report.timeline));
}

// Within a row, spans are in order and do not overlap; a span inside another lies in a row below it.
function layOutTimeline({ lanes: laneList, labels: labelList, ...packed }) {
  const columns = Object.fromEntries(Object.entries(packed).map(([name, letters]) => [name, unpackColumn(letters)]));
  const labels = labelList.map(({ text, phase }, index) => {
    const kernel = phase === "kernels" ? kernelsByName.get(text) : undefined;
    return { index, text, phase, kernel, shortText: kernel?.short_name ?? text };
  });
  const lanes = laneList.map((lane) => ({ ...lane, rows: [] }));
  let start = 0;
  const spans = columns.step.map((step, index) => {
    start += step;
    const duration = columns.duration[index];
    const [lane, label] = [lanes[columns.lane[index]], labels[columns.label[index]]];
    return {
      lane,
      label,
      start,
      end: start + duration,
      busy: duration - columns.idle[index],
      count: columns.count[index],
    };
  });
  for (const span of spans) {
    const { rows } = span.lane;
    const free = rows.find((row) => row.at(-1).end <= span.start) ?? rows[deepestRow];
    if (free) free.push(span);
    else rows.push([span]);
  }
  const end = Math.max(
    report.time.wall * 1e9 || 1,
    maximum(spans, (span) => span.end),
  );
  return {
    lanes: lanes.filter((lane) => lane.rows.length > 0),
    labels: [...new Set(spans.map((span) => span.label))],
    spans,
    end,
  };
}

// The index of the first span in a row that ends at or after `instant`.
function firstEndingAfter(row, instant) {
  let [low, high] = [0, row.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row[middle].end < instant) low = middle + 1;
    else high = middle;
  }
  return low;
}

// A query names a `kernel`, a `phase`, a `label`, or a `part` of the text in lower case.
function labelMatches({ text, phase, index }, query) {
  if (query.part) return text.toLowerCase().includes(query.part);
  if (query.kernel) return phase === "kernels" && text === query.kernel;
  return query.phase ? phase === query.phase : index === query.label;
}

// Merging may have left no span under a short kernel's name.
function timelineButton(query) {
  const present = timelineLayout().labels.some((label) => labelMatches(label, query));
  return present && button("Show in timeline", () => request("spans", { ...query, scroll: true }));
}
