#include "cli/outputs.hpp"

#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "record/json.hpp"
#include "report/csv.hpp"
#include "report/html/html.hpp"
#include "report/prediction.hpp"
#include "toolchain/nvcc.hpp"

namespace warpgauge::cli {
namespace fs = std::filesystem;
namespace {

template <class Result>
void write_each(const Outputs& outputs, const Result& result) {
  if (outputs.json) write_file(*outputs.json, to_json(result));
  if (outputs.csv) write_file(*outputs.csv, render_csv(result));
  if (outputs.html) write_file(*outputs.html, render_html(result));
}

}  // namespace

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

void Outputs::write(const Record& record) const { write_each(*this, record); }

void Outputs::write(const Forecast& forecast) const { write_each(*this, forecast); }

}  // namespace warpgauge::cli
