#include "toolchain/fat_binary.hpp"

#include <sys/mman.h>

#include <array>
#include <random>

#include "support/support.hpp"
#include "toolchain/ptxas.hpp"

namespace warpgauge::test {
namespace {

std::string compile(std::vector<std::string> flags) {
  const TemporaryFolder folder;
  flags.insert(flags.end(), {"-fatbin", source_path("tests/toolchain/fat_binary_kernels.cu"), "-o", folder / "out"});
  nvcc(flags);
  return read_file(folder / "out");
}

// Whether all of it could be read. Anything but an Error escapes.
bool readable(const std::string& bytes) {
  return error_of([&] {
           for (const DeviceImage& image : read_fat_binary(bytes).images) {
             const std::string plain = image.unpack();
             if (image.kind == DeviceImage::Kind::cubin) resources_in_cubin(plain, image.architecture, "hungry");
           }
         })
      .empty();
}

void expect_damage_is_survived(const std::string& whole) {
  for (std::size_t size = 0; size < whole.size(); size += 1 + size / 16) {
    EXPECT_FALSE(readable(whole.substr(0, size))) << size;
  }
  constexpr std::size_t headers = 96;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string mangled = whole;
    for (int change = 0; change <= round % 8; ++change) {
      mangled[random() % (change == 0 && round % 2 == 0 ? headers : whole.size())] = static_cast<char>(random());
    }
    refused += readable(mangled) ? 0 : 1;
  }
  EXPECT_GT(refused, 300);
}

TEST(FatBinary, UnpacksEveryCompressionAndSurvivesDamage) {
  using enum DeviceImage::Compression;
  for (const auto& [flag, compression] :
       {std::pair{"--compress-mode=size", zstd}, {"--compress-mode=speed", lz4}, {"--no-compress", none}}) {
    const std::string bytes = compile({"-arch=sm_90", flag});
    const auto image = read_fat_binary(bytes).best_ptx(90);
    ASSERT_TRUE(image) << flag;
    EXPECT_EQ(image->compression, compression);
    EXPECT_THAT(image->unpack(), HasSubstr(".entry hungry("));
    EXPECT_THAT(image->unpack(), Not(HasSubstr(std::string(1, '\0'))));
    expect_damage_is_survived(bytes);
  }
}

TEST(FatBinary, ChoosesTheImageForACard) {
  using enum DeviceImage::Kind;
  const FatBinary binary{{{.kind = ptx, .architecture = 90},
                          {.kind = ptx, .architecture = 80},
                          {.kind = cubin, .architecture = 80},
                          {.kind = cubin, .architecture = 86}}};
  EXPECT_EQ(binary.best_ptx(120)->architecture, 90);
  EXPECT_EQ(binary.best_ptx(89)->architecture, 80);
  EXPECT_EQ(binary.best_ptx(12)->architecture, 80);
  EXPECT_EQ(binary.best_cubin(89)->architecture, 86);
  EXPECT_EQ(binary.best_cubin(80)->architecture, 80);
  EXPECT_FALSE(binary.best_cubin(90));
}

TEST(FatBinary, FollowsTheWrapperOfALinkedModuleWithinMappedMemory) {
  const std::string unit = compile({"-arch=sm_90", "-rdc=true"});
  std::array<std::uint64_t, 2> empty = {0x0010'0001'ba55ed50, 0};
  std::array<const void*, 3> units = {unit.data(), unit.data(), nullptr};
  const struct {
    std::uint32_t magic, version;
    const void *container, *units;
  } wrapper{0x466243b1, 2, empty.data(), &units};
  EXPECT_THAT(read_device_code(&wrapper).ptx(90), testing::ElementsAre(HasSubstr("lean"), HasSubstr("lean")));
  EXPECT_EQ(read_device_code(unit.data()).ptx(90).size(), 1);

  void* forbidden = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  units[1] = forbidden;
  EXPECT_THAT(error_of([&] { read_device_code(&wrapper); }), HasSubstr("damaged"));
  munmap(forbidden, 1);
  empty[1] = std::uint64_t{1} << 50;
  EXPECT_THAT(error_of([&] { read_device_code(&wrapper); }), HasSubstr("cut short"));
}

TEST(Ptxas, AgreesWithTheEmbeddedCubinAndServesOlderCards) {
  const std::string bytes = compile({"-arch=sm_90"});
  const FatBinary binary = read_fat_binary(bytes);
  const std::string ptx = binary.best_ptx(90)->unpack(), cubin = binary.best_cubin(90)->unpack();
  const auto ptxas = toolkit_path() / "bin/ptxas";

  const AssembledKernel hungry = assemble(ptxas, ptx, "hungry", 90);
  EXPECT_EQ(hungry.resources, resources_in_cubin(cubin, 90, "hungry"));
  EXPECT_EQ(hungry.resources.registers, 32);  // 65,536 over two blocks of 1,024
  EXPECT_EQ(hungry.resources.static_shared_bytes, 400);
  EXPECT_GT(hungry.resources.local_bytes, 256);
  EXPECT_GT(hungry.spill_store_bytes, 0);
  EXPECT_GT(hungry.spill_load_bytes, 0);

  const AssembledKernel lean = assemble(ptxas, ptx, "lean", 12);
  EXPECT_THAT(lean.resources.registers, testing::AllOf(testing::Gt(0), testing::Le(16)));
  EXPECT_EQ(lean.resources.local_bytes + lean.resources.static_shared_bytes + lean.spill_store_bytes, 0);
  EXPECT_EQ(assemble(ptxas, ptx, "hungry", 80).resources.static_shared_bytes, 400);

  EXPECT_FALSE(resources_in_cubin(cubin, 90, "absent"));
  EXPECT_THAT(error_of([&] { assemble(ptxas, "nonsense", "lean", 90); }), HasSubstr("ptxas cannot compile"));
}

}  // namespace
}  // namespace warpgauge::test
