#pragma once

#include "runtime/data_models/templates/algebra.h"
#include "runtime/data_models/templates/examples.h"

namespace sg::templates {

/// Whole windows from the null. Every kind of null is used only through these.
struct NullPatches {
  explicit NullPatches(const Examples& examples);

  Matrix fitting;
  Matrix calibrating;              ///< Templates are fitted without these.
  std::optional<double> contrast;  ///< The standard deviation within a typical one, if they come from images.
};

/// What EM needs to know of the null, on the pixels of a mask.
struct Null {
  Null(const NullPatches& from, std::span<const int> mask);

  Matrix patches;     ///< Normalised.
  Matrix covariance;  ///< Theirs, shrunk towards that of white noise. A template's correlation has variance TᵀGT.
  Matrix precision;

  /// The least variance that any template can have.
  [[nodiscard]] float least_variance() const;
};

/// The normalised patches on the pixels of a mask.
Matrix on_mask(const Matrix& patches, std::span<const int> mask);

}  // namespace sg::templates
