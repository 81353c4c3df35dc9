#pragma once

// Reads and writes any type that lists its fields. Include this only in source files: the library is slow to compile.

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.hpp"
#include "record/record.hpp"

namespace warpgauge::json {

using Json = nlohmann::ordered_json;

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept Sequence = !std::same_as<T, std::string> && requires(T value) { value.begin(); };

// Invalid UTF-8, as in a Latin-1 source file, becomes U+FFFD.
inline std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json write(double value);
Json write(const TimeBreakdown& time);
Json write(const std::vector<Span>& spans);
Json write(const LineCounts& line);

template <class T>
Json write(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_integral_v<T> || std::same_as<T, std::string>) {
    return value;
  } else if constexpr (Optional<T>) {
    return value ? write(*value) : Json();
  } else if constexpr (Sequence<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(write(item));
    return list;
  } else {
    Json object = Json::object();
    each_field(value, [&](const char* name, const auto& field) { object.emplace(name, write(field)); });
    return object;
  }
}

// A value and the way to it, for errors.
struct Source {
  const Json& json;
  std::string path;

  void require(bool holds, const char* expected) const;
  std::optional<Source> member(const char* name) const;
  Source item(std::size_t index) const;
};

// 2.0 counts: many tools write numbers so.
bool is_whole(const Json& json);

void read(const Source& source, double& value);
void read(const Source& source, bool& value);
void read(const Source& source, std::string& value);
void read(const Source& source, TimeBreakdown& time);
void read(const Source& source, std::vector<Span>& spans);

// A missing field keeps its default, so a record stays readable when fields are added.
template <class T>
void read(const Source& source, T& value) {
  const Json& json = source.json;
  if constexpr (std::is_enum_v<T>) {
    const auto names = names_of(value);
    const auto name = std::ranges::find_if(names, [&](const char* known) { return json == known; });
    source.require(name != names.end(), "a known name");
    value = static_cast<T>(name - names.begin());
  } else if constexpr (std::is_integral_v<T>) {
    source.require(is_whole(json) && (json.get<double>() < 0 ? std::in_range<T>(json.get<std::int64_t>())
                                                             : std::in_range<T>(json.get<std::uint64_t>())),
                   "a whole number in range");
    value = json.get<T>();
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) read(source, value.emplace());
  } else if constexpr (Sequence<T>) {
    if constexpr (requires { value.resize(0); }) value.resize(json.size());
    source.require(json.is_array() && json.size() == value.size(), "a list of the right length");
    for (std::size_t i = 0; i < value.size(); ++i) read(source.item(i), value[i]);
  } else {
    each_field(value, [&](const char* name, auto& field) {
      if (const auto member = source.member(name)) read(*member, field);
    });
  }
}

}  // namespace warpgauge::json
