#pragma once

#include "runtime/data_models/templates/climb.h"

namespace sg::templates {

/// For each of the mask's pixels, about how far the members' log ratio would fall without it, up to a constant.
Vector pixel_losses(const Draft& draft, const Members& members, const Null& null);

/// Indices into the mask, ascending, of the `count` pixels whose neighbourhoods have the greatest losses.
std::vector<int> most_useful(const Vector& losses, std::span<const int> mask, const Shape& shape, int count);

}  // namespace sg::templates
