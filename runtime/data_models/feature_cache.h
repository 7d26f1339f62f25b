#pragma once

#include <any>
#include <map>
#include <mutex>
#include <string>

#include "runtime/data_models/piece.h"
#include "runtime/support/image.h"

namespace sg {

/// One image, and what data models have computed from it. Threads may share it.
class FeatureCache {
 public:
  explicit FeatureCache(const ImageView& image, Piece* piece = nullptr) : image_(image), piece_(piece) {}

  /// Moves on to another image, keeping the memory of the brightness. No other thread may be using the cache.
  void reset(const ImageView& image);

  [[nodiscard]] const ImageView& image() const { return image_; }

  /// What make() returns, computed once for each key. The key names the feature and all its settings.
  template <class Make>
  const auto& shared(const std::string& key, const Make& make) {
    const std::scoped_lock lock(mutex_);
    std::any& slot = cache_[key];
    if (!slot.has_value()) slot = make();
    return std::any_cast<const decltype(make())&>(slot);
  }

  [[nodiscard]] bool holds(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    return cache_.contains(key);
  }

  /// Throws Error if the image has no such channel.
  [[nodiscard]] std::span<const float> channel(int index) const;
  /// A picture's brightness, or an array's only channel. Throws Error for an array with several.
  std::span<const float> intensity();

  /// Where the first sample lies, if the image is a piece of a larger one; otherwise 0.
  [[nodiscard]] std::array<double, 3> origin() const {
    return piece_ != nullptr ? piece_->origin : std::array<double, 3>{};
  }
  /// Grids run through the whole image's first sample, so a grid's first point lies this far into a piece.
  [[nodiscard]] std::array<double, 3> grid_shift(double step) const;
  /// For a piece, the statistics that the survey found of these values, one a sample, over the whole image.
  /// Null for a whole image, and during the survey, which this call is part of.
  const Statistics* of_whole_image(const std::string& name, std::span<const float> values);

 private:
  ImageView image_;
  Piece* piece_;
  std::recursive_mutex mutex_;  // A feature may be made from another.
  std::map<std::string, std::any> cache_;
  std::vector<float> luma_;
};

}  // namespace sg
