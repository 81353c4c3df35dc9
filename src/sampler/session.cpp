#include "sampler/session.hpp"

#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "counts/counter.hpp"
#include "events/settings.hpp"
#include "record/json.hpp"
#include "sampler/remote_memory.hpp"
#include "toolchain/fat_binary.hpp"
#include "toolchain/fat_binary_layout.hpp"
#include "toolchain/ptxas.hpp"

namespace warpgauge::sampler {
namespace {

using emulator::Address;
using events::Question;
using events::SampleRequest;
using Kind = Question::Kind;

// No GPU uses these addresses.
constexpr Address local_variables = 0x7000'0000'0000'0000, local_heap = 0x7100'0000'0000'0000;
constexpr std::uint64_t local_alignment = 256;

std::uint64_t padded(std::uint64_t size) { return (size / local_alignment + 2) * local_alignment; }

// malloc in a kernel must not touch the GPU's real heap.
class LocalHeap : public emulator::HostServices {
 public:
  explicit LocalHeap(RemoteMemory& memory) : memory_(memory) {}

  Address allocate(std::uint64_t bytes) override {
    constexpr std::uint64_t heap_bytes = 1 << 30;
    if (bytes > heap_bytes || next_ - local_heap > heap_bytes) return 0;
    memory_.add_local(next_, bytes);
    return std::exchange(next_, next_ + padded(bytes));
  }

 private:
  RemoteMemory& memory_;
  Address next_ = local_heap;
};

// From PTX text, or from fat binary containers one after another.
std::vector<std::string> ptx_in(std::string_view code, int compute_capability) {
  if (read_at<std::uint32_t>(code, 0) != fat_binary::container_magic) return {std::string(code)};
  const auto take_container = [&] {
    FatBinary container = read_fat_binary(code);
    code.remove_prefix(fat_binary::container_at(code.data()).size());
    return container;
  };
  DeviceCode containers{take_container()};
  while (!code.empty()) containers.units.push_back(take_container());
  return containers.ptx(compute_capability);
}

// Those that the GPU does not show, such as string constants, start from their initial values.
void add_local_variables(const emulator::Program& program, RemoteMemory& memory) {
  for (const emulator::PlacedVariable& placed : program.variables()) {
    if (placed.address >= local_variables) memory.add_local(placed.address, placed.variable->size);
  }
  program.write_initial_values(memory, local_variables);
}

class Session {
 public:
  explicit Session(events::Channel& channel) : channel_(channel) {}

  void answer(const SampleRequest& request, const std::string& name) {
    Kind kind = Kind::refusal;
    KernelReport report;
    try {
      const emulator::Program& program = program_for(request);
      const emulator::Kernel& kernel = program.kernel(name);
      kind = Kind::report;
      report = sample(request, program, kernel);
    } catch (const Error& error) {
      report.why_no_profile = error.what();
    }
    channel_.send(Question{kind}, to_json(report));
    // Only now that the pause is over.
    for (const std::string& ptx : std::exchange(unkept_ptx_, {})) keep_ptx(std::getenv(events::folder_variable), ptx);
  }

 private:
  events::Answer ask(const Question& question, std::string& bytes) {
    events::Answer answer{};
    if (!channel_.send(question, bytes) || !channel_.receive(answer, bytes)) throw Error("the program is gone");
    return answer;
  }

  std::vector<ptx::Module> fetch_modules(int compute_capability) {
    std::string code;
    ask({Kind::code}, code);
    if (code.empty()) throw Error("it was loaded as machine code, with no PTX");
    std::vector<ptx::Module> modules;
    unkept_ptx_ = ptx_in(code, compute_capability);
    modules.reserve(unkept_ptx_.size());
    for (const std::string& text : unkept_ptx_) modules.push_back(ptx::parse(text));
    if (modules.empty())
      throw Error("it has no PTX (build with -arch=sm_{0}, or CMAKE_CUDA_ARCHITECTURES={0})", compute_capability);
    return modules;
  }

  const emulator::Program& program_for(const SampleRequest& request) {
    std::unique_ptr<emulator::Program>& program = programs_[request.image];
    if (program) return *program;
    Address next_local = local_variables;
    program = std::make_unique<emulator::Program>(
        fetch_modules(request.compute_capability), [&](const ptx::Module&, const ptx::Variable& variable) {
          // A function's address in the GPU's copy would mean nothing to the emulator.
          std::string name = variable.name;
          const Address real = variable.relocations.empty() ? ask({Kind::symbol}, name).address : 0;
          return real != 0 ? real : std::exchange(next_local, next_local + padded(variable.size));
        });
    return *program;
  }

  std::vector<std::byte> fetch_arguments(const ptx::Function& kernel) {
    std::vector<std::byte> packed;
    for (std::uint32_t index = 0; index < kernel.parameter_count; ++index) {
      const ptx::Variable& parameter = kernel.variables[index];
      std::string bytes;
      if (!ask({Kind::argument, index, parameter.offset, parameter.size}, bytes).found)
        throw Error("its arguments are missing");
      packed.resize(parameter.offset + bytes.size());
      std::memcpy(&packed[parameter.offset], bytes.data(), bytes.size());
    }
    return packed;
  }

  KernelReport sample(const SampleRequest& request, const emulator::Program& program, const emulator::Kernel& kernel) {
    const std::vector<std::byte> arguments = fetch_arguments(*kernel.function);
    RemoteMemory memory(channel_, request.deadline);
    add_local_variables(program, memory);
    meet_arguments(arguments, memory);
    LocalHeap heap(memory);
    const emulator::LaunchOptions options{.cooperative = request.cooperative,
                                          .threads = 1,
                                          .multiprocessors = request.multiprocessors,
                                          .cancel = &memory.overdue()};
    const Seconds budget = std::chrono::duration<double>(request.deadline - std::chrono::steady_clock::now()).count();
    const KernelCounter& counter = counters_.try_emplace(&kernel, kernel).first->second;
    CountedLaunch counted = counter.launch(request.shape, arguments, memory, heap, options, std::max(budget, 0.0));
    if (memory.incomplete()) throw Error("some of its memory could not be read");
    if (memory.overdue()) {
      if (!counted.result.cancelled || !counted.profile)
        throw Error("one block reads more memory than can be fetched in the pause");
      counted.faults.clear();
    } else if (!is_trustworthy(counted.result)) {
      throw Error("it reads memory that the driver does not list");
    }
    // Other faults may come from the blocks left out, and the GPU reports those that are real.
    std::erase_if(counted.faults, [](const KernelFault& fault) { return fault.id == "launch-failed"; });
    return merged(history_[{&kernel, request.shape}], request.launch, std::move(counted));
  }

  // So that an overrun is described by the array that it overran.
  static void meet_arguments(std::span<const std::byte> arguments, RemoteMemory& memory) {
    constexpr std::size_t most_words = 64;
    constexpr Address least_pointer = Address{1} << 32, most_pointer = Address{1} << 48;
    for (std::size_t word = 0; word < std::min(arguments.size() / sizeof(Address), most_words); ++word) {
      Address value = 0;
      std::memcpy(&value, &arguments[word * sizeof value], sizeof value);
      if (value >= least_pointer && value < most_pointer) memory.find(value);
    }
  }

  // An access far from every allocation may be to the device heap or to host memory, which the driver does not list.
  // If it is wild, the GPU itself faults.
  static bool is_trustworthy(const emulator::LaunchResult& result) {
    return std::ranges::all_of(result.out_of_bounds, [](const emulator::Fault& fault) {
      constexpr std::uint64_t near = 1 << 20;
      if (fault.space != ptx::Space::global) return true;
      return fault.nearest && fault.address + near - fault.nearest->address < fault.nearest->size + 2 * near;
    });
  }

  // A sample stands for the launches since the one before it.
  static KernelReport merged(KernelReport& history, std::uint64_t launch, CountedLaunch counted) {
    if (!counted.profile) return {.why_no_profile = counted.why_no_profile, .faults = counted.faults};
    if (history.profile) {
      const std::uint64_t earlier = history.sampled_launches.back();
      counted.profile->average_in(*history.profile, launch > earlier ? (launch - earlier) / earlier : 1);
    }
    history.profile = std::move(counted.profile);
    history.sampled_launches.push_back(launch);
    history.faults = std::move(counted.faults);
    return history;
  }

  events::Channel& channel_;
  std::vector<std::string> unkept_ptx_;
  std::map<std::uint64_t, std::unique_ptr<emulator::Program>> programs_;
  std::map<const emulator::Kernel*, KernelCounter> counters_;
  std::map<std::pair<const emulator::Kernel*, LaunchShape>, KernelReport> history_;
};

}  // namespace

void serve(events::Channel& channel) {
  Session session(channel);
  std::string name;
  for (SampleRequest request{}; channel.receive(request, name);) session.answer(request, name);
}

}  // namespace warpgauge::sampler
