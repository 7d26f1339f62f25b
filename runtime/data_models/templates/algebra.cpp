#include "runtime/data_models/templates/algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace sg::templates {

Matrix product(const Matrix& a, const Matrix& b) { return a * b; }

Matrix dots(const Matrix& a, const Matrix& b) { return a.transpose() * b; }

Matrix second_moment(const Matrix& patches) {
  Matrix sum = Matrix::Zero(patches.rows(), patches.rows());
  sum.selfadjointView<Eigen::Lower>().rankUpdate(patches, 1 / static_cast<float>(patches.cols()));
  return sum.selfadjointView<Eigen::Lower>();
}

Matrix normalised(Matrix patches) {
  for (auto patch : patches.colwise()) {
    patch.array() -= float{patch[0]};  // So that a flat patch has no rounding errors.
    patch.array() -= patch.mean();
    const float length = patch.norm();
    if (std::isnormal(length))
      patch *= 1 / length;
    else
      patch.setZero();
  }
  return patches;
}

Matrix inverse(const Matrix& matrix) { return matrix.llt().solve(Matrix::Identity(matrix.rows(), matrix.rows())); }

Matrix square_root(const Matrix& matrix) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(matrix);
  const Matrix half =
      solver.eigenvalues().cwiseMax(0).cwiseSqrt().cwiseSqrt().asDiagonal() * solver.eigenvectors().transpose();
  return dots(half, half);
}

Matrix leading_eigenvectors(const Matrix& matrix, Eigen::Index count) {
  return Eigen::SelfAdjointEigenSolver<Matrix>(matrix).eigenvectors().rightCols(count);
}

}  // namespace sg::templates
