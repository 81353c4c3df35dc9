// Paints the timeline's rows, axis and overview. `view` is {start, end}; sizes are CSS pixels.

const rowHeight = 22;
const lanePadding = 5;
const narrowestMark = 2;
const clusterWidth = 4;
const kernelShades = 3;

// Sizes the canvas to its box, clears it, and returns its context.
function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return Object.assign(context, { textBaseline: "middle", globalAlpha: 1 });
}

function fittedText(context, text, room) {
  const letters = Math.floor(room / context.measureText("m").width);
  return text.length <= letters ? text : letters < 4 ? "" : `${text.slice(0, letters - 1)}…`;
}

function laneHeight(lane) {
  return lane.rows.length * rowHeight + 2 * lanePadding;
}

function tickStep(view, width) {
  const labelWidth = 60 + 7 * Math.log10(view.end / (view.end - view.start));
  const least = Math.max(1, ((view.end - view.start) * 1.4 * labelWidth) / width);
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= least);
}

class TimelinePainter {
  constructor() {
    const shades = Array.from({ length: kernelShades }, (_, shade) => `kernels-${shade}`);
    const names = [...report.phases.map(({ id }) => id), ...shades, "ranges", "text", "muted", "rule", "ink", "mono"];
    this.theme = Object.fromEntries(names.map((name) => [name, themeValue(name)]));
  }

  colorOf({ lane, label }) {
    if (lane.kind === "ranges") return this.theme.ranges;
    return this.theme[label.phase === "kernels" ? `kernels-${label.index % kernelShades}` : label.phase];
  }

  begin(canvas, view) {
    this.context = freshContext(canvas);
    this.context.font = `11px ${this.theme.mono}`;
    this.view = view;
    this.width = canvas.clientWidth;
  }

  x(instant) {
    return ((instant - this.view.start) * this.width) / (this.view.end - this.view.start);
  }

  box(color, alpha, left, top, width, height) {
    this.context.fillStyle = color;
    this.context.globalAlpha = alpha;
    this.context.fillRect(left, top, width, height);
    this.context.globalAlpha = 1;
  }

  gridLines(height, labelled) {
    const step = tickStep(this.view, this.width);
    for (let tick = Math.ceil(this.view.start / step); tick * step <= this.view.end; ++tick) {
      const x = Math.round(this.x(tick * step));
      this.box(this.theme.rule, 1, x, 0, 1, height);
      const text = tick === 0 ? "0" : marked(formatInstant(tick * step, step));
      this.context.fillStyle = this.theme.muted;
      if (labelled && x + 4 + this.context.measureText(text).width < this.width) this.context.fillText(text, x + 4, height / 2);
    }
  }

  axis(canvas, view) {
    this.begin(canvas, view);
    this.gridLines(canvas.clientHeight, true);
  }

  // `selection` is null, or {labels, span}: other labels fade, and the span gets an outline.
  lanes(canvas, view, lanes, scrolled, selection) {
    this.begin(canvas, view);
    this.selection = selection;
    this.gridLines(canvas.clientHeight, false);
    let top = -scrolled;
    for (const lane of lanes) {
      lane.rows.forEach((row, depth) => {
        const y = top + lanePadding + depth * rowHeight;
        if (y > -rowHeight && y < canvas.clientHeight) this.row(row, y);
      });
      top += laneHeight(lane);
      this.box(this.theme.rule, 1, 0, top - 1, this.width, 1);
    }
  }

  // The span that stands for several in one place: a selected one, else a kernel before a copy, else the longest.
  outranks(a, b) {
    const selected = (span) => (this.selection?.labels.has(span.label) ? 1 : 0);
    return (selected(a) - selected(b) || b.label.rank - a.label.rank || a.busy - b.busy) > 0;
  }

  // Spans too thin to see are gathered into clusters, which are painted last so that no wide neighbour hides them.
  row(row, y) {
    const clusters = [];
    let cluster = null;
    for (let i = firstEndingAfter(row, this.view.start); i < row.length && row[i].start <= this.view.end; ++i) {
      const span = row[i];
      const [left, right] = [this.x(span.start), this.x(span.end)];
      if (right - left >= narrowestMark) {
        this.wideSpan(span, Math.max(left, -1), Math.min(right, this.width + 1), y);
      } else if (cluster && left - cluster.right < narrowestMark && cluster.right - cluster.left < clusterWidth) {
        Object.assign(cluster, { right, end: span.end, busy: cluster.busy + span.busy });
        if (this.outranks(span, cluster.span)) cluster.span = span;
      } else {
        cluster = { span, left, right, start: span.start, end: span.end, busy: span.busy };
        clusters.push(cluster);
      }
    }
    for (const { span, left, right, start, end, busy } of clusters) {
      const density = right - left < clusterWidth ? 1 : busy / (end - start);
      const x = Math.min(Math.floor(left), this.width - narrowestMark);
      this.mark(span, x, Math.max(narrowestMark, Math.round(right) - x), y, density);
    }
  }

  // Work with gaps in it is pale, and solid up to the share of the time that it was busy.
  mark(span, left, width, y, density) {
    const alpha = this.selection && !this.selection.labels.has(span.label) ? 0.4 : 1;
    const height = rowHeight - 2;
    const solid = clamp(density * height, 2, height);
    if (solid < height) this.box(this.colorOf(span), 0.4 * alpha, left, y + 1, width, height - solid);
    this.box(this.colorOf(span), alpha, left, y + 1 + height - solid, width, solid);
    if (span !== this.selection?.span) return;
    Object.assign(this.context, { strokeStyle: this.theme.text, lineWidth: 2 });
    this.context.strokeRect(left - 1, y, width + 2, rowHeight);
  }

  wideSpan(span, left, right, y) {
    const density = span.count > 1 ? span.busy / (span.end - span.start) : 1;
    const width = right - left;
    this.mark(span, left, width > 2 * clusterWidth ? width - 1 : width, y, density);
    if (width < 30) return;
    const name = span.count > 1 ? `${formatCount(span.count)}× ${span.label.shortText}` : span.label.shortText;
    const detail = span.count > 1 ? `${formatPercent(density)} busy` : formatTime(span.busy / 1e9);
    const whole = `${name}  ${marked(detail, spanIsPredicted(span))}`;
    const faded = density < 0.5 || (this.selection && !this.selection.labels.has(span.label));
    this.context.fillStyle = faded ? this.theme.text : this.theme.ink;
    const text = fittedText(this.context, whole, width - 8) === whole ? whole : fittedText(this.context, name, width - 8);
    this.context.fillText(text, left + 4, y + rowHeight / 2 + 0.5);
  }

  // The whole run: how busy the GPU was in each column, above a line of the CUDA calls on the host.
  overview(canvas, { spans, end }) {
    this.begin(canvas, { start: 0, end });
    const hostHeight = 5;
    const full = canvas.clientHeight - hostHeight - 5;
    const loads = { copies: new Float32Array(this.width), kernels: new Float32Array(this.width) };
    for (const span of spans) {
      const [left, right] = [this.x(span.start), this.x(span.end)];
      if (span.lane.kind === "thread") this.box(this.colorOf(span), 1, left, full + 5, right - left, hostHeight);
      const load = span.lane.kind === "stream" && loads[span.label.phase];
      if (!load) continue;
      const density = span.busy / (span.end - span.start) || 0;
      for (let x = clamp(Math.floor(left), 0, this.width - 1); x <= right && x < this.width; ++x) {
        load[x] += Math.max(1e-9, density * (Math.min(right, x + 1) - Math.max(left, x)));
      }
    }
    for (const [phase, load] of Object.entries(loads)) {
      load.forEach((busy, x) => {
        const height = clamp(busy * full, 5, full);
        if (busy > 0) this.box(this.theme[phase], 1, x, 3 + full - height, load[x + 1] > 0 ? 1 : narrowestMark, height);
      });
    }
  }
}

// A range holds host code and predicted calls alike.
function spanIsPredicted({ lane, label }) {
  return lane.kind === "ranges" ? emulated : isPredicted(label.phase);
}
