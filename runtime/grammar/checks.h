#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <vector>

#include "runtime/grammar/evaluate.h"

namespace sg {

/// Thrown while resolving, and caught round each declaration or child so that one run finds every problem.
struct Refusal : std::exception {
  explicit Refusal(Problem found, bool ends_run = false) : problem(std::move(found)), fatal(ends_run) {}
  Problem problem;
  bool fatal;  ///< A limit on the whole grammar: going on would spend what the limit saves.
};

/// Throws a Refusal whose message ends with the scope's attribute values.
[[noreturn]] void refuse(const Scope& scope, const SourceSpan& span, std::string id, const std::string& message,
                         std::string fix);

/// Returns the value, which was computed from the source at `span`.
double require_finite(const Scope& scope, const SourceSpan& span, double value);
double finite_value(const Scope& scope, const Expression& expression);
/// `what` names the number in the message, such as "keep".
double probability_value(const Scope& scope, const Expression& expression, const char* what);
double positive_value(const Scope& scope, const Expression& expression, const char* what);
double non_negative_value(const Scope& scope, const Expression& expression, const char* what);
void check_range(const Scope& scope, const SourceSpan& span, double low, double high);

/// Scales probabilities to a total of 1, unless theirs is further from it than rounding in the source explains.
[[nodiscard]] bool normalise(std::span<double> probabilities);
void normalise_choice(const Scope& scope, const SourceSpan& span, std::span<double> probabilities);

/// A running total under one of the limits on a whole grammar.
class Allowance {
 public:
  Allowance(std::int64_t limit, const char* what,
            const char* fix = "use fewer attribute values, narrower spreads or a larger `step`")
      : limit_(limit), what_(what), fix_(fix) {}
  void spend(double amount, const SourceSpan& span);

 private:
  std::int64_t limit_;
  const char* what_;
  const char* fix_;
  double spent_ = 0;
};

/// What ends a check that has found limits::errors already.
Problem too_many_errors(const SourceSpan& span);

/// Puts problems in source order.
void sort_by_place(std::vector<Problem>& problems);

}  // namespace sg
