// The timeline: what is in view, what is selected, and the elements that show both.

const shortestView = 50; // nanoseconds
const reachPixels = 4; // how far from a thin span the pointer may be

function timelineSection() {
  if (report.timeline.step.length === 0) return null;
  const timeline = new Timeline(timelineLayout());
  listenToTimeline(timeline);
  onRequest("theme", () => timeline.repaint());
  onRequest("spans", (query) => timeline.show(query));
  new ResizeObserver(() => timeline.repaint()).observe(timeline.plot);
  const note = "Wheel to zoom, drag to pan, Shift-drag to measure, click a span to zoom to it. Keys: + − ← → 0 N P.";
  return section("timeline", "Timeline", { note }, timeline.element);
}

class Timeline {
  constructor(layout) {
    this.layout = layout;
    this.view = { start: 0, end: layout.end };
    this.selection = null;
    this.painter = null;
    const label = "Timeline. Plus and minus zoom, arrows pan, 0 resets, N and P step through the selected spans.";
    this.plot = make("canvas.plot", { tabIndex: 0, role: "application", ariaLabel: label });
    this.axis = make("canvas.axis");
    this.overview = make("canvas");
    this.window = make("div.window");
    this.strip = make("div.overview", this.overview, this.window);
    this.ruler = make("div.ruler", { hidden: true });
    this.tooltip = make("div.tooltip", { hidden: true });
    this.range = make("output.note");
    this.selected = make("div.selected");
    const names = layout.lanes.map((lane) =>
      make("div", { title: lane.name, style: { height: `${laneHeight(lane)}px` } }, make("span", lane.name)),
    );
    const style = { "--height": `${sum(layout.lanes, laneHeight)}px` };
    this.scroller = make(
      "div.lanes",
      { style },
      make("div.lane-names", names),
      make("div.sticky", this.plot, this.ruler),
    );
    const head = make("div.timeline-head", make("span", "whole run"), this.strip, make("span"), this.axis);
    this.element = make("div.card.timeline", this.toolbar(), head, this.scroller, this.selected, this.tooltip);
    this.showSelection();
  }

  toolbar() {
    const kernels = this.layout.spans.filter((span) => span.label.phase === "kernels");
    const search = make("input", { type: "search", placeholder: "Find by name", ariaLabel: "Find spans by name" });
    search.oninput = () => {
      this.select(null);
      this.show({ part: search.value.toLowerCase() });
    };
    search.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key === "Enter") this.step(1);
    };
    const zoom = (text, ariaLabel, factor) =>
      Object.assign(
        button(text, () => this.zoom(factor)),
        { ariaLabel },
      );
    return make(
      "div.actions",
      zoom("+", "Zoom in", 1 / 2),
      zoom("−", "Zoom out", 2),
      kernels.length > 0 && button("Fit kernels", () => this.fit(kernels, 0.03)),
      button("Reset", () => this.reset()),
      search,
      this.range,
    );
  }

  get length() {
    return this.view.end - this.view.start;
  }

  setView(start, length) {
    length = clamp(length, shortestView, this.layout.end);
    start = clamp(start, 0, this.layout.end - length);
    this.view = { start, end: start + length };
    this.tooltip.hidden = true;
    this.paint();
  }

  // Keeps the instant at `anchor`, a fraction of the width, in its place.
  zoom(factor, anchor = 0.5) {
    const length = clamp(this.length * factor, shortestView, this.layout.end);
    this.setView(this.view.start + anchor * (this.length - length), length);
  }

  pan(fraction) {
    this.setView(this.view.start + fraction * this.length, this.length);
  }

  fit(spans, margin) {
    const length = maximum(spans, (span) => span.end) - spans[0].start;
    this.setView(spans[0].start - margin * length, (1 + 2 * margin) * length);
  }

  reset() {
    this.select(null);
    this.setView(0, this.layout.end);
  }

  // Selects the spans that a query matches, and zooms to its `span`, or else to the longest unmerged one.
  show(query) {
    const spans = this.layout.spans.filter(({ label }) => labelMatches(label, query));
    if (spans.length === 0) return;
    const labels = new Set(spans.map(({ label }) => label));
    this.visit({ labels, spans }, query.span ?? largest(spans, ({ busy, count }) => (count > 1 ? -count : busy)));
    if (!query.scroll) return;
    this.element.parentNode.scrollIntoView({ block: "start" });
    this.plot.focus({ preventScroll: true });
  }

  visit(selection, span) {
    this.select({ ...selection, span });
    const top = sum(this.layout.lanes.slice(0, this.layout.lanes.indexOf(span.lane)), laneHeight);
    const lowest = top + laneHeight(span.lane) - this.scroller.clientHeight;
    this.scroller.scrollTop = clamp(this.scroller.scrollTop, lowest, top);
    this.fit([span], 1);
  }

  step(direction) {
    if (!this.selection) return;
    const { spans, span } = this.selection;
    this.visit(this.selection, spans.at((spans.indexOf(span) + direction) % spans.length));
  }

  select(selection) {
    this.selection = selection;
    this.showSelection();
    this.paint();
  }

  showSelection() {
    fill(this.selected, this.selection ? selectionBar(this) : timelineLegend(this.layout.spans));
  }

  // The span under a point of the plot, or the nearest within reach; of those equally near, the one painted on top.
  spanAt(x, y) {
    let top = y + this.scroller.scrollTop;
    const lane = this.layout.lanes.find((candidate) => (top -= laneHeight(candidate)) < 0);
    if (!lane) return null;
    const row =
      lane.rows[clamp(Math.floor((top + laneHeight(lane) - lanePadding) / rowHeight), 0, lane.rows.length - 1)];
    const pixel = this.length / this.plot.clientWidth;
    const [instant, reach] = [this.view.start + x * pixel, reachPixels * pixel];
    const near = row.slice(firstEndingAfter(row, instant - reach), firstEndingAfter(row, instant + reach) + 1);
    const distance = (span) => Math.max(span.start - instant, instant - span.end, 0);
    const thin = near.filter((span) => span.end - span.start < narrowestMark * pixel && distance(span) <= reach / 2);
    if (thin.length > 0) return thin.reduce((best, span) => (this.painter.outranks(span, best) ? span : best));
    const nearest = largest(near, (span) => -distance(span));
    return nearest && distance(nearest) <= reach ? nearest : null;
  }

  repaint() {
    if (this.plot.clientWidth === 0) return;
    this.painter = new TimelinePainter();
    this.axis.style.width = this.strip.style.width = `${this.plot.clientWidth}px`;
    paintOverview(this.painter, this.overview, this.layout);
    this.paint();
  }

  paint() {
    const { view, layout } = this;
    this.painter?.axis(this.axis, view);
    this.painter?.lanes(this.plot, view, layout.lanes, this.scroller.scrollTop, this.selection);
    this.window.style.left = percentWidth(view.start / layout.end);
    this.window.style.width = percentWidth(this.length / layout.end);
    const from = view.start > 0 && [" from ", timed(formatInstant(view.start, this.length / 100))];
    fill(this.range, "Showing ", time(this.length / 1e9), from);
  }
}
