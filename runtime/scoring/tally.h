#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace sg {

/// Counts by probability, which add up over any number of images in a fixed amount of memory.
/// There are 64 bins to each doubling of the odds, so two probabilities that share a bin differ by under 1.6%.
class Tally {
 public:
  enum Row {
    On,        ///< Samples that are on, or found objects that match a label.
    Off,       ///< The other samples or found objects.
    Near,      ///< Samples within the tolerance of one that is on.
    Reached,   ///< Samples that are on, by the highest probability within the tolerance.
    Distance,  ///< Labels, by how far away their object was found.
    Totals,    ///< See Total.
    Rows,
    RankedOn = Near,     ///< Instead, for objects that have a score: as On, by that score.
    RankedOff = Reached  ///< As Off.
  };
  enum Total { Unfound, Unplaced, DistanceSum };
  static constexpr int bins = 128 * 64;
  static constexpr std::size_t size = std::size_t{Rows} * bins;

  /// The bin of any number from 0 on, such as odds or a distance.
  static int bin_of(float value) {
    return std::clamp(static_cast<int>(std::bit_cast<std::uint32_t>(std::max(0.0F, value)) >> shift) - first, 0,
                      bins - 1);
  }
  static int bin_of_probability(float probability) { return bin_of(probability / (1 - std::min(probability, 1.0F))); }
  /// Scores 1% apart seldom share a bin.
  static int bin_of_score(double score) { return bin_of(static_cast<float>(std::exp(5 * std::asinh(score)))); }
  /// The least number in a bin.
  static double value_of(int bin) {
    return bin == 0 ? 0 : std::bit_cast<float>(static_cast<std::uint32_t>(bin + first) << shift);
  }
  static double probability_of(int bin) { return value_of(bin) / (1 + value_of(bin)); }

  /// A view of `size` numbers that the caller owns.
  explicit Tally(std::span<double> counts) : counts_(counts) {}

  [[nodiscard]] std::span<double> operator[](Row row) const { return counts_.subspan(row * std::size_t{bins}, bins); }
  /// Unfound counts labels that no object matched, and Unplaced those with no object at any distance.
  [[nodiscard]] double& operator[](Total total) const { return (*this)[Totals][total]; }

 private:
  static constexpr int shift = 17;               // Leaves a float's exponent and 6 more bits.
  static constexpr int first = (127 - 64) * 64;  // 2^-64.

  std::span<double> counts_;
};

}  // namespace sg
