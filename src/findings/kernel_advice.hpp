#pragma once

#include "record/record.hpp"

namespace warpgauge {

// The resource that the kernel comes closest to using up; nothing without counts.
std::optional<KernelLimit> limit_of(const Record& record, const Kernel& kernel);

// What would make this kernel itself faster, in any order and however small the saving.
std::vector<Finding> advise(const Record& record, const Kernel& kernel);

}  // namespace warpgauge
