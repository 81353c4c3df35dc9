// The kernel table. A row opens to the kernel's launch shapes.

function kernelsSection() {
  const { kernels } = report;
  if (kernels.length === 0) return null;
  const whole = sum(kernels, totalSeconds);
  const share = (kernel) => totalSeconds(kernel) / whole;
  const registers = (kernel) => kernel.registers || NaN;
  const limit = (kernel) => kernel.limit?.fraction;
  const columns = [
    { title: "Kernel", value: (kernel) => kernel.short_name, cell: kernelNameCell, text: true },
    barColumn("Total", totalSeconds, maximum(kernels, totalSeconds), "kernels"),
    { title: "Share", value: share, cell: (kernel) => timed(formatPercent(share(kernel))), minor: true },
    countColumn("Launches", (kernel) => kernel.launches, true),
    timeColumn("Mean", (kernel) => kernel.seconds),
    kernels.some(deviationSeconds) && timeColumn("Deviation", deviationSeconds, true),
    { title: "Registers", value: registers, cell: (kernel) => formatAmount(registers(kernel)), minor: true },
    occupancyColumn((kernel) => (isLibraryCall(kernel.groups[0]) ? NaN : kernel.occupancy)),
    kernels.some(limit) && { title: "Nearest limit", value: limit, cell: limitCell, minor: true },
  ];
  const table = new Table(kernels, columns, {
    sortBy: "Total",
    searchText: (kernel) => [kernel.name, ...findingsOf(kernel).map((finding) => finding.id)].join(" "),
    details: kernelDetails,
    open: kernels.length === 1 ? kernels : [],
    onOpen: (kernel) => request("spans", { kernel: kernel.name }),
  });
  onRequest("kernel", (kernel) => table.reveal(kernel));
  const note = `${countOf(kernels.length, "kernel")}. Open a row for its launch shapes and counts.`;
  return section("kernels", "Kernels", { note }, table.element);
}

function findingsOf(kernel) {
  return findingsByKernel.get(kernel.name) ?? [];
}

function occupancyColumn(value) {
  return { title: "Occupancy", value, cell: (item) => formatPercent(value(item)), minor: true };
}

function kernelNameCell(kernel) {
  const tags = [...groupBy(findingsOf(kernel), (finding) => finding.id).values()].map(([first]) => findingTag(first));
  return [
    make("span.name", { title: kernel.name }, kernel.short_name),
    tags,
    kernel.limit?.reached && make("span.tag.good", "at the limit"),
    kernel.library && make("span.tag.plain", "library"),
  ];
}

function limitCell({ limit }) {
  if (!limit) return noValue;
  const figure = make(
    "span.with-bar",
    timed(formatPercent(limit.fraction)),
    bar(limit.fraction, limit.reached ? "allocation" : "host", emulated),
  );
  return [figure, make("small", `of ${limit.resource}`)];
}

function kernelDetails(kernel) {
  const origin = kernel.limit && emulated && make("span.predicted", "Predicted: ");
  const annotated = report.annotations.some((entry) => report.kernels[entry.kernel] === kernel);
  return make(
    "div.kernel-details",
    kernel.name !== kernel.short_name && make("p.name.full-name", kernel.name),
    kernel.verdict && make("p.kernel-verdict", origin, `${origin ? kernel.verdict : capitalized(kernel.verdict)}.`),
    make(
      "div.actions",
      timelineButton({ kernel: kernel.name }),
      annotated && button("Annotated source", () => request("line", { kernel })),
      kernel.launched_at.file && make("span.note", "launched at ", locationLink(kernel.launched_at)),
    ),
    kernel.groups.length === 1 ? shapeDetails(kernel.groups[0]) : shapeTable(kernel.groups),
    launchChart(kernel),
  );
}

function shapeTable(groups) {
  const shape = (group) => (group.mixed_shapes ? "other shapes" : `<<<${group.grid}, ${group.block}>>>`);
  const waves = (group) => group.occupancy.waves;
  const columns = [
    nameColumn("Shape", shape),
    report.gpus.length > 1 && countColumn("GPU", (group) => group.gpu),
    barColumn("Total", totalSeconds, maximum(groups, totalSeconds), "kernels"),
    countColumn("Launches", launchesOf, true),
    timeColumn("Mean", meanSeconds, true),
    timeColumn("Deviation", deviationSeconds, true),
    occupancyColumn((group) => group.occupancy.fraction),
    { title: "Waves", value: waves, cell: (group) => formatAmount(waves(group)), minor: true },
  ];
  return new Table(groups, columns, { sortBy: "Total", details: shapeDetails, open: [groups[0]] }).element;
}
