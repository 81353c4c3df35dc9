#include "gpus/names.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "gpus/catalogue.hpp"

namespace warpgauge {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string nearest_ids(const std::string& name) {
  std::multimap<std::size_t, std::string> by_distance;
  for (const Gpu& card : catalogue()) by_distance.emplace(edit_distance(name, join(words_of(card.id), "")), card.id);
  std::vector<std::string> ids;
  for (auto entry = by_distance.begin(); ids.size() < 4; ++entry) ids.push_back(entry->second);
  return join(ids, ", ");
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char previous = ' ';
  for (const unsigned char letter : lowercase(name)) {
    if (std::isalnum(letter) != 0) {
      const bool same_run = std::isalnum(previous) != 0 && std::isdigit(previous) == std::isdigit(letter);
      if (!same_run) words.emplace_back();
      words.back() += static_cast<char>(letter);
    }
    previous = letter;
  }
  std::erase_if(words, [](const auto& word) { return word == "nvidia" || word == "geforce" || word == "tesla"; });
  return words;
}

std::string id_from_name(std::string_view name) {
  std::string spaced = lowercase(name);
  std::ranges::replace_if(spaced, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  std::vector<std::string> parts;
  for (const std::string_view part : split(spaced, ' ')) {
    if (!words_of(part).empty()) parts.emplace_back(part);
  }
  return parts.empty() ? "gpu" : join(parts, "-");
}

const Gpu& find_gpu(std::string_view name) {
  const std::vector<std::string> asked = words_of(name);
  for (const Gpu& card : catalogue()) {
    if (words_of(card.id) == asked) return card;
  }
  std::vector<const Gpu*> fitting;
  for (const Gpu& card : catalogue()) {
    if (!asked.empty() && words_of(card.name) == asked) return card;
    const std::vector<std::string> known = words_of(card.name);
    const auto is_known = [&](const std::string& word) { return std::ranges::count(known, word) != 0; };
    if (!asked.empty() && std::ranges::all_of(asked, is_known)) fitting.push_back(&card);
  }
  if (fitting.empty()) throw Error("no GPU is called '{}'; the nearest are {}", name, nearest_ids(join(asked, "")));
  // "3060" is the RTX 3060 and not its mobile variant, whose id only adds to that one's.
  std::vector<std::string> ids;
  ids.reserve(fitting.size());
  for (const Gpu* card : fitting) ids.push_back(card->id);
  for (const Gpu* card : fitting) {
    if (card->id == default_gpu || std::ranges::all_of(ids, [&](const auto& id) { return id.starts_with(card->id); })) {
      return *card;
    }
  }
  throw Error("'{}' could be any of {}", name, join(ids, ", "));
}

}  // namespace warpgauge
