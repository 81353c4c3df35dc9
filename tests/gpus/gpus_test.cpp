#include <cuda_occupancy.h>

#include "gpus/catalogue.hpp"
#include "gpus/occupancy.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

TEST(Catalogue, NamesMatchLoosely) {
  for (const char* name : {"rtx-4090", "RTX 4090", "4090", "NVIDIA GeForce RTX4090"})
    EXPECT_EQ(find_gpu(name).id, "rtx-4090");
  EXPECT_EQ(find_gpu("h100").id, "h100-sxm");
  EXPECT_EQ(find_gpu("3060").id, "rtx-3060");
  EXPECT_EQ(find_gpu("GT 330M").fp64_flops(), 0);
  for (const Gpu& card : catalogue()) EXPECT_EQ(find_gpu(card.id).name, card.name);
}

TEST(Catalogue, AnUnknownOrAmbiguousNameListsCandidates) {
  EXPECT_THAT(error_of([] { find_gpu("rtx 4091"); }), HasSubstr("the nearest are rtx-4090"));
  EXPECT_THAT(error_of([] { find_gpu("a100"); }), HasSubstr("a100-pcie-40, a100-pcie-80, a100-sxm-40, a100-sxm-80"));
}

TEST(Catalogue, ACardThatIsNotListedGetsItsArchitecture) {
  const Gpu card = identify({.name = "new", .architecture = {121}, .multiprocessors = 48});
  EXPECT_EQ(card.id, "");
  EXPECT_EQ(card.architecture.max_warps_per_sm, 48);
  EXPECT_EQ(card.fp32_lanes, 128);
}

int blocks_by_nvidia(const Gpu& gpu, int threads, const KernelResources& resources) {
  const Architecture& limits = gpu.architecture;
  cudaOccDeviceProp device;
  device.computeMajor = limits.compute_capability / 10;
  device.computeMinor = limits.compute_capability % 10;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = 32 * limits.max_warps_per_sm;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = 32;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = limits.shared_bytes_per_sm;
  device.numSms = gpu.multiprocessors;
  device.sharedMemPerBlockOptin = limits.max_shared_bytes_per_block;
  device.reservedSharedMemPerBlock = limits.reserved_shared_bytes;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = resources.registers;
  kernel.sharedSizeBytes = resources.static_shared_bytes;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  EXPECT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0), CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

TEST(Occupancy, AgreesWithTheToolkitsCalculator) {
  for (const char* name : {"t4", "v100-sxm", "a100-sxm-80", "rtx-3090", "rtx-4090", "h100-sxm", "b200"}) {
    const Gpu& gpu = find_gpu(name);
    for (const std::uint32_t threads : {1, 32, 96, 160, 256, 416, 1024}) {
      for (const std::uint32_t registers : {16, 33, 40, 64, 72, 129, 255}) {
        for (const std::uint32_t shared : {0, 100, 12'345, 48'016}) {
          ASSERT_EQ(occupancy_of(gpu, {{1}, {threads}}, {registers, shared}).blocks_per_sm,
                    blocks_by_nvidia(gpu, threads, {registers, shared}))
              << name << " " << threads << " " << registers << " " << shared;
        }
      }
    }
  }
}

TEST(Occupancy, NamesItsLimitAndCountsWaves) {
  const Occupancy occupancy = occupancy_of(find_gpu("h100"), {{1056}, {128}}, {16, 48'016});
  EXPECT_EQ(occupancy.limit, OccupancyLimit::shared_memory);
  EXPECT_EQ(occupancy.fraction, 0.25);
  EXPECT_EQ(occupancy.waves, 2);
}

TEST(LaunchLimits, SayWhichAndByHowMuch) {
  const auto cause = [](const char* card, LaunchShape shape, KernelResources resources = {}, LaunchBounds bounds = {}) {
    return check_launch(find_gpu(card), shape, resources, bounds).value_or(BrokenLimit{}).cause;
  };
  EXPECT_EQ(cause("h100", {{70'000}, {1024}}, {64}), "");
  EXPECT_THAT(cause("gtx-280", {{70'000}, {256}}), HasSubstr("70,000 in the grid's x is 4,465 over"));
  EXPECT_THAT(cause("h100", {{0}, {256}}), HasSubstr("the grid's x is 0"));
  EXPECT_THAT(cause("h100", {{1}, {1024}}, {72}), HasSubstr("73,728 registers a block (72 a thread) is 8,192 over"));
  EXPECT_EQ(cause("h100", {{1}, {32}, 100'000}, {}, {0, 100'000}), "");
  EXPECT_THAT(cause("t4", {{1}, {32}, 100'000}, {}, {0, 100'000}), HasSubstr("over the card's limit of 65,536"));
  EXPECT_THAT(cause("h100", {{265}, {1024}}, {}, {.cooperative = true}), HasSubstr("1 over a cooperative launch's"));
}

}  // namespace
}  // namespace warpgauge::test
