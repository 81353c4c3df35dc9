#pragma once

#include <string>
#include <string_view>

#include "record/record.hpp"

namespace warpgauge {

std::string to_json(const Record& record);

// Throws, naming the field, if the text is damaged or comes from a newer format.
Record record_from_json(std::string_view text);

// What the emulator has to say about the launches of one shape. It crosses the event log as JSON.
struct KernelReport {
  std::optional<KernelProfile> profile;  // the mean of the launches so far; it replaces an earlier one
  std::vector<std::uint64_t> sampled_launches;
  std::string why_no_profile;
  std::vector<KernelFault> faults;
};
WARPGAUGE_FIELDS(KernelReport, profile, sampled_launches, why_no_profile, faults)

std::string to_json(const KernelReport& report);
KernelReport kernel_report_from_json(std::string_view text);

}  // namespace warpgauge
