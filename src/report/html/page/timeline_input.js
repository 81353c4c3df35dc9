// Wheel, pointer, touch and keys on the timeline.

const clickSlack = 4; // pixels that a click may move before it is a drag
const zoomPerWheelPixel = 0.004;
const wheelPixels = [1, 30, 400]; // by deltaMode: a pixel, a line, a page

function listenToTimeline(timeline) {
  timeline.plot.addEventListener("wheel", (event) => onWheel(timeline, event), { passive: false });
  timeline.element.onkeydown = (event) => onTimelineKey(timeline, event);
  timeline.scroller.onscroll = () => timeline.paint();
  // A button in the selection bar is replaced when it is used; the keys should go on working.
  timeline.selected.onclick = () => {
    if (document.activeElement === document.body) timeline.plot.focus({ preventScroll: true });
  };
  listenToPlot(timeline);
  listenToOverview(timeline);
}

function fractionAcross(element, event) {
  const { left, width } = element.getBoundingClientRect();
  return clamp((event.clientX - left) / width, 0, 1);
}

// With the whole run in view there is nothing to zoom out to, so the wheel scrolls the page as usual.
function onWheel(timeline, event) {
  const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * wheelPixels[event.deltaMode]);
  if (event.shiftKey || Math.abs(across) > Math.abs(down)) {
    timeline.pan((across || down) / timeline.plot.clientWidth);
  } else if (down < 0 || timeline.length < timeline.layout.end) {
    timeline.zoom(Math.exp(down * zoomPerWheelPixel), fractionAcross(timeline.plot, event));
  } else {
    return;
  }
  event.preventDefault();
}

function onTimelineKey(timeline, event) {
  const actions = new Map([
    ["+ = w", () => timeline.zoom(1 / 1.5)],
    ["- s", () => timeline.zoom(1.5)],
    ["arrowleft a", () => timeline.pan(-0.15)],
    ["arrowright d", () => timeline.pan(0.15)],
    ["0 home", () => timeline.reset()],
    ["n", () => timeline.step(1)],
    ["p", () => timeline.step(-1)],
    ["escape", () => timeline.select(null)],
  ]);
  const keys = [...actions.keys()].find((names) => names.split(" ").includes(event.key.toLowerCase()));
  if (!keys || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions.get(keys)();
}

function spanUnder(timeline, event) {
  const { left, top } = timeline.plot.getBoundingClientRect();
  return timeline.spanAt(event.clientX - left, event.clientY - top);
}

function showTooltip(timeline, event) {
  const { tooltip, plot } = timeline;
  const span = spanUnder(timeline, event);
  tooltip.hidden = !span;
  plot.style.cursor = span ? "pointer" : "";
  if (!span) return;
  fill(tooltip, spanTooltip(span));
  const gap = 14;
  const below = event.clientY + gap + tooltip.offsetHeight < innerHeight;
  tooltip.style.left = `${clamp(event.clientX + gap, 0, document.body.clientWidth - tooltip.offsetWidth - gap)}px`;
  tooltip.style.top = `${event.clientY + (below ? gap : -gap - tooltip.offsetHeight)}px`;
}

// Shows the stretch between two pointer events, and returns it as fractions of the width.
function measure({ plot, ruler, length }, from, to) {
  const [low, high] = [from, to].map((event) => fractionAcross(plot, event)).sort((a, b) => a - b);
  Object.assign(ruler.style, { left: percentWidth(low), width: percentWidth(high - low) });
  fill(ruler, make("b", time(((high - low) * length) / 1e9))).hidden = false;
  return [low, high];
}

function listenToPlot(timeline) {
  const { plot, scroller } = timeline;
  const pointers = new Map(); // those that are down, each with its latest event
  let [pressed, dragged] = [null, false];
  plot.onpointerdown = (event) => {
    if (event.button !== 0) return;
    if (event.isTrusted) plot.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    [pressed, dragged] = [event, pointers.size > 1];
  };
  plot.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return showTooltip(timeline, event);
    dragged ||= Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > clickSlack;
    if (!dragged) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((candidate) => candidate !== event);
    if (other) {
      const [before, after] = [last, event].map(({ clientX }) => Math.max(1, Math.abs(clientX - other.clientX)));
      timeline.zoom(before / after, fractionAcross(plot, other));
    } else if (pressed.shiftKey) {
      measure(timeline, pressed, event);
    } else {
      scroller.scrollTop += last.clientY - event.clientY;
      timeline.pan((last.clientX - event.clientX) / plot.clientWidth);
    }
  };
  plot.onpointerup = (event) => {
    if (!pointers.has(event.pointerId)) return;
    if (!dragged) {
      const span = spanUnder(timeline, event);
      if (span) timeline.show({ label: span.label.index, span });
      else timeline.select(null);
    } else if (pressed.shiftKey) {
      const [low, high] = measure(timeline, pressed, event);
      timeline.setView(timeline.view.start + low * timeline.length, (high - low) * timeline.length);
    }
    plot.onpointercancel(event);
  };
  plot.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    timeline.ruler.hidden = true;
  };
  plot.onpointerleave = () => (timeline.tooltip.hidden = true);
}

// Dragging the window moves it, dragging elsewhere draws a new one, and a click centres it.
function listenToOverview(timeline) {
  const { strip, layout } = timeline;
  const instantOf = (event) => fractionAcross(strip, event) * layout.end;
  strip.onpointerdown = (pressed) => {
    if (pressed.isTrusted) strip.setPointerCapture(pressed.pointerId);
    const { view, length } = timeline;
    const from = instantOf(pressed);
    const movesWindow = pressed.target === timeline.window && length < layout.end;
    if (!movesWindow) timeline.setView(from - length / 2, length);
    strip.onpointermove = (event) => {
      const to = instantOf(event);
      if (movesWindow) timeline.setView(view.start + to - from, length);
      else if (Math.abs(event.clientX - pressed.clientX) > clickSlack)
        timeline.setView(Math.min(from, to), Math.abs(to - from));
    };
  };
  strip.onpointerup = strip.onpointercancel = () => (strip.onpointermove = null);
}
