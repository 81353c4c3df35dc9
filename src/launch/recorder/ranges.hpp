#pragma once

#include <map>

#include "launch/recorder/process_state.hpp"

namespace warpgauge::recorder {

// All the NVTX ranges that have one name and one chain of parents.
struct RangeNode {
  RangeNode* parent = nullptr;
  std::string own_name;
  std::uint32_t depth = 0;
  bool selected = false;  // it or a parent matches --range
  Range totals;

  void add_kernel(Seconds time);
  void add_copy(Seconds time);
};

class Ranges {
 public:
  explicit Ranges(std::string pattern) : pattern_(std::move(pattern)) {}

  const OpenRange& open(ProcessState& process, const events::Range& event, std::string_view name);

  // The range that ends, unless the program closed more than it opened.
  static std::optional<OpenRange> close(ProcessState& process, const events::Range& event);

  // The thread's innermost range. A thread that has none, such as PyTorch's backward pass, works for the latest one.
  static RangeNode* current(const ProcessState& process, std::uint32_t thread);

  // Whether work inside this range, or outside any, was asked for.
  bool selects(const RangeNode* node) const { return pattern_.empty() || (node != nullptr && node->selected); }

  std::vector<Range> finish() const;

 private:
  RangeNode& node_for(RangeNode* parent, std::string name);

  std::string pattern_;
  std::map<std::pair<RangeNode*, std::string>, RangeNode> nodes_;
};

}  // namespace warpgauge::recorder
