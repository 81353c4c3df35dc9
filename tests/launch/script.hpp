#pragma once

#include <map>

#include "launch/recorder.hpp"
#include "support/records.hpp"

namespace warpgauge::test {

inline constexpr Nanoseconds microsecond = 1000;

// Feeds a recorder with the events of one made-up process.
class Script {
 public:
  explicit Script(const Narrowing& narrowing = {})
      : recorder_({.narrowing = narrowing}, 0, false), log_(recorder_.add_log(1)) {
    send(events::Attach{13000, 13000});
    add_gpu(0);
  }

  template <class Event>
  void send(const Event& event, std::string_view text = {}) {
    recorder_.add(log_, Event::type, {reinterpret_cast<const char*>(&event), sizeof event}, text);
  }

  void add_gpu(std::uint32_t index) {
    send(events::Device{index, {static_cast<char>(index)}, 90, 100 + index, 1 << 30, 1 << 20, 1e9, 1e12}, "card");
  }

  events::TextId text(const std::string& name) {
    const auto [entry, is_new] = texts_.try_emplace(name, texts_.size() + 1);
    if (is_new) send(events::Text{entry->second}, name);
    return entry->second;
  }

  // Returns the call's correlation.
  std::uint32_t call(events::CallKind kind, Nanoseconds start, Nanoseconds end, const std::string& kernel = "") {
    send(events::Call{start, end, kind, text("call"), ++calls_, kernel.empty() ? 0 : text(kernel), 0, 0, 0, 1});
    return calls_;
  }

  void launch(const std::string& kernel, Nanoseconds start, Nanoseconds end, std::uint32_t stream = 7,
              std::uint32_t blocks = 1, std::uint32_t gpu = 0) {
    const std::uint32_t correlation = call(events::CallKind::launch, start, start, kernel);
    send(events::Kernel{{start, end, correlation, gpu, stream}, text(kernel), {{blocks}, {32}}, {16}});
  }

  Record finish(Nanoseconds end) {
    send(events::Detach{end});
    return recorder_.finish({}, {1, end});
  }

 private:
  Recorder recorder_;
  std::size_t log_;
  std::map<std::string, events::TextId> texts_;
  std::uint32_t calls_ = 0;
};

}  // namespace warpgauge::test
