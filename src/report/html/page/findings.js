// Findings, faults first, each beside its source lines.

const findingsPerPage = 8;

// Where the timeline shows the cause of a finding that names no kernel.
const phaseOfFinding = new Map([
  ["startup", "startup"],
  ["jit-compile", "jit"],
  ["transfer-bound", "copies"],
  ["pageable-copy", "copies"],
  ["no-overlap", "copies"],
  ["allocation-in-loop", "allocation"],
  ["needless-sync", "waiting"],
  ["host-bound", "kernels"],
]);

function findingsSection() {
  if (report.findings.length === 0) return null;
  const findings = [...report.findings].sort((a, b) => b.fault - a.fault);
  const list = make("div.finding-list");
  const more = paged(list, findings, findingsPerPage, findingCard);
  const note = "Faults first, then by the time that a fix would save. Savings are always predictions.";
  return section("findings", "Findings", { note }, list, more);
}

function findingTag(finding) {
  return make(finding.fault ? "span.tag.fault" : "span.tag", finding.id);
}

function findingCard(finding) {
  const kernel = kernelsByName.get(finding.kernel);
  const subject = make("b.name", { title: finding.kernel }, kernel?.short_name ?? (finding.kernel || "whole program"));
  const saves =
    finding.saves_seconds > 0 && make("span.saves", "saves ", time(finding.saves_seconds, true), ", predicted");
  const heading = make("h3", finding.fault && make("span.fault-mark", "Fault"), findingTag(finding), subject, saves);
  const spans = finding.kernel ? { kernel: finding.kernel } : { phase: phaseOfFinding.get(finding.id) };
  const quoted = sourceQuote(finding.source);
  const actions = make(
    "div.actions",
    timelineButton(spans),
    kernel && button("Kernel details", () => request("kernel", kernel)),
    !quoted && locationLink(finding.source),
  );
  const fix = finding.fix && make("p.fix", make("b", "Fix "), sentence(finding.fix));
  const text = make("div.finding-text", make("p", sentence(finding.evidence)), fix, actions);
  const card = make("article.finding.card", heading, make("div.finding-body", text, quoted));
  card.classList.toggle("fault", finding.fault);
  heading.onclick = () => request("spans", spans);
  return card;
}
