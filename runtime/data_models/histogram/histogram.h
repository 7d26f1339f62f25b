#pragma once

#include "runtime/data_models/data_model.h"

namespace sg {

/// histogram(bins, range, on, off, channel): a sample falls in one of equal bins, by one table where the brick is on
/// and another elsewhere. The tables are arguments, or come from a weights file.
DataModelKind histogram_kind();

/// Equal bins from `low` up to `high`. The first and the last also take whatever lies beyond them.
struct Bins {
  int count = 1;
  double low = 0;
  double high = 256;

  [[nodiscard]] int of(float sample) const;
};

/// Counts a histogram's tables over any number of images.
class HistogramFit {
 public:
  explicit HistogramFit(const Bins& bins) : bins_(bins), on_(bins.count), off_(bins.count) {}

  /// `on` is each sample's probability of being on: a mask of 0 and 1, or marginals. NaN in either skips the sample.
  void add(std::span<const float> samples, std::span<const float> on);

  /// What has been added, in the form that another fit with the same bins can take.
  [[nodiscard]] std::vector<double> counts() const;
  void add_counts(std::span<const double> counts);

  /// One imagined sample in each bin keeps an unseen value from forcing a brick.
  [[nodiscard]] Weights weights() const;

 private:
  Bins bins_;
  std::vector<double> on_, off_;
};

}  // namespace sg
