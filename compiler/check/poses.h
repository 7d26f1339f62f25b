#pragma once

#include <optional>
#include <span>

#include "compiler/check/context.h"

namespace sgc {

/// A symbol with only its axes and attributes filled in, or nothing after an error.
std::optional<sg::Symbol> check_axes(Context& context, std::span<const syntax::Axis> axes);

}  // namespace sgc
