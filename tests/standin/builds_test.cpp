// The ways in which a program can have been built.

#include <dlfcn.h>

#include <fstream>

#include "base/text.hpp"
#include "emulate.hpp"

namespace warpgauge::test {
namespace {

void run_or_throw(std::vector<std::string> words) {
  const Captured result = capture({std::move(words)});
  if (result.exit.code != 0) throw Error("{}{}", result.output, result.errors);
}

std::string build(const TemporaryFolder& folder, const std::string& source, std::vector<std::string> flags) {
  write_file(folder / "program.cu", source);
  flags.insert(flags.end(), {folder / "program.cu", "-o", folder / "program"});
  nvcc(flags);
  return folder / "program";
}

constexpr const char* one_launch = "__global__ void idle() {}\nint main() { idle<<<1, 1>>>(); }\n";

TEST(Builds, ACMakeProjectWithSeparableCompilation) {
  const TemporaryFolder folder;
  run_or_throw({"cmake", "-S", source_path("tests/standin/project"), "-B", folder.path(), "-G", "Ninja",
                "-DCMAKE_CUDA_COMPILER=" + (toolkit_path() / "bin/nvcc").string(), "-DCMAKE_CUDA_ARCHITECTURES=75",
                "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared"});
  run_or_throw({"cmake", "--build", folder.path()});
  const Emulated run = emulate({folder / "separable"});
  EXPECT_EQ(run.output, "418 in 4 calls\n") << run.errors;
  EXPECT_GT(run.kernel("add_up").registers, 0);
  EXPECT_THAT(join(run.record.notes, " "), HasSubstr("add -lineinfo to CMAKE_CUDA_FLAGS"));
}

TEST(Builds, AKernelWithNoPtxStopsWithTheWayOut) {
  const TemporaryFolder folder;
  const Emulated run = emulate({build(folder, one_launch, {"-cudart=shared", "-gencode=arch=compute_90,code=sm_90"})});
  EXPECT_EQ(run.exit.code, 2);
  EXPECT_THAT(run.errors, HasSubstr("The kernel idle has no PTX"));
  EXPECT_THAT(run.errors, HasSubstr("CMAKE_CUDA_ARCHITECTURES"));
}

TEST(Builds, DamagedDeviceCodeStopsTheRun) {
  const TemporaryFolder folder;
  std::filesystem::copy_file(build_path("test-bin/standin_scenarios"), folder / "damaged");
  std::string bytes = read_file(folder / "damaged");
  const std::string magic = "\x50\xed\x55\xba";
  constexpr std::size_t top_of_size = 15;
  for (auto at = bytes.find(magic); at != std::string::npos; at = bytes.find(magic, at + 1))
    bytes[at + top_of_size] = 1;
  std::ofstream(folder / "damaged") << bytes;
  const Emulated run = emulate({folder / "damaged", "--", "printing"});
  EXPECT_EQ(run.exit.code, 2);
  EXPECT_THAT(run.errors, HasSubstr("device code cannot be read: the fat binary is cut short"));
}

TEST(Builds, WithoutPtxasRegistersAreUnknown) {
  const Emulated run =
      emulate({"--", "env", "-u", "WARPGAUGE_PTXAS", build_path("test-bin/standin_scenarios"), "printing"});
  EXPECT_EQ(run.exit.code, 0);
  EXPECT_EQ(run.kernel("greet").registers, 0);
  EXPECT_THAT(join(run.record.notes, " "), HasSubstr("Registers are unknown"));
}

TEST(Builds, AStaticRuntimeBehindAnotherProgramStopsWithTheWayOut) {
  const TemporaryFolder folder;
  const Emulated run = emulate({"--", "env", build(folder, one_launch, {"-cudart=static"})});
  EXPECT_EQ(run.exit.code, 2);
  EXPECT_THAT(run.errors, HasSubstr("-cudart=shared"));
}

TEST(Builds, PyTorchIsToldAtItsFirstCall) {
  const TemporaryFolder folder;
  write_file(folder / "empty.cpp", "");
  run_or_throw({"c++", "-shared", "-Wl,-soname,libc10_cuda.so", folder / "empty.cpp", "-o", folder / "torch.so"});
  const Emulated run = emulate({"--", "sh", "-c", R"(LD_PRELOAD="$LD_PRELOAD:$0" exec "$1" variables)",
                                folder / "torch.so", build_path("test-bin/standin_scenarios")});
  EXPECT_EQ(run.exit.code, 2);
  EXPECT_THAT(run.errors, HasSubstr("PyTorch needs the NVIDIA driver"));
}

// Libraries look many names up first, and give up in silence if one is missing.
TEST(Builds, TheDriverHasTheNamesThatLibrariesLookUp) {
  void* driver = dlopen(build_path("lib/warpgauge/standin/libcuda.so.1").c_str(), RTLD_NOW);
  ASSERT_NE(driver, nullptr) << dlerror();
  for (const char* name :
       {"cuInit", "cuGetProcAddress_v2", "cuLinkComplete", "cuMemcpyHtoD_v2_ptds", "cuLaunchKernel_ptsz"}) {
    EXPECT_NE(dlsym(driver, name), nullptr) << name;
  }
}

TEST(Builds, ADebugBuildAndAnUncoveredInstruction) {
  const TemporaryFolder folder;
  const char* source =
      "__global__ void idle() {}\n"
      "__global__ void fetch(float* out) { *out = tex1Dfetch<float>(1, 0); }\n"
      "int main() { idle<<<1, 1>>>(); fetch<<<1, 1>>>(nullptr); }\n";
  const Emulated run = emulate({build(folder, source, {"-cudart=shared", "-g", "-G"})});
  EXPECT_TRUE(run.kernel("idle").debug_build);
  EXPECT_EQ(run.exit.code, 2);
  EXPECT_THAT(run.errors, HasSubstr("tex.1d"));
  EXPECT_THAT(run.errors, HasSubstr("program.cu:"));
}

TEST(Builds, ACuda12ProgramGetsItsOwnSignaturesAndLayouts) {
  const Emulated run = emulate({"--gpu", "rtx-4090", build_path("test-bin/standin_cuda12")});
  EXPECT_EQ(run.output, "12 2520000 8 128 75497472 101376, 1 edge, device 7 gives 101\n");
  EXPECT_EQ(run.exit.code, 0);
}

TEST(Builds, EveryFunctionOfTheRealLibrariesResolves) {
  for (const std::string name : {"libcudart.so", "libcublas.so"}) {
    const Captured listing = capture({{"nm", "-D", "--defined-only", toolkit_path() / "lib64" / name}});
    const auto lines = split(trim(listing.output), '\n');
    ASSERT_GT(lines.size(), 300) << listing.errors;
    const std::string release = name + std::string(lines.front().substr(lines.front().rfind('.')));
    void* standin = dlopen(build_path("lib/warpgauge/standin/" + release).c_str(), RTLD_NOW);
    ASSERT_NE(standin, nullptr) << dlerror();
    for (const std::string_view line : lines) {
      const std::string symbol(split(split(line, ' ').back(), '@').front());
      EXPECT_TRUE(symbol == release || dlsym(standin, symbol.c_str()) != nullptr) << symbol;
    }
  }
}

}  // namespace
}  // namespace warpgauge::test
