#pragma once

// Part of parser.cpp, the one file that sees ANTLR.

#include <SceneParser.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "grammar-dsl/literal.h"
#include "grammar-dsl/syntax.h"

namespace sgc {

/// Turns ANTLR's parse trees into the syntax tree, with one typed function for each rule of Scene.g4.
class TreeBuilder {
  using Scene = generated::SceneParser;
  using Term = syntax::Term;
  using Kind = Term::Kind;
  using Op = sg::Expression::Op;

 public:
  /// `spans` has the place of each of ANTLR's tokens.
  TreeBuilder(Report& report, const std::vector<sg::SourceSpan>& spans) : report_(report), spans_(spans) {}

  void add(Scene::DeclarationContext* node, syntax::File& file) {
    if (auto* title = node->title()) file.titles.push_back(build(title->name()));
    if (auto* import = node->importing()) file.imports.push_back(build(import));
    if (auto* constant = node->constant()) file.constants.push_back(build(constant));
    if (auto* pose = node->namedPose()) file.poses.push_back(build(pose));
    if (auto* symbols = node->symbols()) file.symbols.push_back(build(symbols));
    if (auto* keep = node->defaultKeep()) file.keeps.push_back(build(keep->expression()));
    if (auto* observation = node->observation()) file.observations.push_back(build(observation));
    if (auto* rule = node->production()) file.rules.push_back(build(rule));
  }

 private:
  [[nodiscard]] sg::SourceSpan span(antlr4::Token* token) const { return spans_[token->getTokenIndex()]; }
  [[nodiscard]] sg::SourceSpan span(antlr4::ParserRuleContext* node) const {
    return join(span(node->start), span(node->stop));
  }
  [[nodiscard]] syntax::Word word(antlr4::Token* token) const {
    return {std::string(report_.text(span(token))), span(token)};
  }

  syntax::Word build(Scene::NameContext* node) { return word(node->start); }

  syntax::Word build(Scene::PathContext* node) {
    std::string text;
    for (auto* name : node->name()) text.append(text.empty() ? "" : ".").append(report_.text(span(name)));
    return {std::move(text), span(node)};
  }

  syntax::Word build(antlr4::tree::TerminalNode* string) {
    const syntax::Word quoted = word(string->getSymbol());
    return {quoted.text.substr(1, quoted.text.size() - 2), quoted.span};
  }

  syntax::Import build(Scene::ImportingContext* node) {
    const bool is_file = node->STRING() != nullptr;
    return {is_file ? build(node->STRING()) : build(node->path()), is_file, maybe<syntax::Word>(node->name())};
  }

  syntax::Constant build(Scene::ConstantContext* node) {
    return {build(node->name()), build(node->expression()), node->PARAM() != nullptr};
  }

  syntax::Axis build(Scene::AxisContext* node) {
    syntax::Axis axis{.name = build(node->name()), .kind = maybe<Term>(node->range()), .span = span(node)};
    if (node->names()) axis.names = all<syntax::Word>(node->names()->name());
    return axis;
  }

  syntax::Pose build(Scene::NamedPoseContext* node) {
    return {build(node->name()), all<syntax::Axis>(node->axes()->axis()), maybe<Term>(node->expression())};
  }

  syntax::Symbols build(Scene::SymbolsContext* node) {
    syntax::Symbols symbols{all<syntax::Word>(node->name()), maybe<syntax::Word>(node->path())};
    if (node->axes()) symbols.axes = all<syntax::Axis>(node->axes()->axis());
    for (auto* option : node->symbolOption())
      symbols.options.push_back({word(option->start), build(option->expression())});
    return symbols;
  }

  syntax::Observation build(Scene::ObservationContext* node) {
    return {build(node->path()), build(node->name()), elements(node->arguments()), maybe<syntax::Word>(node->STRING()),
            span(node)};
  }

  syntax::Child build(Scene::ChildContext* node) {
    return {build(node->path()), elements(node->arguments()), maybe<Term>(node->place), maybe<Term>(node->chance),
            span(node)};
  }

  syntax::Rule build(Scene::ProductionContext* node) {
    return {build(node->path()), maybe<Term>(node->condition), all<syntax::Child>(node->child()),
            maybe<Term>(node->probability), span(node)};
  }

  Term build(Scene::ExpressionContext* node) { return chain(node->conjunction(), node->ops); }
  Term build(Scene::ConjunctionContext* node) { return chain(node->negation(), node->ops); }
  Term build(Scene::ComparisonContext* node) { return chain(node->sum(), node->ops); }
  Term build(Scene::SumContext* node) { return chain(node->product(), node->ops); }
  Term build(Scene::ProductContext* node) { return chain(node->factor(), node->ops); }

  Term build(Scene::NegationContext* node) {
    return node->NOT() ? unary(Op::Not, span(node), build(node->negation())) : build(node->comparison());
  }

  Term build(Scene::FactorContext* node) {
    if (node->POWER()) return pair(Kind::Operation, build(node->primary()), build(node->factor()), Op::Power);
    if (node->primary()) return build(node->primary());
    Term term = build(node->factor());
    const bool negative = node->MINUS() != nullptr;
    // A signed number is one literal, so that learning can rewrite it with either sign.
    const bool literal = term.kind == Kind::Number || term.kind == Kind::Degrees;
    if (negative && !literal) return unary(Op::Negate, span(node), std::move(term));
    if (negative) term.value = 0 - term.value;
    if (literal) term.span = span(node);
    return term;
  }

  Term build(Scene::PrimaryContext* node) {
    if (node->NUMBER() || node->DEGREES()) {
      return {node->NUMBER() ? Kind::Number : Kind::Degrees, span(node), {}, {}, number_value(report_, span(node))};
    }
    if (node->STRING()) return {Kind::String, span(node), {}, build(node->STRING()).text};
    if (!node->path()) return {Kind::Tuple, span(node), elements(node->arguments())};
    return {node->arguments() ? Kind::Call : Kind::Name, span(node), elements(node->arguments()),
            build(node->path()).text};
  }

  Term build(Scene::RangeContext* node) {
    const auto ends = node->expression();
    return ends.size() == 1 ? build(ends[0]) : pair(Kind::Range, build(ends[0]), build(ends[1]));
  }

  Term build(Scene::ArgumentContext* node) {
    Term term = build(node->range());
    if (node->expression()) term = pair(Kind::Weighted, std::move(term), build(node->expression()));
    if (!node->name()) return term;
    Term labelled{Kind::Labelled, span(node), {}, build(node->name()).text};
    labelled.operands.push_back(std::move(term));
    return labelled;
  }

  std::vector<Term> elements(Scene::ArgumentsContext* node) {
    return node ? all<Term>(node->argument()) : std::vector<Term>();
  }

  template <class Result, class Node>
  std::optional<Result> maybe(Node* node) {
    return node ? std::optional<Result>(build(node)) : std::nullopt;
  }

  template <class Result, class Node>
  std::vector<Result> all(const std::vector<Node*>& nodes) {
    std::vector<Result> results;
    results.reserve(nodes.size());
    for (Node* node : nodes) results.push_back(build(node));
    return results;
  }

  /// Operands joined from the left.
  template <class Node>
  Term chain(const std::vector<Node*>& operands, const std::vector<antlr4::Token*>& operators) {
    Term term = build(operands[0]);
    for (std::size_t i = 0; i < operators.size(); ++i) {
      term = pair(Kind::Operation, std::move(term), build(operands[i + 1]), binary_op(operators[i]->getType()));
    }
    return term;
  }

  static Term unary(Op op, const sg::SourceSpan& whole, Term operand) {
    Term term{.kind = Kind::Operation, .span = whole, .op = op};
    term.operands.push_back(std::move(operand));
    return term;
  }

  static Term pair(Kind kind, Term left, Term right, Op op = Op::Number) {
    Term term{.kind = kind, .span = join(left.span, right.span), .op = op};
    term.operands.push_back(std::move(left));
    term.operands.push_back(std::move(right));
    return term;
  }

  static Op binary_op(std::size_t type) {
    static constexpr std::pair<std::size_t, Op> operators[] = {
        {Scene::PLUS, Op::Add},
        {Scene::MINUS, Op::Subtract},
        {Scene::TIMES, Op::Multiply},
        {Scene::DIVIDE, Op::Divide},
        {Scene::REMAINDER, Op::Remainder},
        {Scene::LESS, Op::Less},
        {Scene::LESS_EQUAL, Op::LessEqual},
        {Scene::GREATER, Op::Greater},
        {Scene::GREATER_EQUAL, Op::GreaterEqual},
        {Scene::EQUAL, Op::Equal},
        {Scene::NOT_EQUAL, Op::NotEqual},
        {Scene::AND, Op::And},
        {Scene::AND_SIGN, Op::And},
        {Scene::OR, Op::Or},
        {Scene::OR_SIGN, Op::Or},
    };
    return std::ranges::find(operators, type, &std::pair<std::size_t, Op>::first)->second;
  }

  Report& report_;
  const std::vector<sg::SourceSpan>& spans_;
};

}  // namespace sgc
