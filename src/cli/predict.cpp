#include <unistd.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/run.hpp"
#include "gpus/catalogue.hpp"
#include "model/machine.hpp"
#include "record/store.hpp"
#include "report/prediction.hpp"
#include "report/terminal.hpp"
#include "toolchain/nvcc.hpp"

namespace warpgauge::cli {
namespace {

struct PredictOptions {
  RunOptions run;
  std::vector<std::string> gpus, prices;
};

std::vector<Gpu> choose_cards(const std::vector<std::string>& lists) {
  std::vector<Gpu> cards;
  if (lists.empty()) std::ranges::copy_if(catalogue(), std::back_inserter(cards), can_model);
  for (const std::string& list : lists) {
    for (const std::string_view name : split(list, ',')) {
      if (trim(name).empty()) throw Error("--gpu '{}' has an empty name; write NAME,NAME", printable(list));
      const Gpu& card = find_gpu(trim(name));
      if (std::ranges::count(cards, card.id, &Gpu::id) == 0) cards.push_back(card);
    }
  }
  return cards;
}

// The name of the record to read, or nothing if there is a program to run.
std::optional<std::string> record_named(const std::vector<std::string>& words, const Invocation& invocation) {
  if (words.empty()) return invocation.arguments.empty() ? std::optional("last") : std::nullopt;
  const std::string& name = words.front();
  const bool data =
      access(name.c_str(), R_OK) == 0 && access(name.c_str(), X_OK) != 0 && !is_source(name) && !name.ends_with(".py");
  if (name != "last" && !name.ends_with(".json") && !data) return std::nullopt;
  if (words.size() > 1) throw Error("predict takes one record, and '{}' follows it", printable(words[1]));
  return name;
}

Record read_saved(const std::string& name, const RunOptions& options, const Invocation& invocation) {
  const RunRequest& request = options.request;
  if (!invocation.arguments.empty() || !options.nvcc_flags.empty() || request.emulate || request.sample ||
      !request.counts || request.narrowing.any()) {
    throw Error("{} is a record, so no program runs: it takes no arguments, and no options for running", name);
  }
  options.outputs.check({name});
  return load_record(name);
}

Record run_and_save(const RunOptions& options, const Invocation& invocation) {
  auto [record, fatal_error] = record_program(options, invocation);
  fmt::print(stderr, "\nRecord: {}\n\n", printable(save_record(record).string()));
  if (!fatal_error.empty()) throw Error("{}", fatal_error);
  return std::move(record);
}

int predict(const PredictOptions& options, const Invocation& invocation) {
  const std::vector<Gpu> cards = choose_cards(options.gpus);
  const Prices prices(options.prices, cards);
  const auto name = record_named(options.run.request.program, invocation);
  const Record record = name ? read_saved(*name, options.run, invocation) : run_and_save(options.run, invocation);
  const Forecast result = forecast(record, cards, prices);
  std::FILE* stream = options.run.outputs.any_to_standard_output() ? stderr : stdout;
  fmt::print(stream, "{}", render_terminal(result, wants_colour(fileno(stream))));
  options.run.outputs.write(result);
  return 0;
}

}  // namespace

void add_predict(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand("predict", "Say how a program would do on other cards");
  const auto options = std::make_shared<PredictOptions>();
  command
      .add_option("RECORD|PROGRAM", options->run.request.program,
                  "A record (default: last), source files or an executable")
      ->type_name("");
  command.add_option("--gpu", options->gpus, "The cards (default: the whole catalogue)")
      ->type_name("NAME,...")
      ->allow_extra_args(false);
  command.add_option("--price", options->prices, "Today's price of a card, or with /h its hourly one")
      ->type_name("NAME=USD")
      ->allow_extra_args(false);
  add_running_options(command, options->run);
  add_output_options(
      command, options->run.outputs,
      {"The whole prediction", "One row a card, and one a card and kernel", "One offline page, with a chart"});
  command.footer(
      "A program is run once first, as by `warpgauge run`:\n"
      "  warpgauge predict examples/transpose.cu\n"
      "  warpgauge predict last --gpu h100,h200 --price h100=2.49/h --price h200=3.50/h");
  command.callback(
      [options, &invocation] { invocation.action = [options, &invocation] { return predict(*options, invocation); }; });
}

}  // namespace warpgauge::cli
