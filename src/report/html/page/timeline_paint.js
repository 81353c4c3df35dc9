// Paints the timeline's rows, axis and overview. `view` is {start, end}; sizes are CSS pixels.

const rowHeight = 22;
const lanePadding = 5;
const narrowestMark = 2;
const clusterWidth = 4;
const narrowestCaption = 36;
const captionMargin = 4;
const kernelShades = 3;
const paleness = 0.4;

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
    for (let i = 0; i <= (this.view.end - this.view.start) / step; ++i) {
      const tick = Math.ceil(this.view.start / step) + i;
      const x = Math.round(this.x(tick * step));
      this.box(this.theme.rule, 1, x, 0, 1, height);
      const text = tick === 0 ? "0" : marked(formatInstant(tick * step, step));
      this.context.fillStyle = this.theme.muted;
      if (labelled && x + 4 + this.context.measureText(text).width < this.width)
        this.context.fillText(text, x + 4, height / 2);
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

  // The span that stands for several in one place: a selected one, else a kernel, else the longest.
  outranks(a, b) {
    const selected = (span) => (this.selection?.labels.has(span.label) ? 1 : 0);
    const kernel = (span) => (span.label.phase === "kernels" ? 1 : 0);
    return (selected(a) - selected(b) || kernel(a) - kernel(b) || a.busy - b.busy) > 0;
  }

  absorb(piece, next, renames) {
    piece.right = next.right;
    piece.busy += next.busy;
    piece.count += next.count;
    if (renames) piece.span = next.span;
  }

  // The visible spans of a row, in order. Neighbours too thin to see are gathered into one piece a few pixels wide.
  pieces(row) {
    const pieces = [];
    for (let i = firstEndingAfter(row, this.view.start); i < row.length && row[i].start <= this.view.end; ++i) {
      const span = row[i];
      const [left, right] = [this.x(span.start), this.x(span.end)];
      const thin = right - left < narrowestMark;
      const last = pieces.at(-1);
      const piece = { span, thin, left, right, busy: span.busy, count: span.count, density: 1 };
      const touches = thin && last?.thin && left - last.right < narrowestMark;
      if (touches) last.right = left;
      if (touches && left - last.left < clusterWidth) this.absorb(last, piece, this.outranks(span, last.span));
      else pieces.push(piece);
    }
    return pieces;
  }

  // Thin pieces are painted last, so that no wide neighbour hides them.
  row(row, y) {
    const pieces = this.pieces(row);
    const perPixel = (this.view.end - this.view.start) / this.width;
    for (const piece of pieces) {
      const width = piece.right - piece.left;
      if (piece.count > 1 && width >= clusterWidth) piece.density = piece.busy / (width * perPixel);
      piece.left = clamp(Math.round(piece.left), 0, this.width - narrowestMark);
      piece.right = clamp(
        Math.round(piece.right) - (width > 2 * clusterWidth ? 1 : 0),
        piece.left + narrowestMark,
        this.width,
      );
    }
    for (const piece of pieces) if (!piece.thin) this.mark(piece, y);
    for (const piece of pieces) if (piece.thin) this.mark(piece, y);
    this.captions(pieces, y);
  }

  isFaded(span) {
    return Boolean(this.selection) && !this.selection.labels.has(span.label);
  }

  // Work with gaps in it is pale, and solid up to the share of the time that it was busy.
  mark({ span, left, right, density }, y) {
    const alpha = this.isFaded(span) ? paleness : 1;
    const [width, height] = [right - left, rowHeight - 2];
    const solid = clamp(density * height, 2, height);
    if (solid < height) this.box(this.colorOf(span), paleness * alpha, left, y + 1, width, height - solid);
    this.box(this.colorOf(span), alpha, left, y + 1 + height - solid, width, solid);
    if (span !== this.selection?.span) return;
    Object.assign(this.context, { strokeStyle: this.theme.text, lineWidth: 2 });
    this.context.strokeRect(left - 1, y, width + 2, rowHeight);
  }

  // A wide piece is named on itself. A run of narrow ones is summed up in the gap after it, if there is room.
  captions(pieces, y) {
    let run = null;
    pieces.forEach((piece, index) => {
      if (piece.right - piece.left >= narrowestCaption) {
        const pale = piece.density < 0.6 || this.isFaded(piece.span);
        this.caption(piece, piece.left, piece.right, y, pale ? "text" : "ink");
        run = null;
        return;
      }
      if (run && piece.left - run.right < 2 * narrowestCaption)
        this.absorb(run, piece, piece.span.busy > run.span.busy);
      else run = { ...piece, density: 1 };
      const nextLeft = pieces[index + 1]?.left ?? this.width;
      if (nextLeft - run.right >= 2 * narrowestCaption) this.caption(run, run.right, nextLeft, y, "muted");
    });
  }

  caption(piece, left, right, y, color) {
    const { name, detail } = captionOf(piece);
    const [whole, room] = [`${name}  ${detail}`, right - left - 2 * captionMargin];
    const text = fittedText(this.context, whole, room) === whole ? whole : fittedText(this.context, name, room);
    this.context.fillStyle = this.theme[color];
    this.context.fillText(text, left + captionMargin, y + rowHeight / 2 + 0.5);
  }
}
