#pragma once

#include <memory>
#include <span>
#include <string>

#include "runtime/data_models/weberized/level.h"

namespace sg::weberized {

/// How the Weberized filters vary together where there is no object.
struct Covariance {
  std::vector<std::string> filters;
  Shape reach;                ///< Cells that are further apart than this along an axis count as independent.
  std::vector<float> values;  ///< [k, l, y, x].

  /// How many values a pair of filters has.
  [[nodiscard]] std::size_t offsets() const { return ((2 * reach.columns) + 1) * ((std::size_t{2} * reach.rows) + 1); }
  /// The mean of filter k at a cell times filter l at the cell (x, y) further on.
  [[nodiscard]] float at(std::size_t k, std::size_t l, int x, int y) const {
    return values[(((k * filters.size()) + l) * offsets()) + ((y + reach.rows) * ((2 * reach.columns) + 1)) + x +
                  reach.columns];
  }
};

/// Adds up products of cells at every offset, by zero-padded Fourier transforms.
class ProductSums {
 public:
  /// For the filters and the reach of a covariance that has no values yet.
  explicit ProductSums(const Covariance& wanted);
  ~ProductSums();

  /// Takes an even sample of a large level.
  void add(const Level& level);
  /// Those of several images add up. They are laid out as Covariance::values, and then come the numbers of pairs.
  [[nodiscard]] std::vector<double> sums() const;
  static std::size_t size(const Covariance& wanted) {
    return ((wanted.filters.size() * wanted.filters.size()) + 1) * wanted.offsets();
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Two estimates of one covariance.
struct Null {
  /// Each offset's own mean. It gives the variances of statistics.
  Covariance unbiased;
  /// It fades with distance, and in return no template within its reach has a negative variance. Whitening would seek
  /// such templates out.
  Covariance positive;
};

/// Throws Error if the images were flat.
Null null_from(const Covariance& wanted, std::span<const double> sums);

}  // namespace sg::weberized
