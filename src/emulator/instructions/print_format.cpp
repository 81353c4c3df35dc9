#include "emulator/instructions/print_format.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>

namespace warpgauge::emulator {
namespace {

constexpr int widest_field = 1 << 16;

// One conversion, such as %-8.3lf. Its parts are checked, so the C library never sees the kernel's own text.
class Conversion {
 public:
  Conversion(std::string_view& rest, const PrintArguments& arguments) : rest_(rest), arguments_(arguments) {
    flags_ = take_any_of("-+ #0");
    width_ = take_number();
    if (take(".")) precision_ = take_number();
    length_ = take_any_of("hlzjtL");
  }

  // Empty if no known letter follows.
  std::optional<std::string> print() {
    const char letter = rest_.empty() ? '\0' : rest_[0];
    const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (!is_one_of("%diuoxXcsfFeEgGaAp")) return std::nullopt;
    rest_.remove_prefix(1);
    if (letter == '%') return "%";
    if (letter == 'c') return with("", letter, static_cast<int>(arguments_.next(sizeof(int))));
    if (is_one_of("diuoxX")) {
      const bool is_long = length_.find_first_of("lzjt") != std::string_view::npos;
      if (is_long) return with("ll", letter, arguments_.next(sizeof(std::uint64_t)));
      return with(length_ == "h" || length_ == "hh" ? length_ : "", letter,
                  static_cast<int>(arguments_.next(sizeof(int))));
    }
    const std::uint64_t bits = arguments_.next(sizeof(std::uint64_t));
    if (letter == 'p') return with("", letter, reinterpret_cast<void*>(bits));
    if (letter != 's') return with("", letter, std::bit_cast<double>(bits));
    return with("", letter,
                (bits == 0 ? "(null)" : arguments_.text_at(bits, static_cast<std::size_t>(precision_))).c_str());
  }

 private:
  bool take(std::string_view text) {
    const bool is_there = rest_.starts_with(text);
    if (is_there) rest_.remove_prefix(text.size());
    return is_there;
  }

  std::string_view take_any_of(std::string_view letters) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(letters));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  int take_number() {
    int number = 0;
    if (take("*")) {
      number = static_cast<int>(arguments_.next(sizeof(int)));
    } else {
      const std::string_view digits = take_any_of("0123456789");
      std::from_chars(digits.begin(), digits.end(), number);
    }
    return std::clamp(number, -widest_field, widest_field);
  }

  template <class Argument>
  std::string with(std::string_view length, char letter, Argument argument) const {
    const std::string format = "%" + std::string(flags_) + "*.*" + std::string(length) + letter;
    std::string text(std::max(0, std::snprintf(nullptr, 0, format.c_str(), width_, precision_, argument)), '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), width_, precision_, argument);
    return text;
  }

  std::string_view& rest_;
  const PrintArguments& arguments_;
  std::string_view flags_, length_;
  int width_ = 0, precision_ = -1;
};

}  // namespace

std::string format_print(std::string_view format, const PrintArguments& arguments) {
  std::string text;
  for (std::size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
    text += format.substr(0, percent);
    std::string_view rest = format.substr(percent + 1);
    const std::optional<std::string> printed = Conversion(rest, arguments).print();
    text += printed.value_or("%");
    format = printed ? rest : format.substr(percent + 1);
  }
  return text += format;
}

}  // namespace warpgauge::emulator
