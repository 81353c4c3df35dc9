#include "emulator/lanes/table.hpp"

#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {

Row& Rows::insert(std::string_view name, std::string_view suffix, const Handlers& handlers,
                  std::initializer_list<ptx::Type> signature) {
  std::string key(name);
  if (!suffix.empty()) key.append(".").append(suffix);
  return rows_[key] = {handlers, *signature.begin(), {signature.begin() + 1, signature.end()}};
}

const Row* Rows::find(const std::string& name) const {
  const auto found = rows_.find(name);
  return found == rows_.end() ? nullptr : &found->second;
}

const Row* find_row(std::string_view name) {
  // Never destroyed: a program may launch kernels from its own static destructors.
  static const Rows& rows = *[] {
    auto* all = new Rows;
    for (const auto add : {add_integer_rows, add_bit_rows, add_comparison_rows, add_float_rows, add_approximate_rows,
                           add_conversion_rows, add_narrow_float_rows, add_shuffle_rows}) {
      add(*all);
    }
    return all;
  }();
  std::string key(name);
  if (const Row* row = rows.find(key)) return row;
  char& kind = key[key.rfind('.') + 1];
  if (kind != 's' && kind != 'u') return nullptr;
  kind = 'b';
  return rows.find(key);
}

}  // namespace warpgauge::emulator
