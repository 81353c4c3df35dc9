#include "gpus/catalogue.hpp"

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/text.hpp"
#include "gpus/card_table.hpp"
#include "gpus/names.hpp"
#include "gpus/profile.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view cards_table =
#include "cards.inc"
    ;
constexpr auto shipped_profiles = std::to_array<std::string_view>({
#include "profiles.inc"
});

// Those with the extension in any letter case, by name, less the hidden ones and the locks that editors leave.
std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(folder, absent)) {
    const std::string name = lowercase(path.filename().string());
    if (name.ends_with(extension) && !name.starts_with('.') && !name.starts_with("~$")) files.push_back(path);
  }
  std::ranges::sort(files);
  return files;
}

bool has_same_figures(const Gpu& reported, const Gpu& known) {
  const auto close = [](double a, double b) { return std::abs(a - b) <= 0.08 * b; };
  return known.architecture.compute_capability == reported.architecture.compute_capability &&
         known.multiprocessors == reported.multiprocessors && close(reported.bandwidth, known.bandwidth) &&
         close(static_cast<double>(reported.memory_bytes), static_cast<double>(known.memory_bytes));
}

// The L40 and the L40S have the same figures, and only the name tells them apart.
int likeness_of_names(const Gpu& reported, const Gpu& known) {
  const std::vector<std::string> words = words_of(reported.name);
  int likeness = 0;
  for (const std::string& word : words_of(known.id)) likeness += std::ranges::count(words, word) != 0 ? 1 : -1;
  return likeness;
}

template <class Cards>
auto* find_same(Cards& cards, const Gpu& reported) {
  decltype(cards.data()) best = nullptr;
  for (auto& card : cards) {
    if (!has_same_figures(reported, card)) continue;
    if (best == nullptr || likeness_of_names(reported, card) > likeness_of_names(reported, *best)) best = &card;
  }
  return best;
}

auto find_id(std::vector<Gpu>& cards, const std::string& id) {
  return std::ranges::find(cards, words_of(id), [](const Gpu& card) { return words_of(card.id); });
}

void add_card(std::vector<Gpu>& cards, const Gpu& card) {
  const auto known = find_id(cards, card.id);
  (known == cards.end() ? cards.emplace_back() : *known) = card;
}

void add_profile(std::vector<Gpu>& cards, const Profile& profile) {
  if (!profile.gpu) return;
  if (Gpu* known = find_same(cards, *profile.gpu)) {
    known->measured = profile.gpu->measured;
    return;
  }
  Gpu card = with_usual_figures(*profile.gpu);
  card.id = id_from_name(card.name);
  while (find_id(cards, card.id) != cards.end()) card.id += "-measured";
  cards.push_back(card);
}

}  // namespace

fs::path user_gpus_folder() { return data_folder() / "gpus"; }

std::vector<Gpu> load_catalogue(const fs::path& folder) {
  std::vector<Gpu> cards = read_cards(cards_table, "cards.csv");
  for (const std::string_view text : shipped_profiles) add_profile(cards, profile_from_json(text, "a shipped profile"));
  for (const fs::path& path : files_in(folder, ".csv")) {
    for (const Gpu& card : read_cards(read_file(path), path)) add_card(cards, card);
  }
  std::vector<Profile> profiles;
  for (const fs::path& path : files_in(folder, ".json")) profiles.push_back(profile_from_json(read_file(path), path));
  std::ranges::stable_sort(profiles, {}, &Profile::created);
  for (const Profile& profile : profiles) add_profile(cards, profile);
  return cards;
}

const std::vector<Gpu>& catalogue() {
  static const std::vector<Gpu> cards = load_catalogue(user_gpus_folder());
  return cards;
}

Gpu identify(Gpu reported) {
  reported = with_usual_figures(std::move(reported));
  const Gpu* card = find_same(catalogue(), reported);
  if (card == nullptr) return reported;
  reported.id = card->id;
  reported.pcie_generation = card->pcie_generation;
  reported.watts = card->watts;
  reported.launch_price_usd = card->launch_price_usd;
  reported.measured = card->measured;
  return reported;
}

}  // namespace warpgauge
