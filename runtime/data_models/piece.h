#pragma once

#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <string>

#include "runtime/support/area.h"

/// What lets a data model give the same ratios for a piece of an image as for all of it.
namespace sg {

/// What a data model takes from an image, for one plane. Distances are in the grammar's units.
struct Needs {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  /// How far from a brick a sample can change its ratio. Without a bound the image cannot be cut.
  double reach = unbounded;
  /// It sees the image only after this many halvings, as windows::halve makes them, or up to two more.
  int halvings = 0;
  bool scores_parses = false;  ///< See DataModel::scorer.
  /// Set if it uses statistics of the whole image: the reach of what DataModel::survey computes.
  std::optional<double> survey_reach;
  std::string features;      ///< Planes that name the same features share them.
  double feature_bytes = 0;  ///< For each sample.

  /// For a model of single samples: their channel, where nearly all of them lie, and how much noise spreads them.
  std::optional<int> channel;
  double low = -unbounded;
  double high = unbounded;
  double noise = 0;
};

/// Of the values that are finite.
struct Statistics {
  double count = 0;
  double sum = 0;
  double least = Needs::unbounded;
  double greatest = -Needs::unbounded;

  void add(const Statistics& other) {
    count += other.count;
    sum += other.sum;
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
  }
  void add(float value) {
    if (std::isfinite(value)) add({1, value, value, value});
  }
  [[nodiscard]] double mean() const { return sum / std::max(count, 1.0); }
  [[nodiscard]] double range() const { return std::max(greatest - least, 0.0); }
};

/// Says that an image is a piece of a larger one.
struct Piece {
  std::array<double, 3> origin{};  ///< Where its first sample lies in the whole.
  /// During the survey: the samples that no other piece counts. Empty afterwards.
  Area surveyed;
  /// By name: of those samples during the survey, and of the whole image afterwards.
  std::map<std::string, Statistics> statistics;
};

/// The index of a grid's first point at or after a coordinate.
inline double first_point(double coordinate, double step) { return std::ceil((coordinate / step) - 1e-9); }

}  // namespace sg
