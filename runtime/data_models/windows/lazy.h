#pragma once

#include <memory>

#include "runtime/data_models/feature_cache.h"

namespace sg::windows {

/// As FeatureCache::shared, for a make() that returns a shared pointer. Other things can be made meanwhile.
template <class Make>
auto lazily(FeatureCache& cache, const std::string& key, const Make& make) {
  struct Slot {
    std::mutex mutex;
    decltype(make()) made;
  };
  Slot& slot = *cache.shared(key, [] { return std::make_shared<Slot>(); });
  const std::scoped_lock lock(slot.mutex);
  if (!slot.made) slot.made = make();
  return slot.made;
}

}  // namespace sg::windows
