// What the emulator's counts mean, for a launch shape and for a source line.

const countsCaveat =
  "Counts come from the emulator: instructions are estimated from PTX, and DRAM bytes are the distinct ones a launch touches.";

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

// The columns of the annotated source. `amount` adds up over lines and gives the heat, and `per` makes it a ratio.
// `wasteful` says that the line costs at least twice what it needs to.
const lineMetrics = [
  { title: "Warp instructions", amount: (counts) => counts.warp_instructions },
  {
    title: "Active lanes",
    amount: (counts) => counts.thread_instructions,
    per: (counts) => counts.warp_instructions,
    wasteful: (counts) => activeLanes(counts) <= 16,
  },
  { title: "FLOPs", amount: flopsOf },
  { title: "Global sectors", amount: (counts) => counts.load_sectors + counts.store_sectors },
  ...["load", "store"].map((access) => ({
    title: `Sectors per ${access}`,
    amount: (counts) => counts[`${access}_sectors`],
    per: (counts) => counts[`${access}_requests`],
    wasteful: (counts) => counts[`${access}_sectors`] >= 2 * (counts[`needed_${access}_sectors`] || Infinity),
  })),
  {
    title: "Bank conflicts",
    amount: (counts) => counts.bank_conflicts,
    wasteful: (counts) => counts.bank_conflicts >= counts.shared_requests,
  },
  {
    title: "Atomic collisions",
    amount: (counts) => counts.atomic_collisions,
    wasteful: (counts) => counts.atomic_collisions >= counts.atomic_requests,
  },
  { title: "Local bytes", amount: (counts) => counts.local_bytes },
];
