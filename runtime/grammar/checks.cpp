#include "runtime/grammar/checks.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numeric>

#include "runtime/grammar/limits.h"
#include "runtime/grammar/pose.h"

namespace sg {

void refuse(const Scope& scope, const SourceSpan& span, std::string id, const std::string& message, std::string fix) {
  const std::string pose = scope.plane < 0 ? "" : describe_attributes(*scope.model, scope.plane);
  throw Refusal({std::move(id), pose.empty() ? message : message + " where " + pose, std::move(fix), span});
}

double require_finite(const Scope& scope, const SourceSpan& span, double value) {
  if (!std::isfinite(value))
    refuse(scope, span, "not-finite", std::isnan(value) ? "this is not a number" : "this is infinite",
           "look for a division by zero, or the logarithm or square root of a negative number");
  return value;
}

double finite_value(const Scope& scope, const Expression& expression) {
  return require_finite(scope, expression.span, scope.value(expression));
}

double probability_value(const Scope& scope, const Expression& expression, const char* what) {
  const double value = finite_value(scope, expression);
  constexpr double rounding = 1e-12;  // As in 1 - 0.9 - 0.1.
  if (value < -rounding || value > 1 + rounding)
    refuse(scope, expression.span, "probability-range", fmt::format("{} is {:g}", what, value),
           "a probability lies between 0 and 1");
  return std::clamp(value, 0.0, 1.0);
}

double positive_value(const Scope& scope, const Expression& expression, const char* what) {
  const double value = finite_value(scope, expression);
  if (value <= 0)
    refuse(scope, expression.span, "not-positive", fmt::format("{} is {:g}", what, value), "make it greater than 0");
  return value;
}

double non_negative_value(const Scope& scope, const Expression& expression, const char* what) {
  const double value = finite_value(scope, expression);
  if (value < 0)
    refuse(scope, expression.span, "negative-spread", fmt::format("{} is {:g}", what, value), "make it 0 or more");
  return value;
}

void check_range(const Scope& scope, const SourceSpan& span, double low, double high) {
  if (low > high + 1e-9)
    refuse(scope, span, "empty-range", "this range ends before it starts", "write the lower end first");
}

bool normalise(std::span<double> probabilities) {
  const double total = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  if (std::abs(total - 1) > 0.001 + 1e-12) return false;
  for (double& probability : probabilities) probability /= total;
  return true;
}

void normalise_choice(const Scope& scope, const SourceSpan& span, std::span<double> probabilities) {
  if (normalise(probabilities)) return;
  refuse(scope, span, "choice-total",
         fmt::format("the probabilities of this choice add up to {:g}",
                     std::accumulate(probabilities.begin(), probabilities.end(), 0.0)),
         "make them add up to 1; use `keep` for a child that may be missing");
}

void Allowance::spend(double amount, const SourceSpan& span) {
  spent_ += amount;
  if (spent_ <= static_cast<double>(limit_)) return;
  throw Refusal({"grammar-too-large", fmt::format("the grammar passes the limit of {} {}", limit_, what_), fix_, span},
                true);
}

Problem too_many_errors(const SourceSpan& span) {
  return {"too-many-errors", fmt::format("checking stopped here, after {} errors", limits::errors),
          "mend the errors above and check again", span};
}

void sort_by_place(std::vector<Problem>& problems) {
  // Programs that embed a grammar link this, and a stable sort would take 5 kB more.
  std::multimap<std::pair<int, int>, Problem> sorted;
  for (Problem& problem : problems) {
    const std::pair place(problem.span.file, problem.span.offset);
    sorted.emplace(place, std::move(problem));
  }
  for (auto next = problems.begin(); auto& entry : sorted) *next++ = std::move(entry.second);
}

}  // namespace sg
