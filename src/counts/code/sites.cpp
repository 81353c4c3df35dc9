#include <algorithm>
#include <bit>
#include <map>

#include "counts/code/passes.hpp"

namespace warpgauge::counts {
namespace {

using ptx::Opcode;
using ptx::Space;
using ptx::Type;
using Kind = ptx::Operand::Kind;

constexpr std::uint32_t widest_access = 16;

// The power of two, up to the widest access, that each register is sure to be a multiple of.
class Alignments {
 public:
  explicit Alignments(const Flow& flow) : known_(flow.registers.size(), widest_access) {
    for (bool changed = true; changed;) {
      changed = false;
      for (Index index = 0; index < flow.size(); ++index) {
        const std::uint32_t alignment = of_result(flow[index]);
        for (const std::uint32_t written : flow.writes[index]) {
          changed |= alignment < known_[written];
          known_[written] = std::min(known_[written], alignment);
        }
      }
    }
  }

  // ptxas places shared variables itself, and nearly always finds them aligned.
  std::uint32_t of(const ptx::Operand& operand) const {
    if (operand.kind == Kind::reg) return known_[operand.index];
    if (operand.name.starts_with('%')) return 1;
    return 1U << std::countr_zero(static_cast<std::uint32_t>(operand.value) | widest_access);
  }

 private:
  std::uint32_t of_result(const ptx::Instruction& instruction) const {
    const auto source = [&](std::size_t i) {
      return i < instruction.operands.size() ? of(instruction.operands[i]) : 1;
    };
    switch (instruction.opcode) {
      case Opcode::mov: return source(1);
      case Opcode::add:
      case Opcode::sub:
      case Opcode::bit_or: return std::min(source(1), source(2));
      case Opcode::bit_and: return std::max(source(1), source(2));
      case Opcode::mul: return std::min(source(1) * source(2), widest_access);
      case Opcode::mad: return std::min(source(1) * source(2), source(3));
      case Opcode::shl: {
        const bool known = instruction.operands.size() == 3 && instruction.operands[2].kind == Kind::integer;
        return std::min(source(1) << (known ? std::clamp<std::int64_t>(instruction.operands[2].value, 0, 4) : 0),
                        widest_access);
      }
      default: return 1;
    }
  }

  std::vector<std::uint32_t> known_;
};

// Finds the loads, or the stores, of shared memory that differ only by a constant and together fill an aligned piece.
class Joiner {
 public:
  Joiner(const Flow& flow, std::span<Entry> entries, std::span<Site> sites)
      : flow_(flow), alignments_(flow), entries_(entries), sites_(sites) {}

  void run() {
    for (Index index = 0; index < flow_.size(); ++index) {
      const ptx::Instruction& instruction = flow_[index];
      const bool shared = instruction.space == Space::shared && accesses_memory(instruction);
      if (flow_.starts_block[index] || is_barrier(instruction) || (shared && instruction.opcode != opcode_)) join_all();
      if (!shared) continue;
      opcode_ = instruction.opcode;
      const bool plain = (opcode_ == Opcode::ld || opcode_ == Opcode::st) && !instruction.has("volatile");
      if (!plain || instruction.vector_size != 1 || flow_.issued_with[index] != index) continue;
      const ptx::Operand& address = *address_of(instruction);
      const ptx::Operand& base = address.elements[0];
      open_[{base.kind, base.index, base.name, ptx::size_of(instruction.type())}].emplace(address.value, index);
    }
    join_all();
  }

 private:
  using Family = std::tuple<Kind, std::uint32_t, std::string_view, std::uint32_t>;  // the base, and the size
  using Offsets = std::map<std::int64_t, Index>;

  void join_all() {
    for (auto& [family, offsets] : open_) {
      const std::uint32_t bytes = std::get<3>(family);
      if (bytes < 4) continue;
      const std::uint32_t alignment = alignments_.of(address_of(flow_[offsets.begin()->second])->elements[0]);
      for (std::uint32_t width = alignment; width > bytes; width /= 2) join(offsets, bytes, width);
    }
    open_.clear();
  }

  void join(Offsets& offsets, std::uint32_t bytes, std::uint32_t width) {
    for (auto first = offsets.begin(); first != offsets.end();) {
      const auto end = offsets.lower_bound(first->first + width);
      if (first->first % width != 0 || std::distance(first, end) != width / bytes) {
        ++first;
        continue;
      }
      sites_[entries_[first->second].site].widening = static_cast<std::uint8_t>(width / bytes);
      for (auto rest = std::next(first); rest != end; ++rest) {
        sites_[entries_[rest->second].site].widening = 0;
        entries_[rest->second].work = {};
      }
      first = offsets.erase(first, end);
    }
  }

  const Flow& flow_;
  Alignments alignments_;
  std::span<Entry> entries_;
  std::span<Site> sites_;
  Opcode opcode_ = Opcode::ld;
  std::map<Family, Offsets> open_;
};

// The instructions whose results may differ from lane to lane.
std::vector<bool> varying_instructions(const Flow& flow) {
  std::vector<bool> varying(flow.size());
  for (Index index = 0; index < flow.size(); ++index) {
    const ptx::Instruction& instruction = flow[index];
    const bool asks_lane = std::ranges::any_of(instruction.operands, [](const ptx::Operand& operand) {
      return operand.name.starts_with("%tid") || operand.name.starts_with("%lane");
    });
    const bool from_caller = instruction.space == Space::param && !flow.function.is_kernel;
    varying[index] = asks_lane || from_caller || is_atomic(instruction);
  }
  flow.spread(varying, Flow::Towards::users);
  return varying;
}

void describe_atomic(const Flow& flow, Index index, const std::vector<bool>& varying, Site& site) {
  const ptx::Instruction& atomic = flow[index];
  const bool swaps = atomic.has("cas") || atomic.has("exch");
  const bool native = !ptx::is_float(atomic.type()) && ptx::size_of(atomic.type()) == 4;
  const ptx::Operand& base = address_of(atomic)->elements[0];
  const bool one_address =
      base.kind != Kind::reg ||
      std::ranges::none_of(flow.registers[base.index].writers, [&](Index writer) { return varying[writer]; });
  const auto step = flow.constant(atomic.operands.back());
  const bool result_unused = flow.writes[index].empty() || flow.registers[flow.writes[index][0]].readers.empty();
  const bool counts_lanes = atomic.space == Space::shared && native && atomic.has("add") && step == 1 && result_unused;
  const bool summable = native || (step && atomic.type() == Type::u64 && atomic.has("add"));
  site.aggregated = counts_lanes || (one_address && summable && !swaps && !atomic.has("inc") && !atomic.has("dec"));
  site.retried = !native && !swaps;
}

bool are_adjacent_stores(const ptx::Instruction& first, const ptx::Instruction& second) {
  const auto is_store = [](const ptx::Instruction& access) {
    return access.opcode == Opcode::st && access.space == Space::global;
  };
  if (!is_store(first) || !is_store(second)) return false;
  const ptx::Operand &one = *address_of(first), &other = *address_of(second);
  return one.elements[0].kind == Kind::reg && one.elements[0].index == other.elements[0].index &&
         std::abs(one.value - other.value) < sector_bytes;
}

}  // namespace

void describe_sites(const Flow& flow, std::span<Entry> entries, std::span<Site> sites) {
  Joiner(flow, entries, sites).run();
  const std::vector<bool> varying = varying_instructions(flow);
  const ptx::Instruction* previous = nullptr;
  for (Index index = 0; index < flow.size(); ++index) {
    if (flow.starts_block[index]) previous = nullptr;
    if (!accesses_memory(flow[index])) continue;
    Site& site = sites[entries[index].site];
    site.continues_store = previous != nullptr && are_adjacent_stores(*previous, flow[index]);
    previous = &flow[index];
    site.ordered = orders_memory(flow[index]) || flow[index].has("relaxed");
    if (is_atomic(flow[index])) describe_atomic(flow, index, varying, site);
  }
}

}  // namespace warpgauge::counts
