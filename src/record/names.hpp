#pragma once

#include <string>

namespace warpgauge {

// A function's name as its author wrote it, without return type and parameters: "ns::reduce<float, 256>".
std::string function_name(const std::string& mangled);

// The same without namespaces or template arguments: "reduce".
std::string bare_name(const std::string& name);

// A function's name in at most `width` letters, giving up namespaces and then template arguments.
std::string short_name(const std::string& name, std::size_t width);

}  // namespace warpgauge
