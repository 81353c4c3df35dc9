// To record again, on a GPU: WARPGAUGE_RECORD_TO=folder emulator_tests --gtest_filter='SemanticsOnGpu.*'. That writes
// recording.txt, and outputs.bin with every word. With WARPGAUGE_GPU_OUTPUTS naming the latter, a replay that fails
// shows the inputs that it fails on.

#include <cstdlib>
#include <fstream>

#include "emulator/cases.hpp"
#include "emulator/driver.hpp"
#include "emulator/machine.hpp"

namespace warpgauge::emulator {
namespace {

constexpr std::size_t output_words = Case::threads * Case::words_per_thread,
                      output_bytes = output_words * sizeof(std::uint32_t);

Words emulate(const Case& tested, VectorTarget target) {
  Machine machine;
  machine.options.threads = 1;
  machine.options.continue_out_of_bounds = false;
  machine.load({std::string(ptx_header) + tested.kernel("test")}, target);
  const Address output = machine.allocate(output_bytes);
  const LaunchResult result = machine.run("test", Case::shape,
                                          {output, machine.upload(tested.input('a')), machine.upload(tested.input('b')),
                                           machine.upload(tested.input('c'))});
  if (result.fault) ADD_FAILURE() << tested.text << ": " << describe(machine.program().kernel("test"), *result.fault);
  return machine.download<std::uint32_t>(output);
}

std::string differences_from_saved_outputs(const Case& tested, std::size_t index, const Words& emulated) {
  const char* path = std::getenv("WARPGAUGE_GPU_OUTPUTS");
  if (path == nullptr || tested.accurate_bits != 0) return "";
  Words measured(output_words);
  std::ifstream(path)
      .seekg(static_cast<std::streamoff>(index * output_bytes))
      .read(reinterpret_cast<char*>(measured.data()), output_bytes);
  return describe_differences(tested, emulated, measured);
}

class Semantics : public testing::TestWithParam<VectorTarget> {};

TEST_P(Semantics, MatchTheRecordingFromAGpu) {
  const std::vector<Case> cases = read_cases();
  std::map<std::string, std::string> recording = read_recording();
  ASSERT_GT(cases.size(), 1000);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Words output = emulate(cases[i], GetParam());
    const std::string difference = compare_with_recording(cases[i], output, recording[cases[i].text]);
    if (!difference.empty())
      ADD_FAILURE() << cases[i].text << "\n"
                    << difference << "\n"
                    << differences_from_saved_outputs(cases[i], i, output);
  }
}

std::string name_of_target(const testing::TestParamInfo<VectorTarget>& tested) {
  return std::array{"baseline", "avx2", "avx512"}[static_cast<std::size_t>(tested.param)];
}

INSTANTIATE_TEST_SUITE_P(EveryTarget, Semantics, testing::ValuesIn(supported_targets()), name_of_target);

// One module for many cases compiles much faster than one each.
std::string module_of(std::span<const Case> cases) {
  std::string text(ptx_header);
  for (std::size_t i = 0; i < cases.size(); ++i) text += cases[i].kernel(fmt::format("case{}", i));
  return text;
}

TEST(SemanticsTable, IsPtxThatTheAssemblerAccepts) {
  const TemporaryFolder folder;
  write_file(folder / "cases.ptx", module_of(read_cases()));
  const Captured ptxas = capture(
      {{test::toolkit_path() / "bin/ptxas", "-arch=sm_90", "-O0", folder / "cases.ptx", "-o", folder / "cases.cubin"}});
  EXPECT_EQ(ptxas.exit.code, 0) << ptxas.errors;
}

class SemanticsOnGpu : public test::OnGpu {
 protected:
  void start_context() {
    CUcontext context = nullptr;
    WARPGAUGE_DRIVER(cuInit, 0U);
    WARPGAUGE_DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
    WARPGAUGE_DRIVER(cuCtxSetCurrent, context);
    for (CUdeviceptr& buffer : buffers_) WARPGAUGE_DRIVER(cuMemAlloc, &buffer, output_bytes);
  }

  Words run(CUmodule module, std::size_t index, const Case& tested) {
    CUfunction function = nullptr;
    WARPGAUGE_DRIVER(cuModuleGetFunction, &function, module, fmt::format("case{}", index).c_str());
    Words output(output_words);
    std::array<void*, 4> arguments{};
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      WARPGAUGE_DRIVER(cuMemcpyHtoD, buffers_[i], (i == 0 ? output : tested.input("dabc"[i])).data(), output_bytes);
      arguments[i] = &buffers_[i];
    }
    WARPGAUGE_DRIVER(cuLaunchKernel, function, Case::shape.grid.x, 1U, 1U, Case::shape.block.x, 1U, 1U, 0U, nullptr,
                     arguments.data(), nullptr);
    WARPGAUGE_DRIVER(cuMemcpyDtoH, output.data(), buffers_[0], output_bytes);
    return output;
  }

  // A batch that fails is tried again a case at a time, so that one bad case loses no other.
  void run_batch(std::span<const Case> cases, std::vector<Words>& outputs) {
    const std::size_t done = outputs.size();
    try {
      CUmodule module = nullptr;
      WARPGAUGE_DRIVER(cuModuleLoadData, &module, module_of(cases).c_str());
      for (std::size_t i = 0; i < cases.size(); ++i) outputs.push_back(run(module, i, cases[i]));
    } catch (const Error& error) {
      outputs.resize(done);
      const std::string restart = test::error_of([&] {
        WARPGAUGE_DRIVER(cuDevicePrimaryCtxRelease, 0);
        start_context();
      });
      if (cases.size() == 1) {
        ADD_FAILURE() << cases[0].text << ": " << error.what() << " " << restart;
        outputs.emplace_back(output_words);
      }
      for (std::size_t i = 0; i < cases.size() && cases.size() > 1; ++i) run_batch(cases.subspan(i, 1), outputs);
    }
  }

 private:
  std::array<CUdeviceptr, 4> buffers_{};
};

void record(const std::filesystem::path& folder, const std::vector<Case>& cases, const std::vector<Words>& outputs) {
  std::string summaries, words;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    summaries += cases[i].text + "\t" + summarise(cases[i], outputs[i]) + "\n";
    words.append(reinterpret_cast<const char*>(outputs[i].data()), output_bytes);
  }
  write_file(folder / "recording.txt", summaries);
  write_file(folder / "outputs.bin", words);
}

TEST_F(SemanticsOnGpu, TheGpuGivesWhatWasRecorded) {
  constexpr std::size_t batch = 100;
  const std::vector<Case> cases = read_cases();
  std::vector<Words> outputs;
  start_context();
  for (std::size_t first = 0; first < cases.size(); first += batch) {
    run_batch(std::span(cases).subspan(first, std::min(batch, cases.size() - first)), outputs);
  }
  if (const char* folder = std::getenv("WARPGAUGE_RECORD_TO")) return record(folder, cases, outputs);
  std::map<std::string, std::string> recording = read_recording();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(compare_with_recording(cases[i], outputs[i], recording[cases[i].text]), "") << cases[i].text;
  }
}

}  // namespace
}  // namespace warpgauge::emulator
