#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "emulator/lanes/table.hpp"

// The one lane loop. A row is a lambda on one lane's values; its signature says how the slots are read and written.
namespace warpgauge::emulator {

template <class T>
inline constexpr int bits_of = 8 * sizeof(T);

template <class T>
constexpr ptx::Type type_of() {
  using ptx::Type;
  constexpr int size = std::countr_zero(sizeof(T));
  if (std::is_same_v<T, bool>) return Type::pred;
  if (std::is_floating_point_v<T>) return sizeof(T) == sizeof(float) ? Type::f32 : Type::f64;
  return Type(static_cast<int>(std::is_signed_v<T> ? Type::s8 : Type::u8) + size);
}

// How a T lies in its slot.
template <class T>
using Stored = std::conditional_t<(sizeof(T) < sizeof(u32)), std::conditional_t<std::is_signed_v<T>, s32, u32>, T>;

template <class T>
struct Lanes {
  Lanes(Banks banks, Slot slot) : values(banks.at<Stored<T>>(slot)) {}
  T operator[](u32 lane) const { return static_cast<T>(values[lane]); }
  const Stored<T>* values;
};

template <>
struct Lanes<bool> {
  Lanes(Banks banks, Slot slot) : mask(*banks.at<LaneMask>(slot)) {}
  bool operator[](u32 lane) const { return (mask & lane_bits[lane]) != 0; }
  LaneMask mask;
};

// A plain loop would become a call to memmove, or narrow moves that the next wide load has to wait for.
template <u32 count = warp_size, class T>
void copy_lanes(T* to, const T* from) {
  using Chunk = u8 __attribute__((vector_size(32), aligned(1)));
  static_assert(count * sizeof(T) % sizeof(Chunk) == 0);
#pragma GCC unroll 8
  for (u32 i = 0; i < count * sizeof(T) / sizeof(Chunk); ++i)
    reinterpret_cast<Chunk*>(to)[i] = reinterpret_cast<const Chunk*>(from)[i];
}

// An argument that is the same in every lane.
template <class T>
struct Fixed {
  Fixed(Banks banks, Slot slot) : value(*banks.at<Stored<T>>(slot)) {}
  T operator[](u32 /*lane*/) const { return value; }
  T value;
};

template <u32 controls, class Function, class Result, class... Arguments>
struct Lanewise {
  template <std::size_t index, class T>
  using Reader = std::conditional_t<index + controls >= sizeof...(Arguments), Fixed<T>, Lanes<T>>;

  static void run(const Op& op, Banks banks, Context& /*context*/) {
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      loop(banks.at<std::byte>(op.slots[0]), Reader<index, Arguments>(banks, op.slots[index + 1])...);
    }(std::index_sequence_for<Arguments...>{});
  }

  static void loop(void* slot, auto... arguments) {
    if constexpr (std::is_same_v<Result, bool>) {
      LaneMask mask = 0;
      for (u32 lane = 0; lane < warp_size; ++lane) mask |= lane_bits[lane] & -LaneMask{Function{}(arguments[lane]...)};
      *static_cast<LaneMask*>(slot) = mask;
    } else {
      // The result may share its slot with an argument, but then each lane touches only its own element.
#pragma GCC ivdep
      for (u32 lane = 0; lane < warp_size; ++lane)
        static_cast<Stored<Result>*>(slot)[lane] = Function{}(arguments[lane]...);
    }
  }
};

// Whether a row is compiled for every vector target or only once, and how many of its last arguments are controls.
// Rows on 16-bit types are always compiled once.
enum class Use : u8 { rare, common, one_control, two_controls };

class Rows {
 public:
  template <Use use = Use::common, class Function>
  void add(std::string_view name, Function /*function*/) {
    add_with_signature<use, Function>(name, {}, &Function::operator());
  }

  // A template lambda, once for each type, as name.s32 and so on.
  template <Use use, class... Types, class Function>
  void each(std::string_view name, Function /*function*/) {
    (add_instance<use, Function, Types>(name, ptx::name_of(type_of<Types>())), ...);
  }

  // The same for what ignores the sign, as name.b32 and so on.
  template <Use use, class... Types, class Function>
  void each_width(std::string_view name, Function /*function*/) {
    (add_instance<use, Function, Types>(name, sizeof(Types) == 2 ? "b16" : sizeof(Types) == 4 ? "b32" : "b64"), ...);
  }

  Row& insert(std::string_view name, std::string_view suffix, const Handlers& handlers,
              std::initializer_list<ptx::Type> signature);
  const Row* find(const std::string& name) const;

 private:
  template <class Function, class T>
  struct Instance {
    auto operator()(auto... arguments) const { return Function{}.template operator()<T>(arguments...); }
  };

  template <Use use, class Function, class T>
  void add_instance(std::string_view name, std::string_view suffix) {
    add_with_signature<(sizeof(T) < sizeof(u32) ? Use::rare : use), Instance<Function, T>>(
        name, suffix, &Function::template operator()<T>);
  }

  template <Use use, class Function, class Lambda, class Result, class... Arguments>
  void add_with_signature(std::string_view name, std::string_view suffix, Result (Lambda::*)(Arguments...) const) {
    constexpr auto body = Lanewise<0, Function, Result, Arguments...>::run;
    constexpr u32 controls = use == Use::one_control ? 1 : use == Use::two_controls ? 2 : 0;
    Row& row = insert(name, suffix, {}, {type_of<Result>(), type_of<Arguments>()...});
    if constexpr (use == Use::rare) {
      row.handlers = cold<body>;
    } else {
      row.handlers = hot<body>;
      row.controls = controls;
      row.with_fixed_controls = hot<Lanewise<controls, Function, Result, Arguments...>::run>;
    }
  }

  std::unordered_map<std::string, Row> rows_;
};

template <class T, class Wider>
T clamp_to(Wider value) {
  return static_cast<T>(std::clamp<Wider>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

// The GPU's single-precision units give one NaN, whatever went in. Double precision passes payloads on.
inline float canonical(float value) { return std::isnan(value) ? std::bit_cast<float>(0x7FFFFFFF) : value; }
inline double canonical(double value) { return value; }

// Even abs and neg leave a NaN's sign alone and make it quiet.
template <class T>
T unless_nan(T a, T otherwise) {
  return std::isnan(a) ? canonical(a + a) : otherwise;
}

}  // namespace warpgauge::emulator
