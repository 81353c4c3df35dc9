#pragma once

#include <map>
#include <string>

#include "record/record.hpp"

namespace warpgauge::test {

// What a script saw, by the names that it gave to `note`.
using Notes = std::map<std::string, std::string>;

// Opens the record's page in headless Chromium and runs `script` there, with the helpers of drive.js. A script error,
// the page's or the test's, fails the test. `flags` go to Chromium.
Notes drive(const Record& record, const std::string& script, const std::vector<std::string>& flags = {});
Notes drive_page(const std::string& page, const std::string& script, const std::vector<std::string>& flags = {});

}  // namespace warpgauge::test
