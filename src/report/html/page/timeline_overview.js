// The strip above the timeline: how busy the GPU was over the whole run, above a line of the host's CUDA calls.

const hostLineHeight = 5;
const lowestLoad = 6; // pixels, so that the shortest kernel shows

// For each column of pixels, the share of its time that these spans fill; never 0 where there is one.
function loadByColumn(painter, spans) {
  const load = new Float32Array(painter.width);
  for (const span of spans) {
    const [left, right] = [painter.x(span.start), painter.x(span.end)];
    const density = span.busy / (span.end - span.start) || 0;
    for (let x = clamp(Math.floor(left), 0, load.length - 1); x <= right && x < load.length; ++x) {
      load[x] += Math.max(1e-9, density * (Math.min(right, x + 1) - Math.max(left, x)));
    }
  }
  return load;
}

function paintOverview(painter, canvas, { spans, end }) {
  painter.begin(canvas, { start: 0, end });
  const floor = canvas.clientHeight - hostLineHeight - 2;
  for (const span of spans) {
    const [left, right] = [painter.x(span.start), painter.x(span.end)];
    if (span.lane.kind === "thread")
      painter.box(painter.colorOf(span), 1, left, floor + 1, right - left, hostLineHeight);
  }
  for (const phase of ["copies", "kernels"]) {
    const load = loadByColumn(
      painter,
      spans.filter(({ lane, label }) => lane.kind === "stream" && label.phase === phase),
    );
    load.forEach((busy, x) => {
      const height = Math.max(lowestLoad, Math.min(busy, 1) * (floor - 3));
      if (busy > 0)
        painter.box(painter.theme[phase], 1, x, floor - height, load[x + 1] > 0 ? 1 : narrowestMark, height);
    });
  }
}
