#pragma once

#include "findings/kernel/subject.hpp"

namespace warpgauge::advice {

// About the launch. These work without counts too.
std::optional<Advice> small_grid(const Subject& subject);
std::optional<Advice> tail_wave(const Subject& subject);
std::optional<Advice> partial_warp(const Subject& subject);
std::optional<Advice> low_occupancy(const Subject& subject);

// About the code. These need counts.
std::optional<Advice> uncoalesced(const Subject& subject);
std::optional<Advice> bank_conflicts(const Subject& subject);
std::optional<Advice> atomic_contention(const Subject& subject);
std::optional<Advice> local_memory(const Subject& subject);
std::optional<Advice> divergence(const Subject& subject);
std::optional<Advice> accidental_fp64(const Subject& subject);
std::optional<Advice> slow_math(const Subject& subject);

// The block size that advice suggests.
inline constexpr std::uint32_t good_block_threads = 256;

// Multiplies what a warp pays for however few of its lanes take part.
void scale_warp_work(Counts& counts, double factor);

}  // namespace warpgauge::advice
