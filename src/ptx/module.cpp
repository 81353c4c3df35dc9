#include "ptx/module.hpp"

#include <charconv>

#include "base/text.hpp"
#include "ptx/body.hpp"
#include "ptx/declaration.hpp"
#include "ptx/lexer.hpp"

namespace warpgauge::ptx {
namespace {

constexpr std::uint64_t most_parameter_bytes = 1 << 20;

void parse_header(Lexer& lexer, Module& module) {
  lexer.expect(".version");
  const std::vector<std::string_view> version = split(lexer.take(Token::Kind::number, "a version"), '.');
  for (const std::string_view part : version) {
    std::uint32_t number = 0;
    std::from_chars(part.begin(), part.end(), number);
    module.version = module.version * 10 + number;
  }
  lexer.expect(".target");
  do {
    const std::string_view word = lexer.take(Token::Kind::name, "a target");
    if (word.starts_with("sm_")) std::from_chars(word.begin() + 3, word.end(), module.target);
    module.debug |= word == "debug";
  } while (lexer.accept(","));
  if (lexer.accept(".address_size") && !lexer.accept("64")) lexer.fail("only 64-bit addresses are supported");
}

Linkage parse_linkage(Lexer& lexer) {
  if (lexer.accept(".visible")) return Linkage::visible;
  if (lexer.accept(".weak") || lexer.accept(".common")) return Linkage::weak;
  return lexer.accept(".extern") ? Linkage::external : Linkage::internal;
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  std::uint64_t end = 0;
  do {
    Variable& parameter = parameters.emplace_back(parse_variable(lexer, parse_qualifiers(lexer)));
    parameter.offset = align_up(end, parameter.alignment);
    end = parameter.offset + parameter.size;
    if (end > most_parameter_bytes) lexer.fail("the parameters are too large");
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

Dim3 parse_dimensions(Lexer& lexer) {
  Dim3 size;
  size.x = parse_count(lexer);
  if (lexer.accept(",")) size.y = parse_count(lexer);
  if (lexer.accept(",")) size.z = parse_count(lexer);
  return size;
}

void parse_tuning(Lexer& lexer, Function& function) {
  while (lexer.at(Token::Kind::directive)) {
    const std::string_view directive = lexer.take().text;
    if (directive == ".pragma") lexer.skip_past(";");
    if (!lexer.at(Token::Kind::number)) continue;
    const Dim3 size = parse_dimensions(lexer);
    if (directive == ".maxntid") function.max_threads = size;
    if (directive == ".reqntid") function.required_threads = size;
  }
}

Function parse_function(Lexer& lexer, Module& module, Linkage linkage) {
  Function function{.linkage = linkage, .ptx_line = lexer.peek().line};
  function.is_kernel = lexer.take().text == ".entry";
  const std::vector<Variable> results = parse_parameters(lexer);
  function.name = lexer.take(Token::Kind::name, "a function's name");
  std::vector<Variable>& variables = function.variables = parse_parameters(lexer);
  function.parameter_count = variables.size();
  function.parameter_bytes = variables.empty() ? 0 : variables.back().offset + variables.back().size;
  function.result_count = results.size();
  variables.insert(variables.end(), results.begin(), results.end());
  parse_tuning(lexer, function);
  function.defined = !lexer.accept(";");
  if (function.defined) parse_body(lexer, module, function);
  return function;
}

void parse_variables(Lexer& lexer, Module& module, Linkage linkage) {
  if (!lexer.at(Token::Kind::directive)) lexer.fail_expecting("a declaration");
  const Qualifiers qualifiers = parse_qualifiers(lexer);
  do {
    module.variables.emplace_back(parse_variable(lexer, qualifiers)).linkage = linkage;
  } while (lexer.accept(","));
  lexer.expect(";");
}

void parse_statement(Lexer& lexer, Module& module) {
  if (lexer.accept(";")) return;
  if (lexer.accept(".file")) return parse_file(lexer, module);
  if (lexer.accept(".section")) return lexer.skip_past("}");
  if (lexer.accept(".pragma") || lexer.accept(".alias")) return lexer.skip_past(";");
  const Linkage linkage = parse_linkage(lexer);
  if (!lexer.at(".entry") && !lexer.at(".func")) return parse_variables(lexer, module, linkage);
  module.functions.push_back(parse_function(lexer, module, linkage));
}

}  // namespace

std::vector<SourceLine> Module::source_lines(const Instruction& instruction) const {
  std::vector<SourceLine> lines;
  for (std::uint32_t at = instruction.location; at != no_location; at = locations[at].inlined_at) {
    const auto file = files.find(locations[at].file);
    if (file != files.end()) lines.push_back({file->second, locations[at].line});
  }
  return lines;
}

Module parse(std::string_view text) {
  Lexer lexer(text);
  Module module;
  parse_header(lexer, module);
  while (!lexer.at(Token::Kind::end)) parse_statement(lexer, module);
  return module;
}

}  // namespace warpgauge::ptx
