#pragma once

#include "runtime/data_models/weberized/level.h"

namespace sg::weberized {

/// The offsets that a stencil with taps spans.
Rectangle reach_of(const Stencil& stencil);

/// The offset of the tap nearest to the mean.
Offset middle_tap(const Stencil& stencil);

}  // namespace sg::weberized
