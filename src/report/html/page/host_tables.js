// Copies, NVTX ranges and CUDA calls.

function nameColumn(title, value) {
  return { title, value, cell: (item) => make("span.name", value(item)), text: true };
}

function copiesSection() {
  const { copies } = report;
  if (copies.length === 0) return null;
  const seconds = (group) => group.seconds;
  const bytesColumn = (title, value, minor) => ({ title, value, cell: (group) => formatBytes(value(group)), minor });
  const rate = (group) => group.bytes / group.seconds;
  const columns = [
    { title: "Kind", value: (group) => group.text, text: true },
    barColumn("Time", seconds, maximum(copies, seconds), "copies"),
    countColumn("Copies", (group) => group.count, true),
    bytesColumn("Bytes", (group) => group.bytes, false),
    bytesColumn("Mean size", (group) => group.bytes / group.count, true),
    { title: "Rate", value: rate, cell: (group) => timed(formatRate(rate(group))) },
    locationColumn(copies),
  ];
  return section("copies", "Copies", {}, new Table(copies, columns, { sortBy: "Time" }).element);
}

function rangesSection() {
  const { ranges } = report;
  if (ranges.length === 0) return null;
  const name = (range) => range.name;
  const kernelSeconds = (range) => range.kernel_seconds;
  const columns = [
    nameColumn("Range", name),
    barColumn("Kernels", kernelSeconds, maximum(ranges, kernelSeconds), "kernels"),
    timeColumn("Copies", (range) => range.copy_seconds, true),
    timeColumn("On the host", (range) => range.host_seconds),
    countColumn("Times", (range) => range.count, true),
    countColumn("Launches", (range) => range.launches, true),
  ];
  const table = new Table(ranges, columns, { sortBy: "Kernels", searchText: name });
  const note = "The work issued inside each range, nested ranges included.";
  return section("ranges", "NVTX ranges", { note }, table.element);
}

function callsSection() {
  const { calls } = report;
  if (calls.length === 0) return null;
  const name = (call) => call.name;
  const seconds = (call) => call.seconds;
  const columns = [
    nameColumn("Function", name),
    barColumn("Total", seconds, maximum(calls, seconds), "other_calls"),
    countColumn("Calls", (call) => call.count),
    timeColumn("Mean", (call) => call.seconds / call.count, true),
    locationColumn(calls),
  ];
  const table = new Table(calls, columns, { sortBy: "Total", searchText: name });
  return section("calls", "CUDA calls", { note: "Time on the host, waiting included." }, table.element);
}
