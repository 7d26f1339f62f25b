#pragma once

#include <span>

#include "runtime/grammar/grammar.h"

/// A bound on the work of evaluating a piece of a grammar for one plane. A term counts once for each level of operators
/// that it lies within, since some operators search their operands.
namespace sg {

double cost_of(std::span<const Expression> expressions, int level = 1);
double cost_of(const Place& place);
/// Without its condition.
double cost_of(const Rule& rule);
/// What every plane costs: all but the rules that have a condition, of which only that counts.
double cost_of(const Symbol& symbol);

}  // namespace sg
