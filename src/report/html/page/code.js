// Quoted source lines, lightly coloured.

const quoteContext = 2;
const keywords =
  "auto|bool|break|case|char|class|const|constexpr|continue|def|do|double|else|extern|float|for|if|import|inline|" +
  "int|long|namespace|return|short|static|struct|switch|template|typename|unsigned|using|void|while|__[a-z]+__";
const tokenKinds = ["comment", "literal", "keyword"];
const tokenPattern = new RegExp(
  String.raw`(//.*|/\*.*?(?:\*/|$))|("(?:\\.|[^"\\])*"?|\b\d[\w.]*)|(^\s*#\w+|\b(?:${keywords})\b)`,
  "g",
);

// file → line number → text
const quotedFiles = new Map();

function quotedLines(file) {
  if (!quotedFiles.has(file)) {
    const excerpts = report.sources.filter((excerpt) => excerpt.file === file);
    const numbered = excerpts.flatMap(({ first_line, lines }) =>
      lines.map((text, index) => [first_line + index, text]),
    );
    quotedFiles.set(file, new Map(numbered));
  }
  return quotedFiles.get(file);
}

function colouredCode(text) {
  const pieces = [];
  let done = 0;
  for (const match of text.matchAll(tokenPattern)) {
    const kind = tokenKinds[match.slice(1).findIndex(Boolean)];
    pieces.push(text.slice(done, match.index), make(`span.${kind}`, match[0]));
    done = match.index + match[0].length;
  }
  return make("code", pieces, text.slice(done));
}

function locationLink(location) {
  const text = formatLocation(location);
  if (!quotedLines(location.file).has(location.line)) return text && make("span.name", { title: location.file }, text);
  return Object.assign(
    button(text, () => request("line", location), "button.link.name"),
    { title: location.file },
  );
}

// The lines around a location, or nothing if the record does not quote it.
function sourceQuote(location) {
  const lines = quotedLines(location.file);
  if (!lines.has(location.line)) return null;
  const isBlank = (line) => line !== location.line && !lines.get(line)?.trim();
  let [first, last] = [location.line - quoteContext, location.line + quoteContext];
  while (isBlank(first)) ++first;
  while (isBlank(last)) --last;
  const rows = [];
  for (let line = first; line <= last; ++line) {
    if (!lines.has(line)) continue;
    const cells = [make("td.line-number", `${line}`), make("td.code", colouredCode(lines.get(line)))];
    rows.push(make(line === location.line ? "tr.blamed" : "tr", cells));
  }
  return make("figure.quote", make("figcaption", locationLink(location)), make("table.listing", make("tbody", rows)));
}
