#pragma once

// Each pass fills in its part of one function's entries. They run in this order.

#include <span>

#include "counts/code/flow.hpp"
#include "counts/code/listing.hpp"

namespace warpgauge::counts {

// `work` and `flops`.
void lower(const Flow& flow, std::span<Entry> entries);

// The sites' properties, and the `work` of accesses that ptxas joins.
void describe_sites(const Flow& flow, std::span<Entry> entries, std::span<Site> sites);

// `chain`, `barrier`, and the sites' `chain_length`.
void find_chains(const Flow& flow, std::span<Entry> entries, std::span<Site> sites);

// `costly` and `excess`, and then `stray_double`. A math library function has stray doubles if its callers have.
void find_costly_math(const Flow& flow, std::span<Entry> entries);
bool find_stray_doubles(const Flow& flow, std::span<Entry> entries, bool called_with_strays);

// `crowded` and `long_lived_uses`. Returns the most 32-bit words that are alive at once.
double find_pressure(const Flow& flow, std::span<Entry> entries);

bool synchronizes_by_hand(const Flow& flow);
bool polls_memory(const Flow& flow);

// CUDA's math library keeps a few long paths out of line.
inline bool is_math_library(const ptx::Function& function) { return function.name.starts_with("__internal_"); }

}  // namespace warpgauge::counts
