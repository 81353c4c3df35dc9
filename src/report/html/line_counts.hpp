#pragma once

#include "record/record.hpp"

namespace warpgauge {

// What the source lines of one kernel do in a launch: the mean over its launches that have counts.
struct KernelLines {
  std::uint32_t kernel = 0;  // in Record::kernels
  std::vector<LineCounts> lines;
};

struct Annotations {
  static constexpr std::size_t max_lines = 2000;  // what a page under 5 MB has room for

  std::vector<KernelLines> kernels;
  std::uint64_t omitted_lines = 0;
};

// Past max_lines, the kernels with the most time keep their lines, and within a kernel the busiest lines stay.
Annotations annotate_lines(const Record& record);

}  // namespace warpgauge
