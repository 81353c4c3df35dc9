#include "record/names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace warpgauge {
namespace {

int nesting_step(char letter) { return contains("<({[", {&letter, 1}) ? 1 : contains(">)}]", {&letter, 1}) ? -1 : 0; }

// The position of the last `wanted` outside all brackets. An opening bracket is outside its own pair.
std::size_t last_outside_brackets(const std::string& text, char wanted) {
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    depth -= nesting_step(text[i]);
    if (depth == 0 && text[i] == wanted) return i;
  }
  return std::string::npos;
}

bool in_identifier(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::string without_namespaces(const std::string& name) {
  std::string plain;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name.compare(i, 2, "::") != 0 || plain.empty() || !in_identifier(plain.back())) {
      plain += name[i];
      continue;
    }
    while (!plain.empty() && in_identifier(plain.back())) plain.pop_back();
    ++i;
  }
  return plain;
}

// In `vectorized_elementwise_kernel<4, FillFunctor<float>, ...>` it is the first type that tells kernels apart.
std::string first_type_argument(const std::string& plain) {
  for (std::size_t start = plain.find('<'); start < plain.size();) {
    std::size_t end = ++start;
    while (end < plain.size() && in_identifier(plain[end])) ++end;
    if (end - start > 6 && std::isalpha(static_cast<unsigned char>(plain[start])) != 0) {
      return plain.substr(start, end - start);
    }
    start = end;
  }
  return "";
}

}  // namespace

std::string function_name(const std::string& mangled) {
  if (!mangled.starts_with("_Z")) return mangled;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled) return mangled;
  std::string name = demangled.get();
  for (const std::string_view hidden : {"(anonymous namespace)::", "<unnamed>::"}) {
    for (std::size_t at = name.find(hidden); at != std::string::npos; at = name.find(hidden)) {
      name.erase(at, hidden.size());
    }
  }
  name = name.substr(0, last_outside_brackets(name, '('));
  return name.substr(last_outside_brackets(name, ' ') + 1);
}

std::string bare_name(const std::string& name) {
  const std::string plain = without_namespaces(name);
  return plain.substr(0, plain.find('<'));
}

std::string short_name(const std::string& name, std::size_t width) {
  if (name.size() <= width) return name;
  std::string plain = without_namespaces(name);
  if (plain.size() <= width) return plain;
  const std::string base = bare_name(name), argument = first_type_argument(plain);
  constexpr std::size_t least_base = 10, marks = 3;
  if (argument.empty() || width < 2 * least_base) return plain.substr(0, width - 1) + "…";
  const std::string kept = argument.substr(0, width - std::min(base.size(), least_base) - marks);
  const std::size_t room = width - kept.size() - marks;
  return base.size() <= room ? base + "<" + kept + "…>" : base.substr(0, room) + "…<" + kept + ">";
}

}  // namespace warpgauge
