// What the emulator's counts mean, for a launch shape and for a source line.

const pipes = {
  fp32_instructions: "FP32 pipe",
  fp64_instructions: "FP64 pipe",
  integer_instructions: "Integer pipe",
  multiply_instructions: "Multiply pipe",
  special_instructions: "Special pipe",
  convert64_instructions: "Conversion pipe",
  tensor_instructions: "Tensor pipe",
  memory_instructions: "Memory pipe",
};

function dramBytes(counts) {
  return counts.dram_read_bytes + counts.dram_write_bytes;
}

function flopsOf(counts) {
  return counts.fp16_flops + counts.fp32_flops + counts.fp64_flops + counts.tensor_flops;
}

function activeLanes(counts) {
  return counts.thread_instructions / counts.warp_instructions;
}

function countFacts(group) {
  const { counts } = group;
  const seconds = meanSeconds(group);
  const amount = (value, unit = "") => value > 0 && formatAmount(value) + unit;
  const bytes = (value) => value > 0 && formatBytes(value);
  const each = (value, requests, unit) => make("small", `${formatAmount(value / requests)} ${unit}`);
  const accesses = (name, requests, value, unit) => [
    name,
    amount(requests, " requests"),
    each(value, requests, `${unit} each`),
  ];
  const sectors = (name, requests, taken, least) => [
    ...accesses(name, requests, taken, "sectors"),
    least > 0 && least < taken && each(least, requests, "would do"),
  ];
  const flops = (name, value) => [name, amount(value), make("small", timed(formatFlopRate(value / seconds)))];
  return [
    factList("Memory", [
      sectors("Global loads", counts.load_requests, counts.load_sectors, counts.needed_load_sectors),
      sectors("Global stores", counts.store_requests, counts.store_sectors, counts.needed_store_sectors),
      accesses("Shared accesses", counts.shared_requests, counts.bank_conflicts, "conflicts"),
      accesses("Atomics", counts.atomic_requests, counts.atomic_collisions, "collisions"),
      ["Local traffic", bytes(counts.local_bytes)],
      ["DRAM reads", bytes(counts.dram_read_bytes)],
      ["DRAM writes", bytes(counts.dram_write_bytes)],
      ["DRAM rate", dramBytes(counts) > 0 && timed(formatRate(dramBytes(counts) / seconds))],
    ]),
    factList("Instructions", [
      ["Warp instructions", amount(counts.warp_instructions)],
      ["Active lanes", amount(activeLanes(counts), " of 32")],
      flops("FP16 FLOPs", counts.fp16_flops),
      flops("FP32 FLOPs", counts.fp32_flops),
      flops("FP64 FLOPs", counts.fp64_flops),
      flops("Tensor FLOPs", counts.tensor_flops),
      ...pipeRows(counts),
    ]),
  ];
}

function pipeRows(counts) {
  const shares = Object.entries(pipes).map(([field, name]) => ({
    name,
    share: counts[field] / counts.warp_instructions,
  }));
  const rest = { name: "Branches, other", share: 1 - sum(shares, ({ share }) => share) };
  return [...shares.sort((a, b) => b.share - a.share), rest]
    .filter(({ share }) => share > 1e-4)
    .map(({ name, share }) => [name, make("span.with-bar", bar(share, "kernels", false), formatPercent(share))]);
}

// The columns of the annotated source. `amount` adds up over lines and gives the heat; `per` makes it a ratio.
const lineMetrics = [
  { title: "Warp instructions", amount: (counts) => counts.warp_instructions },
  { title: "Active lanes", amount: (counts) => counts.thread_instructions, per: (counts) => counts.warp_instructions },
  { title: "FLOPs", amount: flopsOf },
  { title: "Global sectors", amount: (counts) => counts.load_sectors + counts.store_sectors },
  { title: "Sectors per load", amount: (counts) => counts.load_sectors, per: (counts) => counts.load_requests },
  { title: "Sectors per store", amount: (counts) => counts.store_sectors, per: (counts) => counts.store_requests },
  { title: "Bank conflicts", amount: (counts) => counts.bank_conflicts },
  { title: "Atomic collisions", amount: (counts) => counts.atomic_collisions },
  { title: "Local bytes", amount: (counts) => counts.local_bytes },
];
