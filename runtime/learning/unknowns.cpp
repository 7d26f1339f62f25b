#include "runtime/learning/unknowns.h"

#include <fmt/core.h>

#include <cmath>

#include "runtime/grammar/evaluate.h"

namespace sg::em {
namespace {

using Op = Expression::Op;

/// A number, or arithmetic on numbers alone such as 1/3.
bool is_literal(const Expression& expression) {
  return expression.span.length > 0 && !uses_any(expression, {Op::Constant, Op::Attribute, Op::Name, Op::Choice,
                                                              Op::Uniform, Op::Normal, Op::Clamp, Op::Any, Op::Near});
}

void make_number(Expression& expression, double value, bool degrees) {
  expression = {.op = degrees ? Op::Degrees : Op::Number, .value = value, .span = expression.span};
}

/// How many of an expression's operands it is proportional to.
int factors_of(const Expression& expression) {
  if (expression.op == Op::Multiply) return 2;
  return expression.op == Op::Divide ? 1 : 0;
}

}  // namespace

std::string fitted_argument(const DataModelKind& kind, const Observation& observation, std::size_t index) {
  auto next = kind.parameters.begin();
  std::string name;
  for (const Observation::Argument& argument : std::span(observation.arguments).first(index + 1)) {
    if (!argument.name.empty()) next = std::ranges::find(kind.parameters, argument.name);
    name = next != kind.parameters.end() ? *next++ : "";
  }
  return std::ranges::count(kind.fit.arguments, name) > 0 ? name : "";
}

/// Walks the grammar once, and sorts every number by the role that it plays.
class Unknowns::Finder {
 public:
  explicit Finder(Unknowns& unknowns)
      : unknowns_(unknowns), grammar_(*unknowns.grammar_), roles_(grammar_.constants.size()) {
    for (const Constant& constant : grammar_.constants)
      follows_param_.push_back(constant.learned || uses_param(constant.value));
  }

  void visit_symbol(int index, const DataModelRegistry& registry, bool hold_root) {
    Symbol& symbol = grammar_.symbols[index];
    for (const Attribute& attribute : symbol.attributes)
      for (const Expression& argument : attribute.arguments) mark(argument, Shape);
    mark(symbol.step, Shape);
    if (!hold_root) probability(symbol.root, "root of " + symbol.name);
    if (hold_root) mark(symbol.root, Smooth);
    const std::map<int, double> fills = fillable_rules(index);
    for (int i = 0; i < std::ssize(symbol.rules); i++) {
      Rule& rule = symbol.rules[i];
      const std::string name = fmt::format("rule {} of {}", i + 1, symbol.name);
      if (rule.condition) mark(*rule.condition, Shape);
      for (Child& child : rule.children)
        visit_child(child, fmt::format("{} in {}", grammar_.symbols[child.symbol].name, symbol.name));
      if (rule.probability) {
        probability(*rule.probability, name);
      } else if (fills.contains(i)) {
        rule.probability = {.value = fills.at(i), .span = {rule.span.file, rule.span.offset + rule.span.length, 0}};
        add(*rule.probability, name, true);
      }
    }
    if (symbol.observation) visit_observation(symbol, registry);
  }

  void add_params() {
    for (int i = 0; i < std::ssize(roles_); i++) {
      Constant& constant = grammar_.constants[i];
      if (!constant.learned) continue;
      if (roles_[i] == 0 || (roles_[i] & Shape) != 0) {
        unknowns_.held_params_.push_back(i);
        continue;
      }
      make_number(constant.value, scope().constants[i], scope().in_degrees[i]);
      add(constant.value, "param " + constant.name, roles_[i] == Share && constant.value.value > 0);
    }
  }

 private:
  /// A use that decides which bricks and edges there are has no gradient to follow.
  enum Role { Share = 1, Smooth = 2, Shape = 4 };

  [[nodiscard]] const Model& scope() const { return unknowns_.scope_; }

  [[nodiscard]] bool uses_param(const Expression& expression) const {
    const auto follows = [&](const Expression& part) { return part.op == Op::Constant && follows_param_[part.index]; };
    return find_part(expression, follows) != nullptr;
  }

  void mark(const Expression& expression, Role role) {
    if (expression.op == Op::Constant && (roles_[expression.index] & role) == 0) {
      roles_[expression.index] |= role;
      mark(grammar_.constants[expression.index].value, role);
    }
    for (const Expression& operand : expression.operands) mark(operand, role);
  }

  void add(Expression& number, std::string name, bool share) {
    const auto [entry, is_new] = unknowns_.by_span_.try_emplace(key_of(number.span), unknowns_.all_.size());
    if (is_new) unknowns_.all_.push_back({std::move(name), number.span, number.value, number.op == Op::Degrees, share});
    unknowns_.all_[entry->second].uses.push_back(&number);
  }

  void number(Expression& expression, const std::string& name, bool share = false) {
    if (!is_literal(expression)) return mark(expression, Smooth);
    const double value = evaluate(scope(), -1, expression);
    if (value == 0 || value == 1) return;
    make_number(expression, value, is_in_degrees(scope(), expression));
    add(expression, name, share);
  }

  void probability(Expression& expression, const std::string& name) {
    if (is_literal(expression)) return number(expression, name, true);
    if (expression.op == Op::Constant && grammar_.constants[expression.index].learned) return mark(expression, Share);
    for (int i = 0; i < factors_of(expression); i++) {
      Expression& factor = expression.operands[i];
      const Expression& other = expression.operands[1 - i];
      if (uses_param(other)) continue;
      // The literal in `1e-8 * (t == 0)` is a probability, and that in `2 * RATE` is not.
      const bool sets_level = uses_any(other, {Op::Attribute}) && !uses_any(factor, {Op::Attribute, Op::Constant});
      if (uses_param(factor) || sets_level) return probability(factor, name);
    }
    mark(expression, Smooth);
  }

  void visit_value(Expression& value, const std::string& name) {
    std::vector<Expression>& operands = value.operands;
    if (value.op == Op::Constant) mark(value, Shape);
    for (std::size_t i = 0; i < operands.size(); i++) {
      if (value.op == Op::Choice && i % 2 == 1) {
        probability(operands[i], fmt::format("choice {} of {}", (i + 1) / 2, name));
      } else if (value.op == Op::Normal && !uses_any(operands[i], {Op::Choice, Op::Normal})) {
        number(operands[i], (i == 0 ? "mean of " : "sigma of ") + name);
      } else {
        visit_value(operands[i], name);
      }
    }
  }

  void visit_child(Child& child, const std::string& name) {
    for (std::size_t i = 0; i < child.attributes.size(); i++)
      visit_value(child.attributes[i], grammar_.symbols[child.symbol].attributes[i].name + " of " + name);
    Place& place = child.place;
    for (std::size_t i = 0; i < place.vectors.size(); i++) {
      Place::Vector& vector = place.vectors[i];
      for (std::size_t axis = 0; axis < vector.size(); axis++) {
        const std::string along = vector.front().span == vector.back().span ? "" : fmt::format(" {}", "xyz"[axis]);
        if (place.kind == Place::Kind::Normal)
          number(vector[axis], fmt::format("{}{} of {}", i == 0 ? "mean" : "sigma", along, name));
        else
          mark(vector[axis], Shape);
      }
    }
    for (std::size_t i = 0; i < place.numbers.size(); i++) {
      if (place.kind == Place::Kind::Choice)
        probability(place.numbers[i], fmt::format("place {} of {}", i + 1, name));
      else
        mark(place.numbers[i], Shape);
    }
    const bool own_keep =
        child.keep.span.offset >= child.span.offset && child.keep.span.offset < child.span.offset + child.span.length;
    probability(child.keep, own_keep ? "keep of " + name : "keep");
  }

  void visit_observation(Symbol& symbol, const DataModelRegistry& registry) {
    Observation& observation = symbol.observation.value();
    const auto kind = registry.find(observation.model);
    for (std::size_t i = 0; i < observation.arguments.size(); i++) {
      const std::string name = kind != registry.end() ? fitted_argument(kind->second, observation, i) : "";
      std::vector<Expression>& values = observation.arguments[i].values;
      for (std::size_t j = 0; j < values.size(); j++) {
        const std::string which = values.size() > 1 ? fmt::format(" {}", j + 1) : "";
        if (name.empty())
          mark(values[j], Shape);
        else
          number(values[j], fmt::format("{}{} of {} ~ {}", name, which, symbol.name, observation.model));
      }
    }
  }

  /// The rules without a probability that one number can stand for, with that number: they always compete with the
  /// same rules, and those have the same probabilities for every brick.
  [[nodiscard]] std::map<int, double> fillable_rules(int symbol) const {
    const std::vector<Rule>& rules = grammar_.symbols[symbol].rules;
    const auto varies = [&](const Expansion& rival) {
      return rules[rival.rule].probability && uses_any(*rules[rival.rule].probability, {Op::Attribute});
    };
    std::map<int, const Plane*> first_plane;
    std::map<int, double> fills;
    const SymbolPlanes& planes = scope().symbols[symbol];
    for (const Plane& plane : std::span(scope().planes).subspan(planes.first, planes.count)) {
      const bool uneven = std::ranges::any_of(plane.expansions, varies);
      for (const Expansion& expansion : plane.expansions) {
        if (rules[expansion.rule].probability) continue;
        const auto [first, is_new] = first_plane.try_emplace(expansion.rule, &plane);
        if (is_new && expansion.probability > 0 && expansion.probability < 1)
          fills[expansion.rule] = expansion.probability;
        if (uneven ||
            !std::ranges::equal(plane.expansions, first->second->expansions, {}, &Expansion::rule, &Expansion::rule))
          fills.erase(expansion.rule);
      }
    }
    return fills;
  }

  Unknowns& unknowns_;
  Grammar& grammar_;
  std::vector<int> roles_;  ///< By constant.
  std::vector<bool> follows_param_;
};

Unknowns::Unknowns(const Model& model, const DataModelRegistry& registry, const std::set<int>& held_roots)
    : grammar_(std::make_shared<Grammar>(*model.grammar)), scope_(model) {
  scope_.grammar = grammar_;
  for (int i = 0; i < std::ssize(model.constants); i++) {
    Expression& value = grammar_->constants[i].value;
    if (evaluate(model, -1, value) == model.constants[i]) continue;
    make_number(value, model.constants[i], model.in_degrees[i]);
    overridden_.push_back(i);
  }
  Finder finder(*this);
  for (int symbol = 0; symbol < std::ssize(model.symbols); symbol++)
    finder.visit_symbol(symbol, registry, held_roots.contains(symbol));
  finder.add_params();
}

void Unknowns::set(int unknown, double value) {
  for (Expression* use : all_[unknown].uses) use->value = value;
  for (std::size_t i = 0; i < scope_.constants.size(); i++)
    scope_.constants[i] = evaluate(scope_, -1, grammar_->constants[i].value);
}

std::vector<double> Unknowns::values() const {
  std::vector<double> values(all_.size());
  for (int i = 0; i < std::ssize(all_); i++) values[i] = value(i);
  return values;
}

void Unknowns::set_values(std::span<const double> values) {
  for (int i = 0; i < std::ssize(all_); i++) set(i, values[i]);
}

void Unknowns::set_weights_file(int symbol, std::string name) {
  if (auto& observation = grammar_->symbols[symbol].observation) observation->weights = std::move(name);
}

std::shared_ptr<const Model> Unknowns::resolve() const { return sg::resolve(std::make_shared<Grammar>(*grammar_)); }

std::optional<int> Unknowns::find(const Expression& expression) const {
  if (expression.op == Op::Constant) {
    const Constant& constant = grammar_->constants[expression.index];
    return constant.learned ? find(constant.value) : std::nullopt;
  }
  const auto found = by_span_.find(key_of(expression.span));
  return found != by_span_.end() ? std::optional(found->second) : std::nullopt;
}

void Unknowns::collect(const Expression& expression, std::set<int>& found) const {
  std::vector<const Expression*> open{&expression};
  std::set<int> constants;
  while (!open.empty()) {
    const Expression& part = *open.back();
    open.pop_back();
    if (const std::optional<int> unknown = find(part)) found.insert(*unknown);
    if (part.op == Op::Constant && constants.insert(part.index).second)
      open.push_back(&grammar_->constants[part.index].value);
    for (const Expression& operand : part.operands) open.push_back(&operand);
  }
}

std::optional<Multiple> Unknowns::as_multiple(int plane, const Expression& probability) const {
  if (const std::optional<int> unknown = find(probability))
    return all_[*unknown].share ? std::optional(Multiple{*unknown}) : std::nullopt;
  for (int i = 0; i < factors_of(probability); i++) {
    std::optional<Multiple> multiple = as_multiple(plane, probability.operands[i]);
    if (!multiple) continue;
    multiple->coefficient =
        apply(probability.op, multiple->coefficient, evaluate(scope_, plane, probability.operands[1 - i]));
    return multiple;
  }
  return std::nullopt;
}

}  // namespace sg::em
