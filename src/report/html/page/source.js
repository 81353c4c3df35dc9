// The source, with each line's counts and heat, and the findings at their lines.

const foldContext = 3;
const shortestFold = 6;

function sourceSection() {
  if (report.sources.length === 0 && report.annotations.length === 0) return null;
  const view = new SourceView();
  onRequest("line", (target) => view.reveal(target));
  const omitted = report.omitted_lines;
  const note = [
    report.annotations.length > 0 &&
      "Instructions are estimated from PTX. Bold figures are at least twice as costly as the ideal. ",
    omitted > 0 && `The counts of ${countOf(omitted, "colder line")} are only in the JSON record.`,
  ]
    .filter(Boolean)
    .join("");
  return section("source", "Source", { note, timing: false }, view.controls, view.files);
}

class SourceView {
  constructor() {
    this.annotated = report.annotations.map(({ kernel, lines }) => ({ kernel: report.kernels[kernel], lines }));
    this.kernel = null; // all of them
    this.target = null; // the location that a link led to
    const lines = this.annotated.flatMap((entry) => entry.lines);
    this.heats = lineMetrics.filter((metric) => !metric.per && lines.some((line) => metric.amount(line.counts) > 0));
    this.heat = this.heats[0];
    const names = this.annotated.map(({ kernel }) => `${kernel.short_name}, per launch`);
    this.kernelChoice = choice("Counts of", ["all counted kernels, in total", ...names], (index) => {
      this.kernel = this.annotated[index - 1]?.kernel;
      this.render();
    });
    const heatChoice = choice(
      "Heat by",
      this.heats.map((metric) => metric.title),
      (index) => {
        this.heat = this.heats[index];
        this.render();
      },
    );
    this.controls = this.heat && make("div.actions", this.kernelChoice, heatChoice);
    this.files = make("div.source-files");
    this.render();
  }

  // Shows a kernel's counts, or a line among all kernels' counts.
  reveal({ kernel = null, file = "", line = 0 }) {
    this.kernel = kernel;
    this.target = { file, line };
    this.kernelChoice.lastChild.selectedIndex = 1 + this.annotated.findIndex((entry) => entry.kernel === kernel);
    this.render();
    const row = this.files.querySelector(".target");
    (row ?? this.files.parentNode).scrollIntoView({ block: row ? "center" : "start" });
  }

  // {file, line, counts} for each line that the chosen kernels ran.
  countedLines() {
    const merged = new Map();
    for (const { kernel, lines } of this.annotated) {
      if (this.kernel && kernel !== this.kernel) continue;
      const weight = this.kernel ? 1 : sum(kernel.groups, (group) => (group.counts ? launchesOf(group) : 0));
      for (const { location, counts } of lines) {
        const key = `${location.line} ${location.file}`;
        if (!merged.has(key)) merged.set(key, { ...location, counts: {} });
        const total = merged.get(key).counts;
        for (const [name, value] of Object.entries(counts)) total[name] = (total[name] ?? 0) + weight * value;
      }
    }
    return [...merged.values()];
  }

  render() {
    const counted = this.countedLines();
    const heatOf = (line) => this.heat?.amount(line.counts) ?? 0;
    const scale = {
      metrics: lineMetrics.filter((metric) => counted.some((line) => metric.amount(line.counts) > 0)),
      heatOf,
      hottest: maximum(counted, heatOf),
      total: sum(counted, heatOf),
    };
    const byFile = groupBy(counted, (line) => line.file);
    for (const { file } of this.kernel ? [] : report.sources) byFile.set(file, byFile.get(file) ?? []);
    const rank = ([file, lines]) => (file === this.target?.file ? Infinity : sum(lines, heatOf));
    const unquotedLast = (a, b) => Math.sign(quotedLines(b[0]).size) - Math.sign(quotedLines(a[0]).size);
    const files = [...byFile].sort((a, b) => unquotedLast(a, b) || rank(b) - rank(a));
    const list = make("div");
    fill(
      this.files,
      list,
      paged(list, files, 4, ([file, lines]) => this.listing(file, lines, scale)),
    );
  }

  listing(file, counted, scale) {
    const texts = quotedLines(file);
    const byLine = new Map(counted.map((entry) => [entry.line, entry]));
    const findings = groupBy(
      (this.kernel ? findingsOf(this.kernel) : report.findings).filter((finding) => finding.source.file === file),
      (finding) => finding.source.line,
    );
    const target = this.target?.file === file ? this.target.line : 0;
    const metrics = counted.length > 0 ? scale.metrics : [];
    const numbers = [...new Set([...texts.keys(), ...byLine.keys()])].sort((a, b) => a - b);
    const row = (line) => {
      const tags = [...groupBy(findings.get(line) ?? [], (finding) => finding.id).values()];
      const code = texts.has(line) ? colouredCode(texts.get(line)) : make("span.note", "not quoted in the record");
      const cells = [
        make("td.line-number", `${line}`),
        make(
          "td.code",
          code,
          tags.map(([first]) => findingTag(first)),
        ),
      ];
      const element = make(line === target ? "tr.target" : "tr", cells);
      if (metrics.length > 0) addLineCounts(element, byLine.get(line), scale);
      return element;
    };
    const marks = [...byLine.keys(), ...findings.keys(), target].filter(Boolean);
    const headings = ["Line", "Source", "Heat", ...metrics.map((metric) => metric.title)].map((text) =>
      make("th", text),
    );
    const table = make(
      "table.listing",
      metrics.length > 0 && make("thead", make("tr", headings)),
      make("tbody", foldedRows(numbers, marks, row, metrics.length > 0 ? headings.length : 2)),
    );
    return make("div.card.source-file", make("h3.name", file), make("div.scrolls", table));
  }
}

function addLineCounts(row, line, { metrics, heatOf, hottest, total }) {
  const heat = line ? heatOf(line) : 0;
  const share = heat > 0 && make("span.with-bar", formatPercent(heat / total), bar(heat / hottest, "heat", false));
  if (heat > 0) row.style.setProperty("--warmth", heat / hottest);
  row.append(make("td.number.heat", share));
  for (const { amount, per, wasteful } of metrics) {
    const value = line ? amount(line.counts) : 0;
    const selector = value > 0 && wasteful?.(line.counts) ? "td.number.wasteful" : "td.number";
    row.append(make(selector, value > 0 && formatAmount(per ? value / per(line.counts) : value)));
  }
}

// The rows of `numbers`, with each long stretch far from any of `marks` behind a button.
function foldedRows(numbers, marks, row, colSpan) {
  const near = new Set();
  for (const mark of marks) for (let step = -foldContext; step <= foldContext; ++step) near.add(mark + step);
  const stretches = [];
  numbers.forEach((line, index) => {
    const joins = numbers[index - 1] === line - 1 && near.has(line) === near.has(line - 1);
    if (!joins) stretches.push([]);
    stretches.at(-1).push(line);
  });
  return stretches.map((lines, index) => {
    const gap = index > 0 && stretches[index - 1].at(-1) < lines[0] - 1 && make("tr.gap", make("td", { colSpan }));
    if (near.has(lines[0]) || lines.length < shortestFold) return [gap, lines.map(row)];
    const unfold = button(`Show lines ${lines[0]} to ${lines.at(-1)}`, () => fold.replaceWith(...lines.map(row)));
    const fold = make("tr.fold", make("td", { colSpan }, unfold));
    return [gap, fold];
  });
}
