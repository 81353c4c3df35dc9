#include "ptx/body.hpp"

#include <map>
#include <tuple>
#include <utility>

#include "ptx/declaration.hpp"
#include "ptx/scopes.hpp"

namespace warpgauge::ptx {
namespace {

using Kind = Operand::Kind;

void classify(Instruction& instruction) {
  const std::vector<std::string_view> words = instruction.words();
  instruction.opcode = opcode_named(words[0]);
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (const Type type = type_named(words[i]); type != Type::none) {
      instruction.types.push_back(type);
    } else if (const std::uint32_t size = vector_size_named(words[i])) {
      instruction.vector_size = size;
    } else if (instruction.space == Space::generic) {
      instruction.space = space_named(words[i]).value_or(Space::generic);
    }
  }
}

class BodyParser {
 public:
  BodyParser(Lexer& lexer, Module& module, Function& function)
      : lexer_(lexer), module_(module), function_(function), scopes_(function, lexer) {}

  void parse() {
    const std::vector<Variable> parameters = function_.variables;  // their names must outlive the scope
    scopes_.open();
    for (std::uint32_t i = 0; i < parameters.size(); ++i) scopes_.declare_variable(parameters[i].name, i);
    parse_scope();
    scopes_.close();
  }

 private:
  void parse_scope() {
    const Lexer::Nesting nesting(lexer_);
    lexer_.expect("{");
    scopes_.open();
    while (!lexer_.at("}")) parse_statement();
    scopes_.close();
    lexer_.take();
  }

  void parse_statement() {
    if (lexer_.accept(";")) return;
    if (lexer_.at("{")) return parse_scope();
    if (lexer_.accept(".loc")) return parse_location();
    if (lexer_.accept(".file")) return parse_file(lexer_, module_);
    if (lexer_.accept(".pragma")) return lexer_.skip_past(";");
    if (lexer_.at(Token::Kind::directive)) return parse_declaration();

    Instruction instruction{.ptx_line = lexer_.peek().line, .location = location_};
    if (lexer_.accept("@")) instruction.guard = parse_name();
    const std::string_view name = lexer_.take(Token::Kind::name, "an instruction");
    if (!instruction.guard && lexer_.accept(":")) return parse_label(name);
    instruction.name = name;
    while (lexer_.at(Token::Kind::directive)) instruction.name += lexer_.take().text;
    classify(instruction);
    parse_operands(instruction);
    lexer_.expect(";");
    function_.instructions.push_back(std::move(instruction));
  }

  void parse_label(std::string_view name) {
    if (lexer_.at(".callprototype") || lexer_.at(".calltargets")) return lexer_.skip_past(";");
    const std::uint32_t label = scopes_.define_label(name);
    if (!lexer_.accept(".branchtargets")) return;
    do {
      const std::uint32_t target = parse_label_reference().index;
      function_.labels[label].targets.push_back(target);
    } while (lexer_.accept(","));
  }

  void parse_declaration() {
    const bool is_register = lexer_.at(".reg");
    const Qualifiers qualifiers = parse_qualifiers(lexer_);
    do {
      const std::string_view name = lexer_.peek().text;
      if (is_register) {
        parse_register(qualifiers);
      } else if (qualifiers.space == Space::global || qualifiers.space == Space::constant) {
        module_.variables.push_back(parse_variable(lexer_, qualifiers));
      } else {
        scopes_.declare_variable(name, function_.variables.size());
        function_.variables.push_back(parse_variable(lexer_, qualifiers));
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_register(const Qualifiers& qualifiers) {
    const std::string_view name = lexer_.take(Token::Kind::name, "a register");
    if (!lexer_.accept("<")) return scopes_.declare_register(name, qualifiers.type, qualifiers.vector_size);
    scopes_.declare_registers(name, qualifiers.type, parse_count(lexer_));
    lexer_.expect(">");
  }

  using Position = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;

  Position parse_position() {
    const auto number = [&] { return static_cast<std::uint32_t>(parse_count(lexer_)); };
    return Position{number(), number(), number()};
  }

  std::uint32_t add_location(const Position& position, std::uint32_t inlined_at) {
    const auto [file, line, column] = position;
    module_.locations.push_back({file, line, column, inlined_at});
    return latest_location_[position] = module_.locations.size() - 1;
  }

  // `inlined_at` gives only a position. The latest .loc at that position holds the rest of the chain.
  void parse_location() {
    const Position position = parse_position();
    std::uint32_t inlined_at = no_location;
    while (lexer_.accept(",")) {
      if (lexer_.accept("inlined_at")) {
        const Position call = parse_position();
        const auto found = latest_location_.find(call);
        inlined_at = found == latest_location_.end() ? add_location(call, no_location) : found->second;
      } else {
        lexer_.expect("function_name");
        lexer_.take();
        if (lexer_.at("+")) parse_constant(lexer_);
      }
    }
    location_ = add_location(position, inlined_at);
  }

  void parse_operands(Instruction& instruction) {
    std::vector<Operand>& operands = instruction.operands;
    if (instruction.opcode == Opcode::call) return parse_call(operands);
    if (lexer_.at(";")) return;
    do {
      const bool is_label =
          instruction.opcode == Opcode::bra || (instruction.opcode == Opcode::brx && !operands.empty());
      operands.push_back(is_label ? parse_label_reference() : parse_operand());
      if (lexer_.accept("|")) {
        operands.back() = {.kind = Kind::list, .elements = {operands.back(), parse_operand()}};
      }
    } while (lexer_.accept(","));
  }

  void parse_call(std::vector<Operand>& operands) {
    operands.assign(3, {.kind = Kind::list});
    if (lexer_.accept("(")) {
      operands[0] = parse_list(")");
      lexer_.expect(",");
    }
    operands[1] = parse_name();
    while (lexer_.accept(",")) {
      if (lexer_.accept("(")) {
        operands[2] = parse_list(")");
      } else {
        lexer_.take(Token::Kind::name, "a prototype");
      }
    }
  }

  Operand parse_label_reference() {
    return {.kind = Kind::label, .index = scopes_.refer_to_label(lexer_.take(Token::Kind::name, "a label"))};
  }

  Operand parse_name() {
    const bool negated = lexer_.accept("!");
    Operand operand = scopes_.find(lexer_.take(Token::Kind::name, "a name"));
    operand.negated = negated;
    return operand;
  }

  Operand parse_list(std::string_view closing) {
    Operand list{.kind = Kind::list};
    if (lexer_.accept(closing)) return list;
    do list.elements.push_back(parse_operand());
    while (lexer_.accept(","));
    lexer_.expect(closing);
    return list;
  }

  Operand parse_address() {
    Operand address = parse_list("]");
    if (address.elements.empty()) lexer_.fail("an address is empty");
    address.kind = Kind::address;
    address.value = std::exchange(address.elements[0].value, 0);
    return address;
  }

  bool name_follows_mark() const {
    Lexer ahead = lexer_;
    ahead.take();
    return ahead.at(Token::Kind::name) && !ahead.at("WARP_SZ");
  }

  Operand parse_operand() {
    const Lexer::Nesting nesting(lexer_);
    if (lexer_.accept("_")) return {};
    if (lexer_.accept("{")) return parse_list("}");
    if (lexer_.accept("[")) return parse_address();
    if ((lexer_.at("-") || lexer_.at("!")) && name_follows_mark()) {
      lexer_.take();
      Operand operand = parse_name();
      operand.negated = true;
      return operand;
    }
    if (!lexer_.at(Token::Kind::name) || lexer_.at("WARP_SZ")) return parse_constant(lexer_);
    Operand operand = parse_name();
    if (lexer_.at("+") || lexer_.at("-")) operand.value = parse_constant(lexer_).value;
    return operand;
  }

  Lexer& lexer_;
  Module& module_;
  Function& function_;
  Scopes scopes_;
  std::uint32_t location_ = no_location;
  std::map<Position, std::uint32_t> latest_location_;
};

}  // namespace

void parse_body(Lexer& lexer, Module& module, Function& function) { BodyParser(lexer, module, function).parse(); }

void parse_file(Lexer& lexer, Module& module) {
  std::string& path = module.files[parse_count(lexer)];
  path.clear();
  const std::string_view quoted = lexer.take(Token::Kind::string, "a file name");
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    const std::string_view octal = quoted.substr(i + 1, 3);
    if (quoted[i] == '\\' && octal.find_first_not_of("01234567") == std::string_view::npos) {
      path += static_cast<char>(std::stoi(std::string(octal), nullptr, 8));
      i += octal.size();
    } else {
      path += quoted[quoted[i] == '\\' ? ++i : i];
    }
  }
  while (lexer.accept(",")) parse_constant(lexer);
}

}  // namespace warpgauge::ptx
