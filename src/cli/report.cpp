#include <unistd.h>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "record/store.hpp"
#include "report/terminal.hpp"

namespace warpgauge::cli {
namespace {

struct ReportOptions {
  std::string record = "last";
  Outputs outputs;
};

int report(const ReportOptions& options) {
  options.outputs.check({options.record});
  const Record record = load_record(options.record);
  std::FILE* stream = options.outputs.any_to_standard_output() ? stderr : stdout;
  fmt::print(stream, "{}", render_terminal(record, wants_colour(fileno(stream))));
  options.outputs.write(record);
  return 0;
}

}  // namespace

void add_report(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand("report", "Render a saved record again");
  const auto options = std::make_shared<ReportOptions>();
  command.add_option("RECORD", options->record, "A record's path, or last (the default) for the newest")->type_name("");
  add_output_options(command, options->outputs);
  command.callback([options, &invocation] {
    if (!invocation.arguments.empty()) throw Error("report runs no program, so nothing may follow --");
    invocation.action = [options] { return report(*options); };
  });
}

}  // namespace warpgauge::cli
