#pragma once

#include <Eigen/Core>
#include <span>

/// Eigen's products and decompositions take long to compile, so that is done once, behind these functions.
namespace sg::templates {

using Matrix = Eigen::MatrixXf;  ///< Patches are its columns.
using Vector = Eigen::VectorXf;

inline std::span<const float> span_of(const Vector& vector) {
  return {vector.data(), static_cast<std::size_t>(vector.size())};
}

/// a b.
Matrix product(const Matrix& a, const Matrix& b);
/// aᵀ b: the dot products of their columns.
Matrix dots(const Matrix& a, const Matrix& b);
/// The mean of x xᵀ over the columns.
Matrix second_moment(const Matrix& patches);

/// Centres each column and gives it unit length. A flat one becomes 0.
Matrix normalised(Matrix patches);

/// Of a positive definite matrix.
Matrix inverse(const Matrix& matrix);
/// Of a symmetric matrix, with negative eigenvalues taken as 0.
Matrix square_root(const Matrix& matrix);
/// Of a symmetric matrix, those with the greatest eigenvalues.
Matrix leading_eigenvectors(const Matrix& matrix, Eigen::Index count);

}  // namespace sg::templates
