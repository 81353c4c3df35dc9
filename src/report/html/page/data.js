// The record, as page_data.cpp packs it, or a forecast.

function unpackReport(text) {
  const { fields, texts, data, forecast } = JSON.parse(text);
  if (forecast) return { forecast, headline: forecast.headline, gpus: [], kernels: [], findings: [] };
  const unpack = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(unpack);
    if ("text" in value) return texts[value.text];
    const [[list, values]] = Object.entries(value);
    return Object.fromEntries(fields[list].map((name, index) => [name, unpack(values[index])]));
  };
  return unpack(data);
}

function unpackColumn(letters) {
  const [base, firstLetter] = [32, "?".charCodeAt(0)];
  const values = [];
  for (let i = 0, value = 0, weight = 1; i < letters.length; ++i) {
    const digit = letters.charCodeAt(i) - firstLetter;
    value += (digit % base) * weight;
    weight *= base;
    if (digit >= base) continue;
    values.push(value);
    [value, weight] = [0, 1];
  }
  return values;
}

const report = unpackReport(document.getElementById("data").textContent);
const emulated = report.origin === "emulated" && report.gpus.length > 0;
const kernelsByName = new Map(report.kernels.map((kernel) => [kernel.name, kernel]));
const findingsByKernel = groupBy(report.findings, (finding) => finding.kernel);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function sum(items, valueOf) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

function largest(items, valueOf) {
  return items.reduce((best, item) => (valueOf(item) > valueOf(best) ? item : best), items[0]);
}

function maximum(items, valueOf) {
  return items.length > 0 ? valueOf(largest(items, valueOf)) : 0;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

// These four take a kernel or a launch group: both keep the first launch apart from the rest.
function launchesOf(timed) {
  return timed.later_seconds.count + 1;
}

function totalSeconds(timed) {
  return timed.first_seconds + timed.later_seconds.mean * timed.later_seconds.count;
}

function meanSeconds(timed) {
  return totalSeconds(timed) / launchesOf(timed);
}

function deviationSeconds({ later_seconds: later }) {
  return later.count < 2 ? NaN : Math.sqrt(later.squares / (later.count - 1));
}

// The emulator times host code, and predicts everything else.
function isPredicted(phase) {
  return emulated && phase !== "host" && phase !== "warpgauge";
}
