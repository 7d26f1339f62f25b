#include "runtime/grammar/attribute_values.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "runtime/grammar/checks.h"
#include "runtime/grammar/limits.h"

namespace sg {
namespace {

double whole_value(const Scope& scope, const Expression& expression) {
  const double value = finite_value(scope, expression);
  if (std::abs(value - std::round(value)) > 1e-9 || std::abs(value) > 1e15)
    refuse(scope, expression.span, "not-whole", fmt::format("{:g} is not a whole number of at most 15 digits", value),
           "write a whole number, or use round(...)");
  return std::round(value);
}

std::vector<double> counting(const Scope& scope, const Attribute& attribute, double first, double count) {
  if (count > limits::attribute_values)
    refuse(scope, attribute.span, "too-many-values",
           fmt::format("{} has {:g} values, and the limit is {}", attribute.name, count, limits::attribute_values),
           "use fewer, coarser values");
  std::vector<double> values(static_cast<std::size_t>(count));
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::vector<double> sizes(const Scope& scope, const Attribute& attribute) {
  const double low = positive_value(scope, attribute.arguments[0], "the smallest size");
  const double high = positive_value(scope, attribute.arguments[1], "the largest size");
  const double per_octave = positive_value(scope, attribute.arguments[2], "per_octave");
  check_range(scope, attribute.span, low, high);
  const double last = std::max(0.0, std::ceil((per_octave * std::log2(high / low)) - 1e-9));
  std::vector<double> values = counting(scope, attribute, 0, last + 1);
  for (double& value : values) value = require_finite(scope, attribute.span, low * std::exp2(value / per_octave));
  return values;
}

}  // namespace

std::vector<double> declared_values(const Model& model, const Attribute& attribute) {
  const Scope scope{&model};
  switch (attribute.kind) {
    case Attribute::Kind::Scale:
      return sizes(scope, attribute);
    case Attribute::Kind::Named:
      return {attribute.names.begin(), attribute.names.end()};
    case Attribute::Kind::Mirror:
      return {0, 1};
    case Attribute::Kind::Integer: {
      const double low = whole_value(scope, attribute.arguments[0]);
      const double high = whole_value(scope, attribute.arguments[1]);
      check_range(scope, attribute.span, low, high);
      return counting(scope, attribute, low, high - low + 1);
    }
    default: {
      const double count = whole_value(scope, attribute.arguments[0]);
      positive_value(scope, attribute.arguments[0], "the number of values");
      return counting(scope, attribute, 0, std::max(count, 1.0));
    }
  }
}

}  // namespace sg
