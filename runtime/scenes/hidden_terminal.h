#pragma once

#include "runtime/grammar/model.h"

namespace sg {

/// Gives every brick of a symbol one more child: a new terminal without attributes, at the nearest point of a grid
/// with this step. It is on just when at least one of those bricks is. Its plane is the last; the others keep theirs.
void add_hidden_terminal(Model& model, int symbol, double step);

}  // namespace sg
