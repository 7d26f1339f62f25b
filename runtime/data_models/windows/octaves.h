#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "runtime/data_models/feature_cache.h"

namespace sg::windows {

using Point = std::array<double, 2>;

/// Evenly spaced points of an image, in the grammar's units. The two steps are at right angles and equally long.
struct Lattice {
  Point origin{};
  Point across{};
  Point down{};

  [[nodiscard]] Point at(double column, double row) const {
    return {origin[0] + (column * across[0]) + (row * down[0]), origin[1] + (column * across[1]) + (row * down[1])};
  }
  /// The column and row of a point.
  [[nodiscard]] Point locate(const Point& point) const;
  [[nodiscard]] double pitch() const;
  [[nodiscard]] bool upright() const { return across[1] == 0 && down[0] == 0; }
};

/// One plane, [y, x], smoothed and at half its size. Sample i of the result lies on sample 2i.
std::vector<float> halve(const float* values, std::ptrdiff_t width, std::ptrdiff_t height);

/// How often an image is halved before it is sampled `detail` apart.
int halvings_for(const ImageLayout& layout, double detail);

/// An image's brightness, halved again and again so that it can be sampled at any size without aliasing.
class Octaves {
 public:
  /// The brightness must outlive this.
  Octaves(const ImageLayout& layout, std::span<const float> brightness, const Statistics* of_whole_image = nullptr);

  [[nodiscard]] const ImageLayout& layout() const { return layout_; }
  /// The distance between the least and the greatest finite value.
  [[nodiscard]] float range() const { return range_; }

  /// Samples `columns` × `rows` points, with the detail that suits samples `detail` apart. The edges go on for ever.
  void sample(const Lattice& lattice, double detail, int columns, int rows, float* out) const;

 private:
  struct Octave {
    int width = 0;
    int height = 0;
    std::vector<float> values;  ///< Empty for the image itself.
  };
  [[nodiscard]] const float* values_of(const Octave& octave) const {
    return octave.values.empty() ? brightness_.data() : octave.values.data();
  }

  ImageLayout layout_;
  std::span<const float> brightness_;
  std::vector<Octave> octaves_;
  float range_ = 0;
};

/// The brightness, or one channel, shared by all who ask. Throws Error for an image that is no picture.
const Octaves& octaves_of(FeatureCache& cache, std::optional<int> channel = {});

/// What DataModel::survey does for a model that uses octaves_of().
void survey_octaves(FeatureCache& cache, std::optional<int> channel = {});

}  // namespace sg::windows
