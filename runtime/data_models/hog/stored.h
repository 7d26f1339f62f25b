#pragma once

#include "runtime/data_models/hog/window.h"

namespace sg::hog {

/// The arguments are those of the symbol's first plane.
Weights weights_from(const Filter& filter, const Window& window, const Arguments& arguments);

/// Throws Error if the weights are damaged, or were trained for another window.
Filter filter_from(const Weights& weights, const Window& window, const Arguments& arguments);

}  // namespace sg::hog
