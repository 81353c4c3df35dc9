#pragma once

// WARPGAUGE_FIELDS(Type, a, b) lists a struct's stored members once. `each_field(value, visit)` then calls
// visit("a", value.a) and visit("b", value.b); the JSON reader and writer are such visitors.

#include <array>
#include <concepts>
#include <type_traits>

#define WARPGAUGE_FIELDS(Type, ...)                        \
  template <class Self, class Visit>                       \
    requires std::same_as<std::remove_const_t<Self>, Type> \
  void each_field(Self& self, Visit&& visit) {             \
    WARPGAUGE_EXPAND(WARPGAUGE_VISIT_FIELDS(__VA_ARGS__))  \
  }

// WARPGAUGE_NAMES(Enum, "a", "b") stores an enumeration by these names.
#define WARPGAUGE_NAMES(Enum, ...) \
  constexpr auto names_of(Enum) { return std::array{__VA_ARGS__}; }

// The preprocessor does not recurse, but it rescans: each WARPGAUGE_AGAIN () left behind takes one more field.
#define WARPGAUGE_VISIT_FIELDS(field, ...) \
  visit(#field, self.field);               \
  __VA_OPT__(WARPGAUGE_AGAIN WARPGAUGE_PARENTHESES(__VA_ARGS__))
#define WARPGAUGE_AGAIN() WARPGAUGE_VISIT_FIELDS
#define WARPGAUGE_PARENTHESES ()
#define WARPGAUGE_EXPAND(...) WARPGAUGE_EXPAND16(WARPGAUGE_EXPAND16(WARPGAUGE_EXPAND16(__VA_ARGS__)))
#define WARPGAUGE_EXPAND16(...) WARPGAUGE_EXPAND4(WARPGAUGE_EXPAND4(WARPGAUGE_EXPAND4(WARPGAUGE_EXPAND4(__VA_ARGS__))))
#define WARPGAUGE_EXPAND4(...) WARPGAUGE_EXPAND1(WARPGAUGE_EXPAND1(WARPGAUGE_EXPAND1(WARPGAUGE_EXPAND1(__VA_ARGS__))))
#define WARPGAUGE_EXPAND1(...) __VA_ARGS__
