#pragma once

#include "runtime/data_models/data_model.h"
#include "runtime/data_models/hog/filter.h"

namespace sg::hog {

/// A window may move this many lattice points either way within a Positive.
constexpr int play = 3;

/// Every lattice point that the windows round a label cover.
struct Positive {
  Cells cells;
  Point truth{};  ///< The label's distance from the middle window, at most half a point along each axis.

  static Shape shape_for(const Shape& window) {
    return {(2 * (window.columns + play)) - 1, (2 * (window.rows + play)) - 1};
  }
};

/// Fits a filter by stochastic gradient descent. Its score is the log odds that a window holds the object; and among
/// the windows round an object, the softmax of the scores says where that lies.
class Fit {
 public:
  explicit Fit(const Shape& shape);

  std::vector<Positive> positives;
  std::vector<Cells> negatives;

  /// One pass over the examples. `from` and `to` are the shares of the full rate at its start and its end.
  void descend(double from, double to);
  [[nodiscard]] Filter filter() const;
  /// The best score near each positive.
  [[nodiscard]] std::vector<float> positive_scores();

 private:
  static constexpr int side = (2 * play) + 1;
  using Scores = std::array<float, std::size_t{side} * side>;

  void find_means();
  Scores score(const Positive& positive);
  void learn(const Positive& positive, float rate);
  void learn(const Cells& negative, float rate);
  /// The window that starts at one of the points in values_.
  [[nodiscard]] const float* window_at(int index) const;

  Shape shape_;
  std::vector<float> means_;  ///< By channel. Centred features let the descent take longer steps.
  std::vector<float> weights_;
  float bias_ = 0;
  std::vector<float> values_;  ///< The example in hand, centred.
  Random random_;
};

}  // namespace sg::hog
