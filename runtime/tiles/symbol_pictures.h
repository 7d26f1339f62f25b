#pragma once

#include "runtime/tiles/marginal_files.h"

namespace sg::tiles {

/// Writes `stem`.png, which shows the largest probability in each block of a symbol's positions, reduced to at most so
/// many values. With two axes it also writes all the positions as `stem`.tif.
void write_symbol_pictures(const std::filesystem::path& stem, const Model& model, int symbol, const ImageLayout& image,
                           const MarginalFiles& marginals, double values, const Pulse& pulse);

}  // namespace sg::tiles
