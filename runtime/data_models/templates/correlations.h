#pragma once

#include "runtime/data_models/templates/mixture.h"

namespace sg::templates {

/// How many floats one instruction takes.
enum class Lanes : std::uint8_t { Four, Eight, Sixteen };
Lanes widest_lanes();

/// Convolves a run of neighbouring windows with all of a mixture's patterns at once.
class Correlator {
 public:
  static constexpr int run = 128;
  using Row = std::array<float, run>;

  /// `offsets` lead from a window's start to each of the mask's pixels.
  Correlator(const Mixture& mixture, std::vector<std::ptrdiff_t> offsets, Lanes lanes);

  /// For the windows that start at start[0] to start[run − 1].
  void correlate(const float* start);

  /// Values are measured from the window's middle one, which keeps floats exact enough at any brightness.
  [[nodiscard]] const Row& sums() const { return rows_[0]; }
  [[nodiscard]] const Row& squares() const { return rows_[1]; }
  [[nodiscard]] const Row& products(std::size_t component) const { return rows_[2 + component]; }

 private:
  std::vector<std::ptrdiff_t> offsets_;
  Lanes lanes_;
  int width_;                   ///< The number of components, rounded up.
  std::vector<float> weights_;  ///< [pixel, width_].
  std::vector<Row> rows_;
};

}  // namespace sg::templates
