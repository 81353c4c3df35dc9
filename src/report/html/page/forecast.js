// The page of `warpgauge predict`: its verdict, and the table of cards.

function isPredictedCard(card) {
  return card.times !== "measured";
}

function canRun(card) {
  return card.data_fits && card.launches_legal;
}

function cardLabel(card) {
  return card.checked ? card.name : `${card.name} *`;
}

function formatSpeedup(speedup) {
  return `${speedup >= 99.95 ? speedup.toFixed(0) : speedup.toPrecision(speedup < 0.995 ? 2 : 3)}×`;
}

function formatPrice({ usd, kind }) {
  return kind === "hourly" ? `$${usd} an hour` : `$${formatCount(usd)}${kind === "launch" ? " at launch" : ""}`;
}

function formatRange(estimate) {
  return `${formatTime(estimate.low_seconds)} to ${formatTime(estimate.high_seconds)}`;
}

function forecastSummarySection() {
  const { headline, verdict, notes, baseline } = report.forecast;
  const basis =
    `Speed-ups are over the record's ${formatTime(baseline.kernel_seconds)} in kernels, ` +
    `${baseline.origin === "measured" ? "measured" : "predicted"}. It needs ${formatBytes(baseline.needed_bytes)}.`;
  const items = [basis, ...notes].map((text) => make("li", text));
  const parts = [make("h1", headline), make("p.verdict", verdict), make("ul.caveats", items)];
  return make("section", { id: "summary" }, parts);
}

// The columns of a card's kernels, together or one by one.
function forecastColumns(cardOf, kernelOf) {
  const figure = (item, text) => (cardOf(item).ranked ? timed(text, isPredictedCard(cardOf(item))) : noValue);
  const column = (title, value, text, minor = false) => ({
    title,
    value: (item) => (cardOf(item).ranked ? value(item) : NaN),
    cell: (item) => figure(item, text(item)),
    minor,
  });
  const estimate = (title, of) => {
    const [likely, high] = [(item) => of(item).seconds, (item) => of(item).high_seconds];
    const range = (item) => (isPredictedCard(cardOf(item)) ? formatRange(of(item)) : "measured");
    return [column(title, likely, (item) => formatTime(likely(item))), column("Range", high, range, true)];
  };
  const speedup = (item) => kernelOf(item).speedup;
  const limiter = (item) => (cardOf(item).ranked && kernelOf(item).limiter) || noValue;
  const shared = [
    ...estimate("Kernel time", (item) => kernelOf(item).time),
    column("Speed-up", speedup, (item) => formatSpeedup(speedup(item))),
    { title: "Limiter", value: limiter, text: true, minor: true },
  ];
  return { column, estimate, shared };
}

function cardDetails(card) {
  const obstacles = card.obstacles.map(({ kernel, text }) => make("li", kernel && [make("code", kernel), ": "], text));
  const [compute, bandwidth] = [card.compute_ratio, card.bandwidth_ratio].map(formatSpeedup);
  const busy = (kernel) =>
    kernel.basis === "ratios"
      ? `by ratios: ${compute} the FP32 rate, ${bandwidth} the bandwidth`
      : kernel.shares.map((share) => `${share.resource} ≈${formatPercent(share.fraction)}`).join(", ");
  const columns = [
    { title: "Kernel", value: (kernel) => kernel.name, cell: (kernel) => make("code", kernel.name), text: true },
    ...forecastColumns(() => card, (kernel) => kernel).shared,
    { title: "Busy", value: busy, text: true, minor: true },
  ];
  const kernels = card.ranked && new Table(card.kernels, columns).element;
  return [obstacles.length > 0 && make("ul.caveats", obstacles), kernels];
}

function cardTags(card) {
  const words = { launch: "launch fails", double_precision: "no FP64", tensor_cores: "no tensor cores" };
  const kinds = [...new Set(card.obstacles.map((obstacle) => obstacle.kind))];
  if (kinds.length === 0) return make("span.tag.good", "yes");
  return kinds.map((kind) => make(canRun(card) ? "span.tag" : "span.tag.fault", words[kind] ?? kind));
}

function cardsSection() {
  const { cards } = report.forecast;
  const { column, estimate, shared } = forecastColumns((card) => card, (card) => card.all_kernels);
  const price = (card) => (card.price ? formatPrice(card.price) : noValue);
  const work = (card) => card.work_per_dollar ?? NaN;
  const columns = [
    { title: "Card", value: cardLabel, cell: (card) => make("span.figure", cardLabel(card)), text: true },
    { title: "Runs it", value: (card) => card.obstacles.length, cell: cardTags, text: true },
    ...shared,
    ...estimate("Program", (card) => card.program),
    { title: "Price", value: (card) => card.price?.usd, cell: price, minor: true },
    column("Work per dollar", work, (card) => formatAmount(work(card)), true),
  ];
  const searchText = (card) => `${card.id} ${card.name}`;
  const table = new Table(cards, columns, { searchText, details: cardDetails, open: cards.slice(0, 1) });
  return section("cards", "Cards", { note: "Open a card for its kernels and obstacles." }, table.element);
}
