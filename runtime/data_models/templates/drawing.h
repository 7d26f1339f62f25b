#pragma once

#include "runtime/data_models/data_model.h"
#include "runtime/data_models/templates/mixture.h"

namespace sg::templates {

/// Draws a component and a correlation, and moves the window round a brick as little as the null allows until it has
/// that correlation. So an object is drawn over whatever lies there already.
void draw_object(const Mixture& mixture, const Placement& placement, const Point& brick, const ImageLayout& layout,
                 std::span<float> channel, Random& random);

}  // namespace sg::templates
