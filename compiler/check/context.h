#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "compiler/check/budget.h"
#include "compiler/check/names.h"
#include "runtime/grammar/grammar.h"

namespace sgc {

/// What the steps of checking share: the source, and the grammar that they fill in.
struct Context {
  Context(Report& errors, std::span<const Module> parsed)
      : report(errors), modules(parsed), budget(errors), names(errors, budget, parsed) {}

  Report& report;
  std::span<const Module> modules;
  Budget budget;
  Names names;

  sg::Grammar grammar;
  std::vector<int> constant_order;  ///< From a constant's number in `names` to its place in the grammar.
  std::map<std::string, int, std::less<>> value_names;  ///< The inverse of Grammar::names.
  std::vector<bool> has_pose;  ///< By symbol. If its pose has an error, what uses its attributes goes unchecked.
};

/// The steps, in the order that they run.
void check_constants(Context& context);
void check_symbols(Context& context);
void check_rules(Context& context);
void check_observations(Context& context);

}  // namespace sgc
