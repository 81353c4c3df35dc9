#include "html/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "gpus/catalogue.hpp"

namespace warpgauge::test {
namespace {

constexpr Nanoseconds microsecond = 1000, millisecond = 1000 * microsecond;

Location at(std::uint32_t line) { return {"src/train.cu", line}; }

SourceExcerpt trainer_source() {
  SourceExcerpt source{
      at(1).file,
      1,
      {"// A small trainer.", "__global__ void gather(const float* in, float* out, int n) {",
       "  int i = blockIdx.x * blockDim.x + threadIdx.x;", "  if (i >= n) return;", "  out[i] = in[i * 32];", "}", "",
       "__global__ void update(float* weights, const float* slopes) {",
       "  int i = blockIdx.x * blockDim.x + threadIdx.x;", "  weights[i] -= 0.01f * slopes[i];  // plain descent",
       "}"}};
  source.lines.resize(30, "  prepare(batch);");
  source.lines.insert(source.lines.end(), {"  update<<<blocks, 2048>>>(weights, slopes);", "  puts(\"done\");", "}"});
  return source;
}

LaunchGroup group_of(std::uint32_t blocks, std::uint64_t launches, Seconds each, std::vector<LineCounts> lines = {}) {
  LaunchGroup group{.shape = {{blocks}, {256}}, .resources = {.registers = 40}, .first_seconds = each};
  group.occupancy = occupancy_of(find_gpu(default_gpu), group.shape, group.resources);
  for (std::uint64_t i = 1; i < launches; ++i) group.later_seconds.add(each * (i % 2 == 0 ? 0.99 : 1.01));
  if (lines.empty()) {
    group.why_no_profile = "it has no PTX";
    return group;
  }
  group.profile = {.lines = std::move(lines), .sampled_fraction = 0.25};
  for (const LineCounts& line : group.profile->lines) group.profile->counts.add(line.counts);
  group.sampled_launches = {2};
  return group;
}

Kernel kernel_of(std::string name, std::vector<LaunchGroup> groups) {
  Kernel kernel{.name = std::move(name),
                .first_seconds = groups[0].first_seconds,
                .registers = groups[0].resources.registers,
                .occupancy = groups[0].occupancy.fraction};
  for (const LaunchGroup& group : groups) {
    if (&group != groups.data()) kernel.later_seconds.add(group.first_seconds);
    kernel.later_seconds.add(group.later_seconds);
  }
  kernel.launches = kernel.later_seconds.count + 1;
  kernel.seconds = (kernel.first_seconds + kernel.later_seconds.total()) / static_cast<double>(kernel.launches);
  kernel.groups = std::move(groups);
  return kernel;
}

std::vector<Kernel> trainer_kernels() {
  const Counts index{.warp_instructions = 1e6, .thread_instructions = 32e6, .integer_instructions = 1e6};
  const Counts strided{.warp_instructions = 3e6,
                       .thread_instructions = 96e6,
                       .memory_instructions = 2e6,
                       .load_requests = 1e6,
                       .load_sectors = 32e6,
                       .needed_load_sectors = 4e6,
                       .dram_read_bytes = 1e9};
  const Counts descent{.warp_instructions = 4e7,
                       .thread_instructions = 128e7,
                       .fp32_instructions = 1e7,
                       .fp32_flops = 64e7,
                       .store_requests = 1e7,
                       .store_sectors = 4e7,
                       .dram_read_bytes = 8e9,
                       .dram_write_bytes = 4e9};
  std::vector<Kernel> kernels = {
      kernel_of("gather", {group_of(4096, 101, 20e-3, {{at(3), index}, {at(5), strided}}), group_of(512, 3, 1e-3)}),
      kernel_of("update", {group_of(8192, 101, 4e-3, {{at(9), index}, {at(10), descent}})}),
      kernel_of("sm90_xmma_gemm_f32f32_tn_n_tilesize128x128x32_warpgroupsize1x1x1_execute_kernel",
                {group_of(132, 5001, 10e-6)}),
      kernel_of("blink", {group_of(1, 1, 1e-6)})};
  kernels[0].limit = {"what the memory can deliver", 0.015};
  kernels[1].limit = {"what the memory can deliver", 0.89, true};
  kernels[2].library = true;
  return kernels;
}

Timeline trainer_timeline(const std::vector<Kernel>& kernels) {
  enum : std::uint8_t { ranges, thread, stream, second_stream };
  enum : std::uint8_t { gather, update, gemm, blink, upload, context, synchronize, launch, step, forward };
  Timeline timeline{.lanes = {{Lane::Kind::ranges, "NVTX, thread 4182"},
                              {Lane::Kind::thread, "thread 4182"},
                              {Lane::Kind::stream, "GPU 0 stream 7"},
                              {Lane::Kind::stream, "GPU 0 stream 13"}}};
  for (const Kernel& kernel : kernels) timeline.labels.push_back({kernel.name, Phase::kernels});
  timeline.labels.insert(timeline.labels.end(), {{"host to device, pageable", Phase::copies},
                                                 {"context creation", Phase::startup},
                                                 {"cudaDeviceSynchronize", Phase::waiting},
                                                 {"cudaLaunchKernel", Phase::launches},
                                                 {"step"},
                                                 {"forward"}});
  const auto add = [&](std::uint32_t lane, std::uint32_t label, Nanoseconds start, Nanoseconds duration) {
    timeline.spans.push_back({lane, label, start, duration, duration});
  };
  add(thread, context, 100 * millisecond, 600 * millisecond);
  for (Nanoseconds start = 1000 * millisecond; start < 6050 * millisecond; start += 50 * millisecond) {
    add(ranges, step, start, 45 * millisecond);
    add(ranges, forward, start, 25 * millisecond);
    add(thread, launch, start, 5 * microsecond);
    add(thread, synchronize, start + millisecond, 24 * millisecond);
    add(stream, gather, start + 10 * microsecond, 20 * millisecond);
    add(stream, update, start + 21 * millisecond, 4 * millisecond);
  }
  timeline.spans.push_back({second_stream, gemm, 6500 * millisecond, 200 * millisecond, 50 * millisecond, 5001});
  add(stream, upload, blink_start - 1500 * millisecond, 1500 * millisecond);
  add(stream, blink, blink_start, microsecond);
  std::ranges::stable_sort(timeline.spans, {}, &Span::start);
  return timeline;
}

}  // namespace

Record trainer_record() {
  return {.created = "2027-01-02T12:00:00Z",
          .gpus = {find_gpu(default_gpu)},
          .program = {"train.cu", {"train.cu", "--data", "my data"}, {"-O3"}},
          .software = {"0.1.0", "580.65.06", "13.0", "13.0", "13.0"},
          .time = {{2.5, 1.5, 0.02, 0, 0.01, 0.6, 0.07, 0.2, 0.03, 0.01, 0.06, 5}, 2.4},
          .kernels = trainer_kernels(),
          .copies = {{Direction::to_device, MemoryKind::pageable, 1, 15'000'000'000, 1.5, at(20)}},
          .calls = {{"cudaDeviceSynchronize", 101, 2.4, at(25)}, {"cudaLaunchKernel", 5207, 0.03, at(31)}},
          .ranges = {{"step", 101, 202, 4.5, 2.4, 0}, {"step/forward", 101, 101, 2.5, 2, 0}},
          .pacing = {.host_work = {100, 2.5, 0.025, 2.4, 2.4, "", at(22)}},
          .memory = {16'000'000'000},
          .findings = {{"launch-failed", "update", at(31), "A block has 2048 threads; the limit is 1024.",
                        "Use at most 1024 threads a block.", 0, true},
                       {"uncoalesced", "gather", at(5), "Its loads take 32 sectors a request where 4 would do.",
                        "Let neighbouring threads read neighbouring elements.", 1.7},
                       {"pageable-copy", "", {}, "15.0 GB come from pageable memory.", "Pin the buffer.", 0.8}},
          .sources = {trainer_source()},
          .timeline = trainer_timeline(trainer_kernels())};
}

Record largest_record() {
  constexpr std::uint32_t kernel_count = 1000, groups_each = 4, lines_each = 10, name_length = 500, streams = 40;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same record every time
  const auto up_to = [&](double most) { return std::uniform_real_distribution<double>(1, most)(random); };
  const auto any_counts = [&] {
    Counts counts;
    each_field(counts, [&](const char*, double& value) { value = up_to(1e6); });
    return counts;
  };
  Record record = trainer_record();
  record.kernels.clear();
  record.timeline = {};
  for (std::uint32_t index = 0; index < kernel_count; ++index) {
    std::string name = fmt::format("at::native::kernel{}<", index);
    while (name.size() < name_length) name += fmt::format("at::native::Functor{}<float>, ", random());
    std::vector<LineCounts> lines;
    for (std::uint32_t line = 1; line <= lines_each; ++line) lines.push_back({at(line), any_counts()});
    std::vector<LaunchGroup> groups;
    for (std::uint32_t shape = 0; shape < groups_each; ++shape) {
      groups.push_back(group_of(static_cast<std::uint32_t>(up_to(1e6)), 9, up_to(1e3) * 1e-6, lines));
      groups.back().mangled_name = name;
    }
    record.kernels.push_back(kernel_of(name, std::move(groups)));
    record.findings.push_back({"small-grid", name, at(3), fmt::format("It has {} blocks.", index), "Add more.", 1e-3});
    record.timeline.labels.push_back({name, Phase::kernels});
  }
  for (std::uint32_t lane = 0; lane < streams; ++lane) {
    record.timeline.lanes.push_back({Lane::Kind::stream, fmt::format("GPU 0 stream {}", lane)});
  }
  Nanoseconds start = 0;
  for (std::uint32_t index = 0; index < Timeline::max_spans; ++index) {
    const auto duration = static_cast<Nanoseconds>(up_to(1e7));
    const auto label = static_cast<std::uint32_t>(random() % kernel_count);
    record.timeline.spans.push_back(
        {index % streams, label, start += duration, duration, duration / 3, random() % 900 + 1});
  }
  return record;
}

}  // namespace warpgauge::test
