#pragma once

#include "runtime/data_models/weberized/covariance.h"
#include "runtime/data_models/weberized/design.h"

namespace sg::weberized {

/// One number that is measured on a brick: the correlation of a template with some of the filters.
struct Statistic {
  Pattern pattern;
  double mean = 0;  ///< On the object. Under the null its mean is 0 and its variance about 1.
};

/// What training found for one symbol.
struct Learned {
  std::vector<std::vector<Statistic>> looks;  ///< In each, statistic i has the same channels of the design's bank.
  double freedom = 0;                         ///< Of the null's tails.
  /// A part leaves this to the object that it is in.
  std::shared_ptr<const Covariance> null;
};

/// The design is that of the symbol's first plane.
Weights weights_from(const Learned& learned, const Design& design);

/// A filter of the design that the weights lack is in no statistic, and then there is no null. Throws Error if the
/// weights are damaged, or were trained for another design.
Learned learned_from(const Weights& weights, const Design& design);

/// The channels that are in no statistic.
std::vector<int> unlearned_channels(const Learned& learned, const Design& design);

}  // namespace sg::weberized
