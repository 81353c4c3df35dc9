#include <algorithm>

#include "model/kernel_time.hpp"
#include "model/machine.hpp"

namespace warpgauge {
namespace {

constexpr double share_of_peak = 0.75;  // that a large matrix product reaches
constexpr double filling_trips = 6;     // to memory, before its pipeline is full and after it has drained

std::pair<Resource, double> peak_of(const Gpu& gpu, const Machine& machine, Precision precision) {
  const double tensor = machine.tensor_flops * machine.multiprocessors / machine.cycle;
  const int capability = gpu.architecture.compute_capability;
  if (precision == Precision::fp16 && tensor > 0) return {Resource::tensor, tensor};
  if (precision == Precision::tf32 && capability >= 80) return {Resource::tensor, tensor / 2};
  if (precision != Precision::fp64 || gpu.fp64_lanes == 0) return {Resource::fp32, gpu.fp32_flops()};
  if (capability == 80 || capability == 90) return {Resource::tensor, 2 * gpu.fp64_flops()};
  return {Resource::fp64, gpu.fp64_flops()};
}

}  // namespace

Prediction predict_library_call(const Gpu& gpu, double flops, Precision precision, double bytes) {
  const Machine machine = machine_of(gpu);
  const auto [pipe, peak] = peak_of(gpu, machine, precision);
  const Resource memory = bytes < machine.l2_stream_bytes ? Resource::l2 : Resource::dram;
  Prediction prediction;
  prediction[pipe] = flops / peak;
  prediction[memory] = bytes * (memory == Resource::l2 ? machine.l2_read_sector / sector_bytes : 1 / machine.dram_rate);
  prediction[Resource::launch] = machine.launch + filling_trips * machine.dram_wait;
  prediction.seconds = prediction[Resource::launch] + std::max(prediction[pipe] / share_of_peak, prediction[memory]);
  return prediction;
}

Prediction predict_library_call(const Gpu& gpu, const Counts& counts) {
  const auto [flops, precision] = std::max({std::pair{counts.fp16_flops, Precision::fp16},
                                            {counts.tensor_flops, Precision::tf32},
                                            {counts.fp32_flops, Precision::fp32},
                                            {counts.fp64_flops, Precision::fp64}});
  return predict_library_call(gpu, flops, precision, counts.dram_read_bytes + counts.dram_write_bytes);
}

}  // namespace warpgauge
