#include "runtime/grammar/cost.h"

namespace sg {
namespace {

double cost_of_one(const Expression& expression) { return cost_of({&expression, 1}); }

}  // namespace

double cost_of(std::span<const Expression> expressions, int level) {
  double cost = 0;
  for (const Expression& expression : expressions) cost += level + cost_of(expression.operands, level + 1);
  return cost;
}

double cost_of(const Place& place) {
  double cost = cost_of(place.numbers);
  for (const Place::Vector& vector : place.vectors) cost += cost_of(vector);
  return cost;
}

double cost_of(const Rule& rule) {
  double cost = rule.probability ? cost_of_one(*rule.probability) : 0;
  for (const Child& child : rule.children)
    cost += cost_of(child.attributes) + cost_of(child.place) + cost_of_one(child.keep);
  return cost;
}

double cost_of(const Symbol& symbol) {
  double cost = cost_of_one(symbol.step) + cost_of_one(symbol.root) + cost_of(symbol.box);
  for (const Rule& rule : symbol.rules) cost += rule.condition ? cost_of_one(*rule.condition) : cost_of(rule);
  if (symbol.observation)
    for (const Observation::Argument& argument : symbol.observation->arguments) cost += cost_of(argument.values);
  return cost;
}

}  // namespace sg
