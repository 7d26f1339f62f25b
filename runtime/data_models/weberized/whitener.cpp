#include "runtime/data_models/weberized/whitener.h"

#include <Eigen/Cholesky>

#include "runtime/support/error.h"

namespace sg::weberized {
namespace {

/// A filter that hardly varied, such as a colour in grey images, gets no large weights.
constexpr float least_variance = 1e-2F;
constexpr int most_tries = 8;

}  // namespace

struct Whitener::State {
  Eigen::MatrixXf factor;
  Eigen::VectorXf added;
};

Whitener::Whitener(const Covariance& null, const Shape& shape, std::span<const int> channels, double ridge)
    : state_(new State) {
  const int cells = shape.cells();
  const int size = static_cast<int>(channels.size()) * cells;
  Eigen::MatrixXf& matrix = state_->factor;
  state_->added.resize(size);
  // Without a ridge, filters that repeat each other make it singular.
  for (int tries = 0; tries < most_tries; tries++, ridge = std::max(3 * ridge, 0.01)) {
    matrix.resize(size, size);
    for (int i = 0; i < size; i++) {
      const int x = i % shape.columns;
      const int y = i % cells / shape.columns;
      for (int l = i / cells, j = l * cells; l < std::ssize(channels); l++)
        for (int v = 0; v < shape.rows; v++)
          for (int u = 0; u < shape.columns; u++)
            matrix(j++, i) = null.at(channels[i / cells], channels[l], u - x, v - y);
      state_->added[i] = static_cast<float>(ridge) * std::max(matrix(i, i), least_variance);
      matrix(i, i) += state_->added[i];
    }
    if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>>(matrix).info() == Eigen::Success) return;
  }
  throw Error("`weberized` cannot measure the background from so little of it; give it more or larger images");
}

Whitener::~Whitener() = default;

std::vector<float> Whitener::whiten(std::span<const float> mean) const {
  const Eigen::Map<const Eigen::VectorXf> given(mean.data(), std::ssize(mean));
  Eigen::VectorXf weights = given;
  state_->factor.triangularView<Eigen::Lower>().solveInPlace(weights);
  state_->factor.transpose().triangularView<Eigen::Upper>().solveInPlace(weights);
  const float with_ridge = weights.dot(given);
  const float variance = std::max(with_ridge - weights.cwiseAbs2().dot(state_->added), 0.01F * with_ridge);
  weights *= variance > 1e-12F ? 1 / std::sqrt(variance) : 0;
  return {weights.begin(), weights.end()};
}

}  // namespace sg::weberized
