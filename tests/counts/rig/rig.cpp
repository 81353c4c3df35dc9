#include "counts/rig/rig.hpp"

#include "base/text.hpp"

namespace warpgauge::test {

CountedLaunch Trial::run() const {
  emulator::Machine machine;
  machine.load({read_file(build_path("tests/counts/kernels.ptx"))});
  const std::size_t threads = shape.grid.volume() * shape.block.volume();
  const std::size_t bytes = sizeof(float) * (floats != 0 ? floats : 8 * threads + 32768);
  const std::array<std::uint64_t, 3> arguments = {machine.allocate(bytes), machine.allocate(bytes),
                                                  static_cast<std::uint64_t>(n)};
  if (arguments[1] == 0) throw Error("the test machine has no room for {} bytes", bytes);
  const KernelCounter counter(machine.program().kernel(kernel));
  return counter.launch(shape, std::as_bytes(std::span(arguments)), machine, machine, {}, budget);
}

std::string text_at(const Location& location) {
  if (!location.file.ends_with("kernels.cu")) return "";
  const std::string source = read_file(source_path("tests/counts/kernels.cu"));
  return std::string(split(source, '\n').at(location.line - 1));
}

}  // namespace warpgauge::test
