#pragma once

#include <map>

#include "runtime/data_models/weberized/responses.h"
#include "runtime/data_models/weberized/stored.h"
#include "runtime/data_models/weberized/tails.h"
#include "runtime/data_models/weberized/weighing.h"

namespace sg::weberized {

/// The null covariances of two bricks' statistics, for every offset between them on one lattice.
class Overlap {
 public:
  Overlap(std::span<const Pattern> first, std::span<const Level> second_spreads);

  /// Between statistic i of the first brick, and j of the second when that lies (x, y) further on.
  [[nodiscard]] float at(std::size_t i, std::size_t j, int x, int y) const {
    const Responses& map = *maps_[j];
    const auto [columns, rows] = map.shape();
    x = (columns / 2) - x;
    y = (rows / 2) - y;
    return x >= 0 && x < columns && y >= 0 && y < rows ? map.line(i, y)[x] : 0;
  }

 private:
  std::vector<std::unique_ptr<Responses>> maps_;
};

/// The statistics of one kind of brick, and what follows from them and the null. Threads may share it.
class Look {
 public:
  /// The null has every filter of the bank. `strength` multiplies the means.
  Look(std::span<const Statistic> statistics, const Bank& bank, std::shared_ptr<const Covariance> null, Tails tails,
       double strength);

  [[nodiscard]] std::span<const Pattern> patterns() const { return patterns_; }
  [[nodiscard]] std::span<const double> means() const { return means_; }
  [[nodiscard]] const Covariance& null() const { return *null_; }
  [[nodiscard]] const Tails& tails() const { return tails_; }
  /// With a second look that has the same null, and lives as long.
  [[nodiscard]] const Overlap& overlap(const Look& second) const;

  /// The statistics of a brick by itself come down to one pattern, whose correlation has variance 1 under the null.
  [[nodiscard]] const Pattern& summary() const { return alone().summary; }
  /// How much each statistic counts in it.
  [[nodiscard]] std::span<const double> coefficients() const { return alone().coefficients; }
  /// Its correlation's mean on the object.
  [[nodiscard]] double strength() const { return alone().strength; }
  /// What the features are on average where it is 1, as weights on every channel of the bank.
  [[nodiscard]] Pattern appearance() const;

 private:
  struct Alone {
    std::vector<double> coefficients;
    Pattern summary;
    double strength = 0;
  };
  [[nodiscard]] const Alone& alone() const;
  /// For each statistic, its covariance with every cell round its brick, which is in the middle.
  [[nodiscard]] std::span<const Level> spreads() const;

  std::vector<Pattern> patterns_;
  std::vector<double> means_;
  std::shared_ptr<const Covariance> null_;
  std::vector<int> null_channels_;      ///< For each of the bank's.
  std::vector<Pattern> null_patterns_;  ///< The same patterns, on the null's channels.
  Tails tails_;

  mutable std::once_flag spreads_made_, alone_made_;
  mutable std::vector<Level> spreads_;
  mutable Alone alone_;
  mutable std::mutex mutex_;
  mutable std::map<const Look*, Overlap> overlaps_;
};

}  // namespace sg::weberized
