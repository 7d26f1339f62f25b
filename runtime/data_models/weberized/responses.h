#pragma once

#include <memory>
#include <mutex>

#include "runtime/data_models/weberized/level.h"

namespace sg::weberized {

/// The correlations of some patterns with a level, each worked out when it is first needed. Threads may share it.
class Responses {
 public:
  /// The level and the patterns must outlive this.
  Responses(const Level& level, std::span<const Pattern> patterns);

  [[nodiscard]] const Shape& shape() const { return level_.shape(); }
  /// Makes these points ready to be read, as far as they are in the level.
  void cover(const Rectangle& area);
  void cover_all() { cover({0, 0, shape().columns, shape().rows}); }
  [[nodiscard]] const float* line(std::size_t pattern, int row) const { return &values_[start(pattern, row)]; }

 private:
  [[nodiscard]] std::size_t start(std::size_t pattern, int row) const;

  const Level& level_;
  std::span<const Pattern> patterns_;
  Shape tiles_;
  std::mutex mutex_;
  std::vector<bool> ready_;
  std::unique_ptr<float[]> values_;  // A vector would clear them first.
};

}  // namespace sg::weberized
