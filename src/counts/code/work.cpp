#include "counts/code/work.hpp"

namespace warpgauge::counts {
namespace {

constexpr std::array parts = {&Work::issue,    &Work::fp32,    &Work::fp64,      &Work::integer,
                              &Work::multiply, &Work::special, &Work::convert64, &Work::tensor,
                              &Work::memory,   &Work::movable, &Work::steps};

}  // namespace

Work Work::operator+(const Work& other) const {
  Work sum = *this;
  for (const auto part : parts) sum.*part += other.*part;
  return sum;
}

Work Work::operator*(float factor) const {
  Work product = *this;
  for (const auto part : parts) product.*part *= factor;
  return product;
}

void Work::add_to(Counts& counts, const emulator::Executions& executions) const {
  const auto warps = static_cast<double>(executions.warps);
  counts.warp_instructions += issue * warps;
  counts.thread_instructions += issue * static_cast<double>(executions.lanes);
  counts.fp32_instructions += fp32 * warps;
  counts.fp64_instructions += fp64 * warps;
  counts.integer_instructions += integer * warps;
  counts.multiply_instructions += multiply * warps;
  counts.special_instructions += special * warps;
  counts.convert64_instructions += convert64 * warps;
  counts.tensor_instructions += tensor * warps;
  counts.memory_instructions += memory * warps;
  counts.movable_instructions += movable * warps;
}

void Flops::add_to(Counts& counts, const emulator::Executions& executions) const {
  const auto lanes = static_cast<double>(executions.lanes);
  counts.fp16_flops += fp16 * lanes;
  counts.fp32_flops += fp32 * lanes;
  counts.fp64_flops += fp64 * lanes;
  counts.tensor_flops += tensor * lanes;
}

}  // namespace warpgauge::counts
