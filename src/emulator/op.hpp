#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "emulator/observer.hpp"

// Decoded code is a chain of ops, each of which does one thing to all 32 lanes and then jumps to the next.
namespace warpgauge::emulator {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

// What a slot holds: a bit a lane, 32 or 64 bits a lane, an AddressShape or a Site.
// A value under 32 bits lies in the low end of a word, and the rest of that word means nothing.
enum class Width : u8 { predicate, word, wide, shape, site };
inline constexpr std::size_t width_count = 5;
inline constexpr std::size_t slot_alignment = 64;

enum class Rounding : u8 { nearest, zero, down, up };
enum class Denormals : u8 { kept, flushed, either };  // what the CPU must do with them

// A byte offset. Values that outlive a segment lie in the warp's registers, at offsets from 0 up. Constants and
// temporaries lie below `common`, where all the warps of a block share them and keep them in the cache.
using Slot = s32;

struct Banks {
  std::byte* warp;
  std::byte* common;

  template <class T>
  T* at(Slot slot) const {
    return reinterpret_cast<T*>((slot < 0 ? common : warp) + slot);
  }
};

struct Context;
struct Op;
using Handler = void (*)(const Op*, Banks, Context&);

struct Op {
  Handler run = nullptr;
  std::array<Slot, 6> slots{};  // the outputs, then the inputs
  s32 offset = 0;
  u32 flags = 0;
  InstructionId instruction = 0;
  u32 all_slots = 0;  // where Code::slots lists them, for an op that has more than fit above
};

// By VectorTarget.
using Handlers = std::array<Handler, 3>;

#ifdef __x86_64__
inline constexpr bool cpu_can_flush = true;
#else
inline constexpr bool cpu_can_flush = false;
#endif

// Baseline code runs several times slower after wide vectors until the CPU is told that those are done with. The
// compiler would say so after every op, for a fifth of the time. It is said here instead, before any such code.
inline void leave_wide_vectors() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx")) {
    asm volatile("vzeroupper" ::
                     : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
                       "xmm12", "xmm13", "xmm14", "xmm15");
  }
#endif
}

template <auto body>
void run_plain(const Op* op, Banks banks, Context& context) {
  leave_wide_vectors();
  body(*op, banks, context);
  op[1].run(op + 1, banks, context);
}

// `flatten` compiles the body, and all that it calls, with the vector instructions of the target.
#define WARPGAUGE_HANDLER(name, ...)                                                     \
  template <auto body>                                                                   \
  [[gnu::flatten, __VA_ARGS__]] void name(const Op* op, Banks banks, Context& context) { \
    body(*op, banks, context);                                                           \
    op[1].run(op + 1, banks, context);                                                   \
  }
WARPGAUGE_HANDLER(run_baseline, )
#ifdef __x86_64__
WARPGAUGE_HANDLER(run_avx2, gnu::target("avx2,fma,bmi,bmi2,popcnt"))
WARPGAUGE_HANDLER(run_avx512, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,avx2,fma,bmi,bmi2,popcnt"))

template <auto body>
inline constexpr Handlers hot = {run_baseline<body>, run_avx2<body>, run_avx512<body>};
#else
template <auto body>
inline constexpr Handlers hot = {run_baseline<body>, run_baseline<body>, run_baseline<body>};
#endif
#undef WARPGAUGE_HANDLER

// For what is rare or gains nothing from wide vectors: compiled once.
template <auto body>
inline constexpr Handlers cold = {run_plain<body>, run_plain<body>, run_plain<body>};

// 1 << lane as a table, which vectorises on every target.
alignas(slot_alignment) inline constexpr auto lane_bits = [] {
  std::array<LaneMask, warp_size> bits{};
  for (u32 lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

inline u32 first_lane(LaneMask lanes) { return std::countr_zero(lanes); }

template <class Action>
void for_each_lane(LaneMask lanes, Action action) {
  for (; lanes != 0; lanes &= lanes - 1) action(first_lane(lanes));
}

// The same, but quicker for a whole warp and longer in code.
template <class Action>
void for_each_lane_unrolled(LaneMask lanes, Action action) {
  if (lanes != all_lanes) return for_each_lane(lanes, action);
#pragma GCC unroll 8
  for (u32 lane = 0; lane < warp_size; ++lane) action(lane);
}

}  // namespace warpgauge::emulator
