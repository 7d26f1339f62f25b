#pragma once

#include "runtime/data_models/weberized/patch.h"
#include "runtime/data_models/weberized/sites.h"
#include "runtime/data_models/weberized/stored.h"

namespace sg::weberized {

/// The features of a site, with room for its shifts.
struct Sample {
  int look = 0;
  int object = 0;  ///< Counts the labels of all images. Samples of one label are not independent.
  double weight = 1;
  std::vector<Shift> shifts;
  FeaturePatch patch;
};

/// A mean is measured on examples that the template has not seen, so there must be some of each.
constexpr int least_objects = 3;

/// Adds statistics for the filters that have none yet, and leaves the others as they are. A template is the whitened
/// mean of the samples, and EM finds which shift each one has.
void fit_statistics(std::span<const Sample> samples, const Design& design, const Null& null, Learned& learned);

/// Counts of a statistic's values where there is no object, for choosing its tails.
struct TailCounts {
  static constexpr int bins_a_unit = 8;
  static constexpr int bins = 16 * bins_a_unit;  ///< The first also has the negative values, and the last the rest.

  static int bin_of(float value) { return static_cast<int>(std::clamp(value * bins_a_unit, 0.0F, bins - 1.0F)); }
};

/// The degrees of freedom of the lightest tails that are still as heavy as those counted.
double fit_freedom(std::span<const double> counts);

}  // namespace sg::weberized
