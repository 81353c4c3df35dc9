// What was run, on what, and with what.

function factsSection() {
  const { program, software, emulation } = report;
  const code = (text) => text && make("code", text);
  const lists = [
    factList("Program", [
      ["Command", code(report.command)],
      ["nvcc flags", code(report.flags)],
      ["Exit status", program.signal ? `${program.exit_code} (signal ${program.signal})` : `${program.exit_code}`],
      ["Processes", program.processes > 1 && formatCount(program.processes)],
      ["Recorded", report.created],
      ["Emulating took", emulation && `${formatTime(emulation.wall_seconds)}, measured`],
    ]),
    report.gpus.map(gpuFacts),
    factList("Software", [
      ["Driver", software.driver],
      ["Driver's CUDA", software.driver_cuda],
      ["Toolkit", software.toolkit],
      ["CUPTI", software.cupti],
      ["warpgauge", software.warpgauge],
    ]),
  ];
  return section("run", "The run", { timing: false }, make("div.card.padded.fact-grid", lists));
}

function gpuFacts(gpu, index) {
  const capability = gpu.architecture.compute_capability;
  const known = (value, format) => value > 0 && format(value);
  return factList(`${emulated ? "Emulated GPU" : "GPU"}${report.gpus.length > 1 ? ` ${index}` : ""}`, [
    ["Card", gpu.name],
    ["Compute capability", known(capability, (value) => (value / 10).toFixed(1))],
    ["Multiprocessors", known(gpu.multiprocessors, formatCount)],
    ["Clock", known(gpu.clock_hz, (hertz) => formatFlopRate(hertz, "Hz"))],
    ["Memory", known(gpu.memory_bytes, formatBytes)],
    ["L2 cache", known(gpu.l2_bytes, formatBytes)],
    ["Peak bandwidth", known(gpu.bandwidth, formatRate)],
    ["Peak FP32", known(gpu.fp32_flops, formatFlopRate)],
    ["Peak FP64", known(gpu.fp64_flops, formatFlopRate)],
  ]);
}
