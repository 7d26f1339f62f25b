#pragma once

#include "compiler/ir/ir.h"

namespace sgc::lower {

/// Forwards private storage, folds constants and identities, and merges repeated expressions. For an unrolled shape
/// this removes the tape and every neutral first term:
///
///     set %later 0;  %a = get %later;  %b = multiply_add %a %pi (add %a %pi)      becomes      %pi
ir::Kernel simplify(const ir::Kernel& kernel);

}  // namespace sgc::lower
