#include "toolchain/ptxas.hpp"

#include <elf.h>
#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "toolchain/fat_binary.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kept_folder = "ptx";

// From sm_90 on, a linked kernel's shared section starts with the bytes that the card keeps for itself.
constexpr int first_reserving_architecture = 90;
constexpr std::uint64_t reserved_shared_bytes = 1024;

// The section .nv.info is a list of these. One of variable size is followed by a symbol's number and a value.
struct Attribute {
  std::uint8_t format, id;
  std::uint16_t size;
};
constexpr std::uint8_t variable_size = 4;
constexpr std::uint8_t frame_size_id = 0x11, stack_size_id = 0x12, registers_id = 0x2f;
constexpr std::uint32_t unbounded_stack = ~0U;  // of a kernel that recurses

class Cubin {
 public:
  explicit Cubin(std::string_view bytes) : bytes_(bytes), header_(read_at<Elf64_Ehdr>(bytes, 0)) {
    if (!bytes.starts_with(ELFMAG)) throw Error("the cubin is damaged: it is no ELF file");
  }

  bool linked() const { return header_.e_type == ET_EXEC; }

  std::optional<Elf64_Shdr> section(std::string_view name) const {
    for (std::uint32_t index = 0; index < header_.e_shnum; ++index) {
      if (text(header_.e_shstrndx, section_at(index).sh_name) == name) return section_at(index);
    }
    return std::nullopt;
  }

  // The values that .nv.info gives a function, by attribute.
  std::map<std::uint8_t, std::uint32_t> attributes(std::string_view function) const {
    std::map<std::uint8_t, std::uint32_t> values;
    const auto info = section(".nv.info"), symbols = section(".symtab");
    if (!info || !symbols) return values;
    for (std::uint64_t offset = 0; offset < info->sh_size;) {
      const auto attribute = read_at<Attribute>(bytes_, info->sh_offset + offset);
      const std::uint64_t data = info->sh_offset + offset + sizeof attribute;
      offset += sizeof attribute + (attribute.format == variable_size ? attribute.size : 0);
      if (attribute.id != frame_size_id && attribute.id != stack_size_id && attribute.id != registers_id) continue;
      const std::uint64_t place = symbols->sh_offset + read_at<std::uint32_t>(bytes_, data) * sizeof(Elf64_Sym);
      if (text(symbols->sh_link, read_at<Elf64_Sym>(bytes_, place).st_name) == function) {
        values[attribute.id] = read_at<std::uint32_t>(bytes_, data + sizeof(std::uint32_t));
      }
    }
    return values;
  }

 private:
  Elf64_Shdr section_at(std::uint64_t index) const {
    return read_at<Elf64_Shdr>(bytes_, header_.e_shoff + index * sizeof(Elf64_Shdr));
  }

  std::string_view text(std::uint64_t table, std::uint64_t offset) const {
    const std::string_view rest = bytes_.substr(std::min(bytes_.size(), section_at(table).sh_offset + offset));
    return rest.substr(0, rest.find('\0'));
  }

  std::string_view bytes_;
  Elf64_Ehdr header_;
};

// Makes the PTX acceptable for `architecture`, and returns the name to give ptxas.
std::string retarget(std::string& ptx, int architecture) {
  constexpr std::string_view directive = "\n.target sm_";
  std::string name = std::to_string(architecture);
  const std::size_t found = ptx.find(directive);
  if (found == std::string::npos) return name;
  const std::size_t start = found + directive.size();
  std::string target = ptx.substr(start, ptx.find_first_of(", \t\r\n", start) - start);
  if (target == name + "a" || target == name + "f") return target;
  ptx.replace(start, target.size(),
              std::to_string(std::min<long>(std::strtol(target.c_str(), nullptr, 10), architecture)));
  return name;
}

void read_spills(const std::string& log, const std::string& kernel, AssembledKernel& assembled) {
  const std::string heading = "Function properties for " + kernel + "\n";
  const std::size_t found = log.find(heading);
  if (found == std::string::npos) return;
  const auto figures = split(std::string_view(log).substr(found + heading.size()), ',');  // frame, stores, loads
  if (figures.size() < 3) return;
  assembled.spill_store_bytes = std::strtoul(std::string(figures[1]).c_str(), nullptr, 10);
  assembled.spill_load_bytes = std::strtoul(std::string(figures[2]).c_str(), nullptr, 10);
}

std::optional<Exit> run_until(Clock::time_point deadline, const Command& command, const fs::path& log) {
  const Descriptor file(open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  Process process(command, file.get(), file.get());
  if (deadline == Clock::time_point::max()) return process.wait();
  while (!process.poll() && Clock::now() < deadline) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return process.poll();
}

// Without the name of our temporary file.
std::string_view first_complaint(std::string_view log) {
  const std::string_view line = split(log, '\n').front();
  const std::size_t colon = line.find(" : ");
  return trim(colon == std::string_view::npos ? line : line.substr(colon + 2));
}

}  // namespace

std::optional<KernelResources> resources_in_cubin(std::string_view cubin, int architecture, std::string_view kernel) {
  const Cubin file(cubin);
  auto values = file.attributes(kernel);
  if (!values.contains(registers_id)) return std::nullopt;
  std::uint64_t shared = file.section(".nv.shared." + std::string(kernel)).value_or(Elf64_Shdr{}).sh_size;
  if (file.linked() && architecture >= first_reserving_architecture) shared -= std::min(shared, reserved_shared_bytes);
  const std::uint32_t stack = values[stack_size_id] == unbounded_stack ? 0 : values[stack_size_id];
  return KernelResources{values[registers_id], static_cast<std::uint32_t>(shared),
                         std::max(stack, values[frame_size_id])};
}

std::map<std::string, AssembledKernel> assemble(const fs::path& ptxas, std::string ptx,
                                                const std::vector<std::string>& kernels, int compute_capability,
                                                Clock::time_point deadline) {
  const int architecture = std::max(compute_capability, oldest_compiled_architecture);
  const std::string target = retarget(ptx, architecture);
  const TemporaryFolder folder;
  write_file(folder / "kernel.ptx", ptx);
  // We may be inside a traced program, whose preloaded library ptxas must not inherit.
  Command command{
      {ptxas, "-v", "-arch=sm_" + target, "--entry", join(kernels, ","), folder / "kernel.ptx", "-o", folder / "cubin"},
      {{"LD_PRELOAD", ""}}};
  std::optional<Exit> exit = run_until(deadline, command, folder / "log");
  if (exit && exit->code != 0) {  // It may refer to another file's symbols.
    command.words.emplace_back("--compile-only");
    exit = run_until(deadline, command, folder / "log");
  }
  if (!exit) return {};
  const std::string log = read_file(folder / "log");
  if (exit->code != 0) throw Error("ptxas cannot compile it for sm_{}: {}", target, first_complaint(log));
  const std::string cubin = read_file(folder / "cubin");
  std::map<std::string, AssembledKernel> assembled;
  for (const std::string& kernel : kernels) {
    const auto resources = resources_in_cubin(cubin, architecture, kernel);
    if (!resources) throw Error("ptxas made no code for {}", kernel);
    read_spills(log, kernel, assembled[kernel] = {*resources});
  }
  return assembled;
}

AssembledKernel assemble(const fs::path& ptxas, std::string ptx, const std::string& kernel, int compute_capability) {
  return assemble(ptxas, std::move(ptx), {kernel}, compute_capability, Clock::time_point::max()).at(kernel);
}

void keep_ptx(const char* run_folder, const std::string& ptx) {
  if (run_folder == nullptr) return;
  const fs::path folder = fs::path(run_folder) / kept_folder;
  std::error_code ignored;
  fs::create_directory(folder, ignored);
  try {
    write_file(folder / fmt::format("{:x}.ptx", std::hash<std::string>{}(ptx)), ptx);
  } catch (const Error&) {
    return;
  }
}

std::vector<std::string> kept_ptx(const fs::path& run_folder) {
  std::vector<std::string> modules;
  std::error_code ignored;
  for (const fs::directory_entry& file : fs::directory_iterator(run_folder / kept_folder, ignored)) {
    if (file.path().extension() == ".ptx") modules.push_back(read_file(file));
  }
  return modules;
}

}  // namespace warpgauge
