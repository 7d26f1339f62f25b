#include "runtime/learning/shares.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace sg::em {
namespace {

constexpr double impossible = -std::numeric_limits<double>::infinity();
/// An outcome that never happened counts as this much of one, since a probability of 0 could never grow again.
constexpr double rarest_count = 0.01;
/// Leaves a draw that never happened as it is.
constexpr double imagined_trials = 1e-9;
constexpr double total_tolerance = 1e-3;
constexpr int most_passes = 10'000;

double trials_of(const Draw& draw) {
  double trials = imagined_trials;
  for (const Draw::Outcome& outcome : draw.outcomes) trials += outcome.count;
  return trials;
}

std::pair<int, int> place_of(const Draw::Outcome& outcome) {
  if (outcome.probability == nullptr) return {-1, -1};
  return {outcome.probability->span.file, outcome.probability->span.offset};
}

/// Maximises the sum of count × log(value) over variables that must meet linear totals, by ascent on the totals'
/// Lagrange multipliers. A variable is its count over its price; where it is in one total only, one pass is exact.
class Budgets {
 public:
  using Coefficients = std::map<int, double>;  ///< By unknown.

  void add_count(int variable, double count) { variables_[variable].count += count; }

  /// `rest` is the count of an outcome that takes what is left, if there is one.
  void add_total(Coefficients coefficients, double budget, std::optional<double> rest) {
    const auto [entry, is_new] = known_.try_emplace({coefficients, budget, rest.has_value()}, totals_.size());
    const int own = -1 - static_cast<int>(entry->second);
    if (rest) {
      add_count(own, *rest);
      coefficients[own] = 1;
    }
    if (is_new) totals_.push_back({std::move(coefficients), budget});
  }

  bool solve() {
    double error = 1;
    for (int pass = 0; pass < most_passes && error > 1e-12; pass++) {
      for (Total& total : totals_) meet(total);
      error = 0;
      for (const Total& total : totals_) {
        double sum = 0;
        for (const auto& [variable, coefficient] : total.coefficients) sum += coefficient * value(variable);
        if (!std::isfinite(sum)) return false;
        error = std::max(error, std::abs(sum - total.budget));
      }
    }
    return error < total_tolerance / 10;
  }

  [[nodiscard]] double value(int variable) const {
    return variables_.at(variable).count / variables_.at(variable).price;
  }

  template <class Visit>
  void for_each_unknown(const Visit& visit) const {
    for (const auto& entry : variables_)
      if (entry.first >= 0) visit(entry.first, value(entry.first));
  }

 private:
  struct Variable {
    double count = 0;
    double price = 0;
  };
  struct Total {
    Coefficients coefficients;
    double budget = 1;
  };

  /// Newton's method on the reciprocal of the sum, which is concave in the multiplier, from below.
  void meet(const Total& total) {
    double step = impossible;
    for (const auto& [index, coefficient] : total.coefficients)
      step = std::max(step, (variables_[index].count / total.budget) - (variables_[index].price / coefficient));
    for (int i = 0; i < 100; i++) {
      double sum = 0;
      double slope = 0;
      for (const auto& [index, coefficient] : total.coefficients) {
        Variable& variable = variables_[index];
        variable.price += coefficient * step;
        const double part = coefficient * variable.count / variable.price;
        sum += part;
        slope += part * coefficient / variable.price;
      }
      if (!(std::abs(sum - total.budget) > 1e-14)) return;
      step = (sum - total.budget) * sum / (total.budget * slope);
    }
  }

  std::map<int, Variable> variables_;  ///< Unknowns, and below 0 the rest of each total.
  std::vector<Total> totals_;
  std::map<std::tuple<Coefficients, double, bool>, std::size_t> known_;
};

}  // namespace

Shares::Shares(Unknowns& unknowns, std::vector<Draw> draws)
    : unknowns_(&unknowns), draws_(std::move(draws)), expected_at_start_(expected()) {
  keep_rare_outcomes_possible();
}

std::vector<double> Shares::probabilities(const Draw& draw) const {
  std::vector<double> values;
  for (const Draw::Outcome& outcome : draw.outcomes)
    values.push_back(outcome.probability ? evaluate(unknowns_->scope(), draw.plane, *outcome.probability) : 0);
  const double left = 1 - std::accumulate(values.begin(), values.end(), 0.0);
  for (std::size_t i = 0; i < values.size(); i++)
    if (draw.outcomes[i].probability == nullptr && left > 1e-15) values[i] = left;
  return values;
}

Shares::Expected Shares::expected() const {
  Expected expected;
  for (const Draw& draw : draws_) {
    const std::vector<double> values = probabilities(draw);
    for (std::size_t i = 0; i < values.size(); i++) expected[place_of(draw.outcomes[i])] += values[i] * trials_of(draw);
  }
  return expected;
}

void Shares::keep_rare_outcomes_possible() {
  for (Draw& draw : draws_) {
    const std::vector<double> values = probabilities(draw);
    const double trials = trials_of(draw);
    std::vector<Draw::Outcome> possible;
    for (std::size_t i = 0; i < values.size(); i++) {
      if (values[i] <= 0 && draw.outcomes[i].probability == nullptr) continue;
      Draw::Outcome& outcome = possible.emplace_back(draw.outcomes[i]);
      const double part = std::min(1.0, rarest_count / expected_at_start_[place_of(outcome)]);
      outcome.count = values[i] > 0 ? std::max(outcome.count, part * values[i] * trials) : 0;
    }
    draw.outcomes = std::move(possible);
  }
}

double Shares::solve() {
  Budgets budgets;
  for (const Draw& draw : draws_) {
    Budgets::Coefficients coefficients;
    double budget = 1;
    std::optional<double> rest;
    for (const auto& [probability, count] : draw.outcomes) {
      if (probability == nullptr) {
        rest = count;
      } else if (const std::optional<Multiple> multiple = unknowns_->as_multiple(draw.plane, *probability)) {
        if (multiple->coefficient == 0) continue;
        coefficients[multiple->unknown] += multiple->coefficient;
        budgets.add_count(multiple->unknown, count);
      } else {
        budget -= evaluate(unknowns_->scope(), draw.plane, *probability);
      }
    }
    if (coefficients.empty() && !rest && std::abs(budget) <= total_tolerance) continue;
    if (!(budget > 0) || (coefficients.empty() && !rest)) return impossible;
    if (!coefficients.empty()) budgets.add_total(std::move(coefficients), budget, rest);
  }
  if (!budgets.solve()) return impossible;
  budgets.for_each_unknown([&](int unknown, double value) { unknowns_->set(unknown, value); });

  double log_likelihood = 0;
  for (const Draw& draw : draws_) {
    const std::vector<double> values = probabilities(draw);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    for (std::size_t i = 0; i < values.size(); i++) {
      if (values[i] < 0) return impossible;
      if (draw.outcomes[i].count > 0) log_likelihood += draw.outcomes[i].count * std::log(values[i] / sum);
    }
  }
  return log_likelihood;
}

double Shares::change() const {
  double change = 0;
  for (const auto& [place, now] : expected()) {
    const double before = expected_at_start_.at(place);
    change = std::max(change, std::abs(now - before) / (std::max(now, before) + negligible_events));
  }
  return change;
}

double Shares::count() const {
  double count = 0;
  for (const Draw& draw : draws_) count += trials_of(draw);
  return count;
}

}  // namespace sg::em
