#pragma once

#include <vector>

#include "runtime/grammar/model.h"

namespace sg {

/// The values that an attribute's declaration stands for; see SymbolPlanes::values. Throws Refusal.
std::vector<double> declared_values(const Model& model, const Attribute& attribute);

}  // namespace sg
