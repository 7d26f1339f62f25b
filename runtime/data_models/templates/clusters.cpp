#include "runtime/data_models/templates/clusters.h"

#include <random>

namespace sg::templates {
namespace {

constexpr int starts = 5;
constexpr int iterations = 10;

/// Each centre is likelier the further it lies from those before it.
Matrix first_centres(const Matrix& patches, int count, std::mt19937_64& random) {
  Matrix centres(patches.rows(), count);
  Vector gaps = Vector::Constant(patches.cols(), 2);
  for (int k = 0; k < count; k++) {
    centres.col(k) = patches.col(std::discrete_distribution<>(gaps.begin(), gaps.end())(random));
    gaps = gaps.array().min((1 - dots(patches, centres.col(k)).col(0).array()).max(1e-6F));
  }
  return centres;
}

}  // namespace

std::vector<Vector> clusters_of(const Matrix& patches, int count) {
  std::mt19937_64 random(count);
  Matrix best;
  float best_fit = 0;
  for (int start = 0; start < starts; start++) {
    Matrix centres = first_centres(patches, count, random);
    Matrix groups;
    float fit = 0;
    for (int iteration = 0; iteration < iterations; iteration++) {
      const Matrix likeness = dots(centres, patches);
      groups = Matrix::Zero(patches.cols(), count);
      fit = 0;
      for (Eigen::Index i = 0; i < patches.cols(); i++) {
        Eigen::Index nearest = 0;
        fit += likeness.col(i).maxCoeff(&nearest);
        groups(i, nearest) = 1;
      }
      centres = normalised(product(patches, groups));
    }
    if (start > 0 && fit <= best_fit) continue;
    best = groups;
    best_fit = fit;
  }
  std::vector<Vector> clusters;
  for (const auto group : best.colwise())
    if (group.sum() > 0) clusters.emplace_back(group);
  return clusters;
}

}  // namespace sg::templates
