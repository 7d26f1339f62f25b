#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <set>

#include "runtime/grammar/attribute_values.h"
#include "runtime/grammar/cost.h"
#include "runtime/grammar/slots.h"

namespace sg {
namespace {

/// Evaluates a grammar stage by stage, and goes on past a problem wherever that cannot cause false ones.
class Resolver {
 public:
  explicit Resolver(Model& model) : model_(&model), grammar_(model.grammar.get()), slots_(model) {}

  std::vector<Problem> run(const Settings& settings) {
    try {
      set_constants(settings);
      if (!problems_.empty()) return problems_;
      for (const Symbol& symbol : grammar_->symbols) add_planes(symbol);
      for (int plane = 0; plane < static_cast<int>(model_->planes.size()); plane++) expand(plane);
    } catch (const Refusal& refusal) {
      sort_by_place(problems_);
      problems_.push_back(refusal.problem);
      return problems_;
    }
    sort_by_place(problems_);
    return problems_;
  }

 private:
  /// Runs a step for one piece of the source, unless that piece has failed already for another plane.
  template <class Step>
  bool attempt(const void* piece, const Step& step) {
    if (failed_.contains(piece)) return false;
    try {
      step();
      return true;
    } catch (const Refusal& refusal) {
      if (refusal.fatal) throw;
      failed_.insert(piece);
      // A pose or a default keep is written once and used by many.
      const Problem& problem = refusal.problem;
      if (!reported_.emplace(problem.span.file, problem.span.offset, problem.id).second) return false;
      if (std::ssize(problems_) == limits::errors) throw Refusal(too_many_errors(problem.span), true);
      problems_.push_back(problem);
      return false;
    }
  }

  void set_constants(const Settings& settings) {
    for (const Constant& constant : grammar_->constants) {
      const auto setting = settings.find(constant.name);
      double value = 1;
      const auto is_broken = [&](const Expression& part) {
        return part.op == Expression::Op::Constant && failed_.contains(&grammar_->constants[part.index]);
      };
      if (setting != settings.end()) {
        value = setting->second;
      } else if (find_part(constant.value, is_broken) != nullptr) {
        failed_.insert(&constant);
      } else {
        attempt(&constant, [&] { value = finite_value({model_}, constant.value); });
      }
      model_->in_degrees.push_back(is_in_degrees(*model_, constant.value));
      model_->constants.push_back(value);
    }
  }

  /// A symbol with a bad attribute gets no planes.
  void add_planes(const Symbol& symbol) {
    SymbolPlanes& planes = model_->symbols.emplace_back();
    planes.first = static_cast<int>(model_->planes.size());
    double count = 1;
    for (const Attribute& attribute : symbol.attributes) {
      std::vector<double>& values = planes.values.emplace_back();
      attempt(&attribute, [&] { values = declared_values(*model_, attribute); });
      count = std::min(count * static_cast<double>(values.size()), 1e18);
    }
    planes_.spend(count, symbol.span);
    slots_.count_cost(count * cost_of(symbol), symbol.span);
    if (symbol.observation)
      for (const Observation::Argument& argument : symbol.observation->arguments)
        arguments_.spend(count * static_cast<double>(argument.values.size()), argument.span);
    planes.count = static_cast<int>(count);
    for (int index = 0; index < planes.count; index++) {
      Plane& plane = model_->planes.emplace_back();
      plane.symbol = static_cast<int>(model_->symbols.size()) - 1;
      plane.axes = symbol.axes;
      plane.values.resize(planes.values.size());
      for (int i = static_cast<int>(plane.values.size()) - 1, rest = index; i >= 0; i--) {
        plane.values[i] = rest % static_cast<int>(planes.values[i].size());
        rest /= static_cast<int>(planes.values[i].size());
      }
      const Scope scope{model_, planes.first + index};
      if (symbol.axes > 0) attempt(&symbol.step, [&] { plane.step = positive_value(scope, symbol.step, "the step"); });
      attempt(&symbol.root, [&] { plane.root = probability_value(scope, symbol.root, "root"); });
      for (const Expression& side : symbol.box)
        attempt(&side, [&] { positive_value(scope, side, "this side of the box"); });
    }
  }

  void expand(int index) {
    Plane& plane = model_->planes[index];
    const Symbol& symbol = grammar_->symbols[plane.symbol];
    if (symbol.rules.empty()) return;
    slots_.count(static_cast<double>(symbol.rules.size()), symbol.span);
    const Scope scope{model_, index};
    bool sound = true;
    for (int i = 0; i < static_cast<int>(symbol.rules.size()); i++) {
      const Rule& rule = symbol.rules[i];
      sound &= attempt(&rule, [&] {
        if (rule.condition && finite_value(scope, *rule.condition) == 0) return;
        if (rule.condition) slots_.count_cost(cost_of(rule), rule.span);
        Expansion& expansion = plane.expansions.emplace_back(Expansion{.rule = i});
        if (rule.probability) expansion.probability = probability_value(scope, *rule.probability, "this probability");
      });
    }
    if (sound) attempt(&symbol.rules, [&] { share_probability(scope, symbol, plane.expansions); });

    const Frame frame = frame_of(*model_, index);
    for (Expansion& expansion : plane.expansions) {
      const std::vector<Child>& children = symbol.rules[expansion.rule].children;
      for (int i = 0; i < static_cast<int>(children.size()); i++)
        if (model_->symbols[children[i].symbol].count > 0)
          attempt(&children[i].place, [&] { slots_.add(index, frame, {expansion.rule, i}, expansion.slots); });
      slots_.merge(expansion.slots);
    }
    hoist_shared_children(plane);
  }

  static void share_probability(const Scope& scope, const Symbol& symbol, std::vector<Expansion>& expansions) {
    if (expansions.empty())
      refuse(scope, symbol.rules[0].span, "no-rule-applies", fmt::format("no rule of {} applies", symbol.name),
             fmt::format("add a rule for the other cases, such as `{} when ... -> <>;`", symbol.name));
    const auto omitted = [&](const Expansion& expansion) { return !symbol.rules[expansion.rule].probability; };
    const auto sharers = static_cast<double>(std::ranges::count_if(expansions, omitted));
    double written = 0;
    for (const Expansion& expansion : expansions) written += expansion.probability;
    const double left = 1 - written > 1e-15 ? 1 - written : 0;
    std::vector<double> probabilities;
    probabilities.reserve(expansions.size());
    for (const Expansion& expansion : expansions)
      probabilities.push_back(omitted(expansion) ? left / sharers : expansion.probability);
    if (!normalise(probabilities))
      refuse(scope, symbol.rules[expansions.back().rule].span, "rule-total",
             fmt::format("the probabilities of the rules of {} add up to {:g}", symbol.name, written),
             "make them add up to 1, or leave one out and it takes what is left");
    for (std::size_t i = 0; i < expansions.size(); i++) expansions[i].probability = probabilities[i];
  }

  Model* model_;
  const Grammar* grammar_;
  SlotMaker slots_;
  Allowance planes_{limits::planes, "combinations of attribute values"};
  Allowance arguments_{limits::arguments, "numbers for data models, counted for each combination of attribute values",
                       "use fewer attribute values, or observe a child that has fewer"};
  std::set<const void*> failed_;
  std::set<std::tuple<int, int, std::string>> reported_;
  std::vector<Problem> problems_;
};

void check_settings(const Grammar& grammar, const Settings& settings) {
  for (const auto& [name, value] : settings) {
    if (!std::isfinite(value)) throw Error(fmt::format("cannot set {} to {}: it needs a finite number", name, value));
    if (std::ranges::find(grammar.constants, name, &Constant::name) != grammar.constants.end()) continue;
    std::string known;
    for (const Constant& constant : grammar.constants) known += (known.empty() ? "" : ", ") + constant.name;
    throw Error(fmt::format("cannot set {}: the grammar has no const or param of that name (it has {})", name,
                            known.empty() ? "none" : known));
  }
}

}  // namespace

std::shared_ptr<const Model> resolve(std::shared_ptr<const Grammar> grammar, const Settings& settings) {
  check_settings(*grammar, settings);
  auto model = std::make_shared<Model>(Model{.grammar = std::move(grammar)});
  std::vector<Problem> problems = Resolver(*model).run(settings);
  if (!problems.empty()) throw GrammarError(std::move(problems), model->grammar->files);
  return model;
}

}  // namespace sg
