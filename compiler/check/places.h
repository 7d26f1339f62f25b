#pragma once

#include "compiler/check/expressions.h"

namespace sgc {

/// A child's place, with each vector padded to the axes of its `symbol`. `parent` checks the numbers.
sg::Place check_place(Report& report, const ExpressionChecker& parent, const syntax::Child& child,
                      const sg::Symbol& symbol);

}  // namespace sgc
