// What a test's script uses to work the page as a reader would, through events, and to say what it saw.

const seenErrors = [];
const seenNotes = [];
addEventListener("error", (event) => seenErrors.push(event.error?.stack ?? event.message));
addEventListener("unhandledrejection", (event) => seenErrors.push(event.reason));

function note(name, value) {
  seenNotes.push(`${name}=${[value].flat().join("|").replaceAll("\n", " ")}`);
}

async function drive(script) {
  await script().catch((error) => seenErrors.push(error.stack));
  note("errors", seenErrors);
  const result = document.createElement("xmp"); // its text is written out unescaped
  result.textContent = seenNotes.join("\n");
  document.documentElement.replaceChildren(result);
}

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const click = (selector, text = "") =>
  all(selector)
    .find((element) => element.textContent.includes(text))
    .click();
const press = (selector, key) => one(selector).dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const inView = () => one("#timeline output").textContent;

function enter(selector, value) {
  one(selector).value = value;
  for (const type of ["input", "change"]) one(selector).dispatchEvent(new Event(type));
}

// A point of the timeline: a fraction of the way across, on the first row of a lane.
function spot(across, lane) {
  const { left, width } = one(".plot").getBoundingClientRect();
  return { clientX: left + across * width, clientY: all(".lane-names > div")[lane].getBoundingClientRect().top + 10 };
}

function point(type, where, selector = ".plot") {
  one(selector).dispatchEvent(new PointerEvent(`pointer${type}`, { bubbles: true, ...where }));
}

function drag(from, to, selector = ".plot") {
  point("down", from, selector);
  point("move", to, selector);
  point("up", to, selector);
}

// Returns whether the page would have scrolled.
function wheel(where, deltaY) {
  return one(".plot").dispatchEvent(new WheelEvent("wheel", { cancelable: true, deltaY, ...where }));
}

// "#rrggbbaa" of the timeline's pixel there.
function paintAt({ clientX, clientY }) {
  const { left, top } = one(".plot").getBoundingClientRect();
  const { data } = one(".plot")
    .getContext("2d")
    .getImageData(clientX - left, clientY - top, 1, 1);
  return `#${[...data].map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

// Opens every row and fold, selects a span and hovers over it, so that the page shows all that it can.
function showEverything() {
  for (let closed; (closed = one("[aria-expanded=false], .fold button")); ) closed.click();
  click("#findings button", "Show in timeline");
  point("move", spot(0.5, 2));
}

// The texts with a time or a rate in them that do not bear the mark of a prediction.
function unmarkedFigures() {
  const walker = document.createTreeWalker(one("main"), NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (!parentElement.closest(".predicted, #run")) found.push(...(data.match(/[\d.]+ ([nµm]?s\b|\w+\/s)/g) ?? []));
  }
  return found;
}
