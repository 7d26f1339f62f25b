#pragma once

#include <memory>
#include <span>
#include <string>

#include "runtime/data_models/weberized/level.h"

namespace sg::weberized {

/// How the Weberized filters vary together where there is no object.
struct Covariance {
  static constexpr int reach = 12;  ///< Cells further apart than this along an axis are independent.
  static constexpr int side = (2 * reach) + 1;

  std::vector<std::string> filters;
  std::vector<float> values;  ///< [k, l, y, x].

  /// Where the mean of filter k at a cell times filter l at the cell (x, y) further on is.
  [[nodiscard]] std::size_t index(std::size_t k, std::size_t l, int x, int y) const {
    return (((((k * filters.size()) + l) * side) + y + reach) * side) + x + reach;
  }
};

/// Adds up products of cells at every offset, by zero-padded Fourier transforms.
class ProductSums {
 public:
  explicit ProductSums(int channels);
  ~ProductSums();

  /// Takes an even sample of a large level.
  void add(const Level& level);
  /// Those of several images add up. They are laid out as Covariance::values, and then come the numbers of pairs.
  [[nodiscard]] std::vector<double> sums() const;
  static std::size_t size(std::size_t channels) {
    return ((channels * channels) + 1) * Covariance::side * Covariance::side;
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws Error if the images were flat.
Covariance covariance_from(std::vector<std::string> filters, std::span<const double> sums);

}  // namespace sg::weberized
