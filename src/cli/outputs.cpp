#include "cli/outputs.hpp"

#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "record/json.hpp"
#include "report/csv.hpp"
#include "report/html/html.hpp"
#include "toolchain/nvcc.hpp"

namespace warpgauge::cli {
namespace fs = std::filesystem;

void Outputs::check(const std::vector<std::string>& inputs) const {
  std::set<fs::path> taken;
  for (const auto& path : {json, csv, html}) {
    if (!path) continue;
    check_writable(*path);
    std::error_code ignored;
    const bool is_input =
        std::ranges::any_of(inputs, [&](const auto& input) { return fs::equivalent(input, *path, ignored); });
    // `run --json a.cu b.cu` is a slip that would cost the user a source file.
    if (is_input || is_source(*path)) throw Error("a report would overwrite {}; name another file for it", *path);
    if (*path != "/dev/null" && !taken.insert(fs::weakly_canonical(fs::absolute(*path), ignored)).second) {
      throw Error("two reports would go to {}", *path == "-" ? "standard output" : *path);
    }
  }
}

void Outputs::write(const Record& record) const {
  if (json) write_file(*json, to_json(record));
  if (csv) write_file(*csv, render_csv(record));
  if (html) write_file(*html, render_html(record));
}

}  // namespace warpgauge::cli
