#pragma once

#include <any>
#include <map>
#include <mutex>
#include <string>

#include "runtime/support/image.h"

namespace sg {

/// One image, and what data models have computed from it. Threads may share it.
class FeatureCache {
 public:
  explicit FeatureCache(const ImageView& image) : image_(image) {}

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

  /// Throws Error if the image has no such channel.
  [[nodiscard]] std::span<const float> channel(int index) const;
  /// A picture's brightness, or an array's only channel. Throws Error for an array with several.
  std::span<const float> intensity();

 private:
  ImageView image_;
  std::recursive_mutex mutex_;  // A feature may be made from another.
  std::map<std::string, std::any> cache_;
  std::vector<float> luma_;
};

}  // namespace sg
