// Numbers as text, in the terminal report's style. A value that is not a finite number shows as a dash.

const noValue = "–";

function scaled(value, units) {
  if (!Number.isFinite(value)) return noValue;
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; ++unit) value /= 1000;
  const size = Math.abs(value);
  const whole = size >= 99.95 || (unit === 0 && Number.isInteger(value));
  return value.toFixed(whole ? 0 : size >= 9.995 ? 1 : 2) + units[unit];
}

function formatTime(seconds) {
  return scaled(Math.round(seconds * 1e9), [" ns", " µs", " ms", " s"]);
}

function formatBytes(bytes, per = "") {
  return scaled(
    bytes,
    ["B", "kB", "MB", "GB", "TB", "PB"].map((unit) => ` ${unit}${per}`),
  );
}

function formatRate(bytesPerSecond) {
  return formatBytes(bytesPerSecond, "/s");
}

function formatFlopRate(rate, unit = "FLOP/s") {
  return scaled(
    rate,
    ["", "k", "M", "G", "T", "P"].map((prefix) => ` ${prefix}${unit}`),
  );
}

function formatAmount(amount) {
  return scaled(amount, ["", " k", " M", " G", " T", " P"]);
}

function formatPercent(fraction) {
  if (!Number.isFinite(fraction)) return noValue;
  if (fraction > 0 && fraction < 0.001) return "<0.1%";
  return `${(100 * fraction).toFixed(fraction > 0 && fraction < 0.0995 ? 1 : 0)}%`;
}

function formatCount(count) {
  return count.toLocaleString("en-US");
}

function countOf(count, singular, plural = `${singular}s`) {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

// An instant, with the digits that tell it from one `step` away. Both are in nanoseconds.
function formatInstant(instant, step) {
  const power = clamp(Math.floor(Math.log10(Math.max(instant, step)) / 3), 0, 3);
  const decimals = clamp(3 * power - Math.floor(Math.log10(step)), 0, 3 * power);
  const digits = (instant / 1000 ** power).toFixed(decimals).replace(/(?<=\.\d*)(\d{3})(?=\d)/g, "$1\u202f");
  return `${digits} ${["ns", "µs", "ms", "s"][power]}`;
}

function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

function formatLocation({ file, line }) {
  return line === 0 ? file : `${fileName(file)}:${line}`;
}

function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

// Every time, and every figure derived from one, passes through here or through `timed`.
function marked(text, predicted = emulated) {
  return predicted && text !== noValue ? `≈${text === "<0.1%" ? "0%" : text}` : text;
}

function timed(text, predicted = emulated) {
  if (!predicted || text === noValue) return text;
  return make("span.predicted", { title: "Predicted, not measured" }, marked(text, true));
}

function time(seconds, predicted = emulated) {
  return timed(formatTime(seconds), predicted);
}

// A sentence from the record. Its times and rates stay on one line, and are marked where they are predictions.
function sentence(text) {
  const pieces = text.split(/((?<![\w.])\d[\d.]* (?:[nµm]?s|[kMGT]?B\/s)\b)/);
  const figure = (index) => timed(pieces[index], emulated && !/host code \(?$/.test(pieces[index - 1]));
  return pieces.map((piece, index) => (index % 2 === 1 ? make("span.figure", figure(index)) : piece));
}
