// Everything known about the launches of one shape.

const occupancyLimits = {
  warps: "the warps a multiprocessor holds",
  blocks: "the blocks a multiprocessor holds",
  registers: "registers",
  shared_memory: "shared memory",
};

// Without a GPU, a cuBLAS call is recorded as its FLOPs and bytes: no code was launched, so it has no real shape.
function isLibraryCall(group) {
  return emulated && group.counts?.warp_instructions === 0;
}

function shapeDetails(group) {
  const origin = group.counts
    ? `Means per launch, ${group.sampling ? `scaled up: ${group.sampling}` : "counted on every block"}. ${countsCaveat}`
    : group.why_no_profile && `No counts: ${group.why_no_profile}.`;
  return make(
    "div.shape",
    make(
      "div.fact-grid",
      timeFacts(group),
      !isLibraryCall(group) && launchFacts(group),
      group.counts && countFacts(group),
    ),
    origin && make("p.note", isLibraryCall(group) ? "Means per call, worked out from its arguments." : origin),
  );
}

function timeFacts(group) {
  const later = group.later_seconds;
  const starved = group.starved_launches;
  return factList(emulated ? "Time, predicted" : "Time, measured", [
    ["Launches", formatCount(launchesOf(group))],
    ["From graphs", group.graph_launches > 0 && formatCount(group.graph_launches)],
    ["First launch", time(group.first_seconds)],
    later.count === 1 && ["Second launch", time(later.mean)],
    later.count > 1 && ["The rest", time(later.mean), " ± ", time(deviationSeconds(group))],
    later.count > 1 && ["Their range", time(later.min), " to ", time(later.max)],
    starved > 0 && ["Launched late", `${countOf(starved, "time")}, idling `, time(group.starved_seconds)],
  ]);
}

function launchFacts({ resources, occupancy, ...group }) {
  const dynamic = group.dynamic_shared_bytes;
  return factList(group.mixed_shapes ? "Launch (one of many shapes)" : "Launch", [
    ["Grid", group.grid],
    ["Block", group.block],
    ["Registers", `${resources.registers} a thread`],
    ["Shared memory", formatBytes(resources.static_shared_bytes), dynamic > 0 && ` + ${formatBytes(dynamic)} dynamic`],
    ["Local memory", `${formatBytes(resources.local_bytes)} a thread`],
    ["Occupancy", `${formatPercent(occupancy.fraction)}, ${countOf(occupancy.blocks_per_sm, "block")} per SM`],
    ["Limited by", occupancy.fraction < 1 && occupancyLimits[occupancy.limit]],
    ["Waves", formatAmount(occupancy.waves)],
  ]);
}
