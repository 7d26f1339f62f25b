#pragma once

#include <optional>

#include "runtime/data_models/data_model.h"
#include "runtime/data_models/filters/smoothing.h"
#include "runtime/grammar/pose.h"

namespace sg::filters {

/// Samples are described this many at a time, one in each vector lane.
constexpr int lanes = 64;
using Lanes = std::array<float, lanes>;

/// One plane's filters: at each scale, a Gaussian with its first and second derivatives. They are taken in the brick's
/// frame if it has an angle or a direction; otherwise they are combined into measures that no rotation changes.
class Bank {
 public:
  explicit Bank(Arguments& arguments);

  [[nodiscard]] int features() const;
  /// Everything that weights depend on.
  [[nodiscard]] std::vector<double> settings() const;
  [[nodiscard]] std::span<const float> samples(FeatureCache& cache) const;
  [[nodiscard]] Needs needs(const ImageLayout& image) const;
  /// The samples against their surroundings, owned by the cache.
  std::span<const float> contrast(FeatureCache& cache) const;
  /// One image for each scale, owned by the cache.
  [[nodiscard]] std::vector<const Smoothed*> smoothed(FeatureCache& cache) const;
  /// The features of `count` samples along x, from `first` on.
  void describe(std::span<const Smoothed* const> images, const ImageLayout& layout, const Offset& first, int count,
                std::span<Lanes> features) const;

  /// The frame's x, if it turns with the pose.
  [[nodiscard]] std::optional<Vector3> heading() const;
  [[nodiscard]] double largest_scale() const;

 private:
  [[nodiscard]] std::string key() const;

  std::vector<double> scales_;
  double surround_;
  std::optional<int> channel_;
  int axes_;
  bool turned_;
  Frame frame_;
};

}  // namespace sg::filters
