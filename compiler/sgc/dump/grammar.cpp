#include <fmt/format.h>

#include <array>

#include "compiler/sgc/dump/dump.h"

namespace sgc {
namespace {

using Op = sg::Expression::Op;
using Expressions = std::vector<sg::Expression>;
using Texts = std::vector<std::string>;

std::string joined(const Texts& texts, std::string_view separator = ", ") {
  return fmt::to_string(fmt::join(texts, separator));
}

/// Writes the parts of one symbol, whose attributes its expressions may name.
struct Printer {
  const sg::Grammar& grammar;
  const sg::Symbol& symbol;

  [[nodiscard]] Texts texts(const Expressions& expressions) const {
    Texts result;
    for (const sg::Expression& expression : expressions) result.push_back(text(expression));
    return result;
  }

  [[nodiscard]] std::string tuple(const Expressions& expressions) const {
    return fmt::format("({})", joined(texts(expressions)));
  }

  [[nodiscard]] std::string text(const sg::Expression& expression) const {
    const Op op = expression.op;
    const Texts operands = texts(expression.operands);
    if (op == Op::Number || op == Op::Degrees)
      return fmt::format("{}{}", expression.value, op == Op::Degrees ? "deg" : "");
    if (op == Op::Constant) return grammar.constants[expression.index].name;
    if (op == Op::Attribute) return symbol.attributes[expression.index].name;
    if (op == Op::Name) return grammar.names[expression.index];
    if (op == Op::Negate || op == Op::Not) return fmt::format("({}{})", spelling(op), operands[0]);
    if (op <= Op::Or) return fmt::format("({})", joined(operands, fmt::format(" {} ", spelling(op))));
    if (op == Op::Uniform) return fmt::format("uniform({})", joined(operands, ".."));
    if (op == Op::Any) return "any";
    if (op != Op::Choice) return fmt::format("{}({})", spelling(op), joined(operands));
    Texts alternatives;
    for (std::size_t i = 0; i + 1 < operands.size(); i += 2)
      alternatives.push_back(operands[i] + ": " + operands[i + 1]);
    return fmt::format("choice({})", joined(alternatives));
  }

  [[nodiscard]] std::string text(const sg::Attribute& attribute) const {
    using Kind = sg::Attribute::Kind;
    const Texts numbers = texts(attribute.arguments);
    if (attribute.kind == Kind::Angle) return fmt::format("angle({})", numbers[0]);
    if (attribute.kind == Kind::Direction) return fmt::format("direction({})", numbers[0]);
    if (attribute.kind == Kind::Scale)
      return fmt::format("scale({}..{}, per_octave = {})", numbers[0], numbers[1], numbers[2]);
    if (attribute.kind == Kind::Integer) return joined(numbers, "..");
    if (attribute.kind == Kind::Mirror) return "mirror";
    Texts names;
    for (const int name : attribute.names) names.push_back(grammar.names[name]);
    return fmt::format("{{{}}}", joined(names));
  }

  [[nodiscard]] std::string text(const sg::Place& place) const {
    using Kind = sg::Place::Kind;
    Texts parts;
    if (place.kind == Kind::Anywhere) return "anywhere";
    if (place.kind == Kind::Fixed) return tuple(place.vectors.empty() ? Expressions() : place.vectors[0]);
    if (place.kind == Kind::Normal)
      return fmt::format("normal({}, {})", tuple(place.vectors[0]), tuple(place.vectors[1]));
    if (place.kind == Kind::EachRadius) return fmt::format("each(radius = {})", text(place.numbers[0]));
    if (place.kind == Kind::Choice) {
      for (std::size_t i = 0; i < place.vectors.size(); i++)
        parts.push_back(tuple(place.vectors[i]) + ": " + text(place.numbers[i]));
      return fmt::format("choice({})", joined(parts));
    }
    for (std::size_t axis = 0; axis < place.vectors[0].size(); axis++)
      parts.push_back(text(place.vectors[0][axis]) + ".." + text(place.vectors[1][axis]));
    return fmt::format("{}({})", place.kind == Kind::Uniform ? "uniform" : "each", joined(parts));
  }

  [[nodiscard]] std::string text(const sg::Child& child) const {
    const sg::Symbol& target = grammar.symbols[child.symbol];
    Texts values = texts(child.attributes);
    for (std::size_t i = 0; i < values.size(); i++) values[i].insert(0, target.attributes[i].name + " = ");
    return fmt::format("{}{}{} keep {}", target.name, values.empty() ? "" : fmt::format("({})", joined(values)),
                       target.axes > 0 ? " at " + text(child.place) : "", text(child.keep));
  }

  [[nodiscard]] std::string text(const sg::Rule& rule) const {
    const std::string head = symbol.name + (rule.condition ? " when " + text(*rule.condition) : "") + " -> <";
    Texts children;
    for (const sg::Child& child : rule.children) children.push_back(text(child));
    return fmt::format("{}{}>{};\n", head, joined(children, ",\n" + std::string(head.size(), ' ')),
                       rule.probability ? " : " + text(*rule.probability) : "");
  }

  [[nodiscard]] std::string text(const sg::Observation& observation) const {
    Texts arguments;
    for (const sg::Observation::Argument& argument : observation.arguments) {
      std::string value = argument.values.size() == 1 ? text(argument.values[0]) : tuple(argument.values);
      if (argument.values.empty()) value = '"' + argument.word + '"';
      arguments.push_back(argument.name.empty() ? value : argument.name + " = " + value);
    }
    return fmt::format("observe {} ~ {}({}){};\n", symbol.name, observation.model, joined(arguments),
                       observation.weights.empty() ? "" : " from \"" + observation.weights + '"');
  }

  [[nodiscard]] std::string text() const {
    Texts axes{"x", "y", "z"};
    axes.resize(symbol.axes);
    for (const sg::Attribute& attribute : symbol.attributes) axes.push_back(attribute.name + ": " + text(attribute));
    std::string result = fmt::format("\nsymbol {}: ({}){} root {}{};\n", symbol.name, joined(axes),
                                     symbol.axes > 0 ? " step " + text(symbol.step) : "", text(symbol.root),
                                     symbol.box.empty() ? "" : " box " + tuple(symbol.box));
    for (const sg::Rule& rule : symbol.rules) result += text(rule);
    return result + (symbol.observation ? text(*symbol.observation) : "");
  }
};

}  // namespace

std::string_view spelling(Op op) {
  constexpr std::array<std::string_view, 32> spellings{
      "-",   "!",   "+",     "-",    "*",     "/",      "%",       "^",      "<",     "<=",  ">",
      ">=",  "==",  "!=",    "&&",   "||",    "abs",    "min",     "max",    "sqrt",  "exp", "log",
      "sin", "cos", "floor", "ceil", "round", "choice", "uniform", "normal", "clamp", "any"};
  static_assert(spellings.size() == static_cast<int>(Op::Near) - static_cast<int>(Op::Negate));
  return op == Op::Near ? "near" : spellings.at(static_cast<int>(op) - static_cast<int>(Op::Negate));
}

std::string dump_grammar(const sg::Grammar& grammar) {
  std::string result = fmt::format("grammar {};\n", grammar.name);
  const sg::Symbol none;
  for (const sg::Constant& constant : grammar.constants)
    result += fmt::format("{} {} = {};\n", constant.learned ? "param" : "const", constant.name,
                          Printer{grammar, none}.text(constant.value));
  for (const sg::Symbol& symbol : grammar.symbols) result += Printer{grammar, symbol}.text();
  return result;
}

}  // namespace sgc
