#include "report/gpus/gpus.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cuda/driver.hpp"
#include "gpus/catalogue.hpp"
#include "gpus/names.hpp"
#include "machine/machine.hpp"
#include "report/terminal.hpp"

namespace warpgauge::cli {
namespace fs = std::filesystem;
namespace {

struct GpusOptions {
  std::vector<std::string> names;
  bool measure = false;
  Outputs outputs;
};

void note_if_no_gpu(GpusReport& report) {
  if (!cuda::why_no_gpu().empty())
    report.notes.push_back(fmt::format("This machine has no GPU: {}.", cuda::why_no_gpu()));
}

GpusReport list_cards() {
  GpusReport report{.cards = catalogue(), .local = cuda::local_cards(), .listing = true};
  note_if_no_gpu(report);
  return report;
}

GpusReport compare_cards(const std::vector<std::string>& names) {
  GpusReport report;
  for (const std::string& name : names) report.cards.push_back(find_gpu(name));
  return report;
}

void prepare_folder() {
  std::error_code failure;
  fs::create_directories(user_gpus_folder(), failure);
  if (failure) throw Error("cannot create {}: {}", user_gpus_folder().string(), failure.message());
  check_writable(user_gpus_folder() / "profile.json");
}

fs::path save(const Profile& profile) {
  const std::optional<Gpu>& card = profile.gpu;
  fs::path path = user_gpus_folder() / ((card ? id_from_name(card->name) : "cpu") + ".json");
  const std::string text = to_json(profile);
  profile_from_json(text, "the new profile");  // one that cannot be read back would stop every later command
  write_file(path, text);
  return path;
}

GpusReport report_on(const Profile& profile) {
  GpusReport report{.cpu = profile.cpu};
  if (profile.gpu) report.cards = {*profile.gpu};
  note_if_no_gpu(report);
  return report;
}

int gpus(const GpusOptions& options) {
  const Outputs& outputs = options.outputs;
  outputs.check({});
  for (const auto& path : {outputs.json, outputs.csv}) {
    std::error_code ignored;
    if (path && *path != "-" && fs::equivalent(fs::absolute(*path).parent_path(), user_gpus_folder(), ignored)) {
      throw Error("{} would be taken for a profile or a table of cards; put the report in another folder", *path);
    }
  }
  GpusReport report;
  std::string saved;
  if (options.measure) {
    prepare_folder();
    const Profile profile = measure_machine();
    saved = fmt::format("Profile: {}\n", save(profile).string());
    report = report_on(profile);
  } else {
    report = options.names.empty() ? list_cards() : compare_cards(options.names);
  }
  std::FILE* stream = outputs.any_to_standard_output() ? stderr : stdout;
  fmt::print(stream, "{}{}", render_terminal(report, wants_colour(fileno(stream))), saved);
  if (outputs.json) write_file(*outputs.json, render_json(report));
  if (outputs.csv) write_file(*outputs.csv, render_csv(report));
  if (outputs.html) write_file(*outputs.html, render_html(report));
  return 0;
}

}  // namespace

void add_gpus(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand("gpus", "List, compare or measure cards");
  const auto options = std::make_shared<GpusOptions>();
  auto* names = command.add_option("NAME", options->names, "Cards to show, each against the first")->type_name("");
  command.add_flag("--measure", options->measure, "Measure this machine, and save its profile")->excludes(names);
  add_output_options(command, options->outputs, {"Every figure", "One row a card", "One offline page"});
  command.callback([options, &invocation] {
    if (!invocation.arguments.empty()) throw Error("gpus runs no program, so nothing may follow --");
    invocation.action = [options] { return gpus(*options); };
  });
}

}  // namespace warpgauge::cli
