#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace warpgauge::counts {

// The sectors of global memory that a launch has read, and those that it has written: a bit for each, in pages that
// appear where memory is touched. All the workers share it.
class Footprint {
  static constexpr std::uint64_t lines_per_word = 16, words_per_page = 512;
  using Page = std::array<std::atomic<std::uint64_t>, words_per_page>;

 public:
  // One worker's way in.
  class Marker {
   public:
    explicit Marker(Footprint& footprint) : footprint_(footprint) {}

    // Takes one bit for each sector of the line, and returns those that were marked before.
    std::uint32_t mark(bool written, std::uint64_t line, std::uint32_t sectors) {
      const std::uint64_t word_number = line / lines_per_word,
                          key = word_number / words_per_page * 2 + (written ? 1 : 0);
      Recent& recent = recent_[key * 0x9E3779B97F4A7C15 >> 55];
      if (recent.page == nullptr || recent.key != key) recent = {key, &footprint_.page(key)};
      std::atomic<std::uint64_t>& word = (*recent.page)[word_number % words_per_page];
      const std::uint64_t shift = line % lines_per_word * 4, bits = std::uint64_t{sectors} << shift;
      std::uint64_t before = word.load(std::memory_order_relaxed);
      if ((before & bits) != bits) before = word.fetch_or(bits, std::memory_order_relaxed);
      return (before >> shift) & 0xF;
    }

   private:
    struct Recent {
      std::uint64_t key = 0;
      Page* page = nullptr;
    };

    Footprint& footprint_;
    std::array<Recent, 512> recent_{};
  };

 private:
  Page& page(std::uint64_t key) {
    const std::scoped_lock lock(mutex_);
    return pages_[key];
  }

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Page> pages_;
};

}  // namespace warpgauge::counts
