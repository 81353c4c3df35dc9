// The pieces that sections are built from. Strings only ever become text nodes.

// make("td.number", {title}, children...). The properties are optional; empty children are dropped.
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    const { style, ...properties } = children.shift();
    Object.assign(element, properties);
    for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function button(text, onclick, selector = "button") {
  return make(selector, { type: "button", onclick }, text);
}

function choice(label, texts, onChoose) {
  const select = make(
    "select",
    texts.map((text) => make("option", text)),
  );
  select.onchange = () => onChoose(select.selectedIndex);
  return make("label.choice", label, select);
}

function originBadge(predicted = emulated) {
  return predicted ? make("span.badge.predicted-badge", "≈ predicted") : make("span.badge", "measured");
}

// `timing` says whether the section shows times, and so needs a badge when they are predictions.
function section(id, title, { note = "", timing = true }, ...children) {
  const heading = make("header", make("h2", title), timing && emulated && originBadge(), note && make("p.note", note));
  return make("section", { id }, heading, children);
}

function percentWidth(fraction) {
  return `${100 * clamp(fraction || 0, 0, 1)}%`;
}

function bar(fraction, phase = "kernels", predicted = isPredicted(phase)) {
  const style = { width: percentWidth(fraction), "--color": `var(--${phase})` };
  return make("span.bar", fraction > 0 && make(predicted ? "span.fill.hatched" : "span.fill", { style }));
}

// Rows of [name, value]; a row with no value is dropped.
function factList(title, rows) {
  const kept = rows.filter((row) => row?.[1] && row[1] !== noValue);
  const items = kept.map(([name, ...value]) => [make("dt", name), make("dd", value)]);
  return kept.length > 0 && make("div.facts", make("h4", title), make("dl", items));
}

// Shows `items` in `container` a page at a time, and returns the button that adds a page.
function paged(container, items, pageSize, render) {
  let shown = 0;
  const showMore = () => {
    const next = items.slice(shown, shown + (shown === 0 ? pageSize : 10 * pageSize));
    container.append(...next.flatMap(render));
    shown += next.length;
    more.hidden = shown === items.length;
    more.textContent = `Show more (${formatCount(items.length - shown)} left)`;
  };
  const more = button("", showMore, "button.more");
  container.replaceChildren();
  showMore();
  return more;
}

// Sections ask each other to show things by name: "kernel", "line", "spans". "theme" announces new colours.
const requests = new EventTarget();

function request(name, detail) {
  requests.dispatchEvent(new CustomEvent(name, { detail }));
}

function onRequest(name, handle) {
  requests.addEventListener(name, (event) => handle(/** @type {CustomEvent} */ (event).detail));
}

function themeValue(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
