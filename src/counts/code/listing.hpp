#pragma once

#include <optional>
#include <vector>

#include "counts/code/work.hpp"
#include "emulator/program.hpp"
#include "record/counts.hpp"

namespace warpgauge::counts {

// Dependent work, one piece after another.
struct Chain {
  float steps = 0, shared_waits = 0, global_waits = 0;

  // In typical cycles, only to tell which of two chains is the longer.
  float length() const { return 4 * steps + 30 * shared_waits + 400 * global_waits; }
};

inline constexpr int further_unrolling = 4;

// What is known about one PTX instruction before it runs.
struct Entry {
  Work work;
  Flops flops;
  emulator::InstructionId issued_with = 0;  // `work` is paid as often as that instruction runs
  std::uint32_t line = 0;                   // in Listing::lines
  Chain chain;                              // at the start of a basic block: the longest through it
  bool barrier = false;

  // In a loop that ptxas unrolls further, the instruction before that loop. The loop's own counting, and the waits in
  // `chain`, are then shared by several rounds.
  std::optional<emulator::InstructionId> overhead_of_loop, waits_of_loop;

  std::optional<MathKind> costly;
  Work excess;                       // over the cheaper form; for a large angle everything is excess
  std::optional<Work> stray_double;  // its excess over single precision, if that is what was meant

  bool crowded = false;       // nearly as many values are alive here as anywhere
  float long_lived_uses = 0;  // the words of such values that it reads and writes

  std::uint32_t site = 0;  // in Listing::sites, if it accesses memory
};

// An instruction that accesses memory.
struct Site {
  emulator::InstructionId instruction = 0;
  float chain_length = 0;  // of its basic block, if it is the first access there

  // ptxas joins neighbouring accesses to shared memory: the first becomes this many times as wide, and the rest 0.
  std::uint8_t widening = 1;

  bool continues_store = false;  // a global store right beside the one before it, as for the fields of a struct
  bool ordered = false;          // an atomic load or store, which cannot race
  bool aggregated = false;       // an atomic that is done once for all the lanes that share an address
  bool retried = false;          // an atomic that shared memory does as a loop of compare-and-swap
};

// A kernel's instructions, and those of all that it calls, as the machine will see them.
struct Listing {
  explicit Listing(const emulator::Kernel& kernel);

  const emulator::Kernel& kernel;
  std::vector<Entry> entries;  // by InstructionId
  std::vector<Site> sites;     // the first stands for accesses that were not foreseen
  std::vector<Location> lines;
  double live_words = 0;
  bool polls_memory = false;  // so its blocks may be waiting for earlier ones
  bool synchronizes_by_hand =
      false;  // through flags or locks in shared memory, where barriers tell only half the story

  const Location& location(emulator::InstructionId instruction) const { return lines[entries[instruction].line]; }
};

}  // namespace warpgauge::counts
