// Puts the page together. A section with nothing to show returns nothing, and leaves no trace.

function showReport() {
  document.title = `${report.headline} · warpgauge`;
  followTheme();
  const main = make("main");
  const links = make("nav", { ariaLabel: "Sections" });
  const brand = make("a.brand", { href: "#summary" }, "warpgauge");
  const badge = report.forecast ? originBadge(true) : report.gpus.length > 0 && originBadge();
  document.body.append(make("div.top", make("div", brand, links, badge, themeButton())), main);
  main.append(report.forecast ? forecastSummarySection() : summarySection());
  const sections = report.forecast ? { Ranking: rankingSection, Cards: cardsSection } : recordSections();
  for (const [name, build] of Object.entries(sections)) {
    const element = builtOrExcused(name, build);
    if (!element) continue;
    main.append(element);
    links.append(make("a", { href: `#${element.id}` }, name));
  }
  request("theme");
}

function recordSections() {
  return {
    Findings: findingsSection,
    Time: breakdownSection,
    Timeline: timelineSection,
    Kernels: kernelsSection,
    Source: sourceSection,
    Roofline: rooflineSection,
    Copies: copiesSection,
    Ranges: rangesSection,
    Calls: callsSection,
    Run: factsSection,
  };
}

// One section's failure does not take the rest of the page with it.
function builtOrExcused(name, build) {
  try {
    return build();
  } catch (error) {
    reportError(error);
    return section(name.toLowerCase(), name, { note: `This section could not be drawn: ${error}`, timing: false });
  }
}

function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  request("theme");
}

function followTheme() {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  preference.onchange = () => setTheme(preference.matches);
  setTheme(preference.matches);
}

function themeButton() {
  const toggle = button("", () => setTheme(!document.documentElement.classList.contains("dark")), "button.theme");
  return Object.assign(toggle, { title: "Light or dark", ariaLabel: "Switch between light and dark" });
}
