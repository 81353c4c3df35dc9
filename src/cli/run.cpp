#include "cli/run.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "findings/findings.hpp"
#include "record/store.hpp"
#include "report/terminal.hpp"

namespace warpgauge::cli {
namespace {

constexpr const char* emulator = "The emulator, which runs when there is no GPU";

std::string with_sample_flag(const Invocation& invocation) {
  std::vector<std::string> words = invocation.words;
  words.emplace_back("--sample");
  if (!invocation.arguments.empty()) words.emplace_back("--");
  std::ranges::copy(invocation.arguments, std::back_inserter(words));
  return quote_words(words);
}

RunRequest complete_request(const RunOptions& options, const Invocation& invocation) {
  RunRequest request = options.request;
  request.arguments = invocation.arguments;
  request.sample_command = with_sample_flag(invocation);
  for (const std::string& flags : options.nvcc_flags)
    std::ranges::move(split_words(flags), std::back_inserter(request.nvcc_flags));
  return request;
}

int run(const RunOptions& options, const Invocation& invocation) {
  const Outputs& outputs = options.outputs;
  const auto [record, fatal_error] = record_program(options, invocation);
  if (fatal_error.empty() || !record.kernels.empty())
    fmt::print(stderr, "\n{}", render_terminal(record, wants_colour(STDERR_FILENO)));
  fmt::print(stderr, "\nRecord: {}\n", printable(save_record(record).string()));
  outputs.write(record);
  if (outputs.html && outputs.html != "-") fmt::print(stderr, "Page: {}\n", printable(*outputs.html));
  if (!fatal_error.empty()) throw Error("{}", fatal_error);
  return record.program.exit_code;
}

std::string check_seconds(const std::string& text) {
  constexpr double a_year = 3.2e7;
  char* rest = nullptr;
  const double seconds = std::strtod(text.c_str(), &rest);
  return *rest == 0 && seconds > 0 && seconds < a_year ? ""
                                                       : fmt::format("'{}' is not a positive number of seconds", text);
}

}  // namespace

RunResult record_program(const RunOptions& options, const Invocation& invocation) {
  const RunRequest request = complete_request(options, invocation);
  std::vector<std::string> inputs = request.program;
  std::ranges::copy(request.arguments, std::back_inserter(inputs));
  options.outputs.check(inputs);
  prepare_store();
  RunResult result = run_program(request);
  find_causes(result.record);
  return result;
}

void add_running_options(CLI::App& command, RunOptions& options) {
  RunRequest& request = options.request;
  command.add_option("--nvcc-flags", options.nvcc_flags, "Added when building, as in \"-DN=4 -lm\"")
      ->type_name("FLAGS")
      ->allow_extra_args(false);
  command.add_flag_callback(
      "--no-counts", [&request] { request.counts = false; }, "On a GPU, never pause a launch to count what it does");

  command.add_flag("--emulate", request.emulate, "Use it even if there is one")->group(emulator);
  command.add_flag("--sample", request.sample, "Run only some blocks; the program's results are void")->group(emulator);

  const char* narrow = "Narrowing a long run";
  Narrowing& narrowing = request.narrowing;
  command.add_option("--range", narrowing.range, "Only work issued inside matching NVTX ranges")
      ->type_name("NAME")
      ->group(narrow);
  command.add_option("--kernel", narrowing.kernel, "Only matching kernels (any part, or with * and ?)")
      ->type_name("NAME")
      ->group(narrow);
  command.add_option("--delay", narrowing.delay, "Leave out the start")
      ->type_name("SECONDS")
      ->check(check_seconds)
      ->group(narrow);
  command.add_option("--duration", narrowing.duration, "Stop tracing after this long")
      ->type_name("SECONDS")
      ->check(check_seconds)
      ->group(narrow);
}

void add_run(CLI::App& app, Invocation& invocation) {
  CLI::App& command = *app.add_subcommand("run", "Run a CUDA program once, and say where its time goes");
  const auto options = std::make_shared<RunOptions>();
  RunRequest& request = options->request;
  command.add_option("PROGRAM", request.program, "Source files to build, or an executable")->type_name("");
  add_running_options(command, *options);
  command.add_option("--gpu", request.gpu, "The card that it stands for (default h100-sxm)")
      ->type_name("NAME")
      ->group(emulator);
  add_output_options(command, options->outputs);
  command.footer(
      "What follows -- goes to the program. With no PROGRAM it is the whole command:\n"
      "  warpgauge run examples/elementwise.cu\n"
      "  warpgauge run ./solver -- --size 4096\n"
      "  warpgauge run --html report.html -- python train.py");
  command.callback(
      [options, &invocation] { invocation.action = [options, &invocation] { return run(*options, invocation); }; });
}

}  // namespace warpgauge::cli
