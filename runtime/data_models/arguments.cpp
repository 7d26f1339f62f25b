#include "runtime/data_models/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/grammar/pose.h"

namespace sg {
namespace {

constexpr double max_whole = 1 << 16;
constexpr double harmless = 1;

/// What the value should have been, or empty if it is fine.
std::string requirement(double value, Arguments::Range range) {
  const auto whole_from = [&](double low) {
    const bool fine = value >= low && value <= max_whole && value == std::floor(value);
    return fine ? "" : fmt::format("a whole number from {} to {}", low, max_whole);
  };
  if (!std::isfinite(value)) return "a finite number";
  switch (range) {
    case Arguments::Range::Positive:
      return value > 0 ? "" : "above 0";
    case Arguments::Range::NonNegative:
      return value >= 0 ? "" : "0 or more";
    case Arguments::Range::Index:
      return whole_from(0);
    case Arguments::Range::Count:
      return whole_from(1);
    case Arguments::Range::Finite:
      break;
  }
  return "";
}

}  // namespace

Arguments::Arguments(const Model& model, int plane, std::span<const std::string> parameters, LoadWeights load_weights,
                     std::vector<Problem>& problems)
    : model_(model),
      plane_(plane),
      observation_(model.grammar->symbols[model.planes[plane].symbol].observation.value()),
      load_weights_(std::move(load_weights)),
      problems_(problems) {
  const auto usage = [&] { return fmt::format("it takes {}({})", observation_.model, fmt::join(parameters, ", ")); };
  std::size_t position = 0;
  for (const Observation::Argument& argument : observation_.arguments) {
    const auto parameter = argument.name.empty() ? parameters.begin() + std::ssize(parameters.first(position))
                                                 : std::ranges::find(parameters, argument.name);
    if (parameter == parameters.end()) {
      report("unknown-argument",
             argument.name.empty() ? fmt::format("`{}` has too many arguments", observation_.model)
                                   : fmt::format("`{}` has no argument `{}`", observation_.model, argument.name),
             usage(), argument.span);
      continue;
    }
    position = parameter - parameters.begin() + 1;
    if (!bound_.emplace(*parameter, &argument).second)
      report("repeated-argument", fmt::format("`{}` is given twice", *parameter), usage(), argument.span);
  }
}

double Arguments::number(std::string_view name, Range range, std::optional<double> otherwise) {
  if (!has(name) && !otherwise)
    report("missing-argument", fmt::format("`{}` needs the argument `{}`", observation_.model, name),
           fmt::format("add `{} = NUMBER`", name), observation_.span);
  const std::vector<double> values = tuple(name, range);
  if (values.size() > 1) refuse(name, fmt::format("`{}` must be one number", name), "remove the other values");
  return values.empty() ? otherwise.value_or(harmless) : values[0];
}

std::vector<double> Arguments::tuple(std::string_view name, Range range) {
  const Observation::Argument* argument = find(name);
  if (argument == nullptr) return {};
  if (argument->values.empty()) {
    refuse(name,
           fmt::format("`{}` must be a number, and `{}` is neither a constant nor an attribute", name, argument->word),
           "write a number, or declare the name with `const`");
    return {harmless};
  }
  std::vector<double> values;
  for (const Expression& expression : argument->values) {
    const double value = evaluate(model_, plane_, expression);
    const std::string wanted = requirement(value, range);
    values.push_back(wanted.empty() ? value : harmless);
    if (wanted.empty()) continue;
    const std::string where = describe_attributes(model_, plane_);
    refuse(name, fmt::format("`{}` is {:g}{}{}", name, value, where.empty() ? "" : " where ", where),
           "it must be " + wanted);
  }
  return values;
}

void Arguments::refuse(std::string_view name, std::string message, std::string fix) {
  report("bad-argument", std::move(message), std::move(fix), has(name) ? find(name)->span : observation_.span);
}

const Observation::Argument* Arguments::find(std::string_view name) const {
  const auto found = bound_.find(name);
  return found != bound_.end() ? found->second : nullptr;
}

void Arguments::report(std::string id, std::string message, std::string fix, const SourceSpan& span) {
  // An argument is reported once, not once for each plane.
  const auto same = [&](const Problem& other) {
    return other.span == span && other.id == id && (span != observation_.span || other.message == message);
  };
  if (std::ranges::none_of(problems_, same))
    problems_.push_back({std::move(id), std::move(message), std::move(fix), span});
}

}  // namespace sg
