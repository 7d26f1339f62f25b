#pragma once

#include <vector>

#include "runtime/grammar/stencils.h"

namespace sg {

/// Where the VALUE of one of a child's attributes lands.
struct ValueChoice {
  struct Option {
    int index = 0;  ///< Into the attribute's values.
    double probability = 0;
  };
  std::vector<Option> options;  ///< Distinct and ascending.
  double outside = 0;           ///< The probability of leaving the attribute's range.
};

/// For the children of one plane's bricks, with normals cut at so many sigmas. Throws Refusal.
ValueChoice choose_value(const Model& model, int parent_plane, const Child& child, int attribute, Allowance& candidates,
                         double sigmas = normal_reach);

}  // namespace sg
