#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include "runtime/data_models/data_model.h"

namespace sg {

/// A model of the one sample nearest to a brick, in the channel that the optional argument `channel` names.
class PixelModel : public DataModel, private Painter {
 public:
  void score(FeatureCache& features, const Grid& grid, std::span<float> log_ratios) const final;
  [[nodiscard]] const Painter* painter() const final { return this; }

 protected:
  explicit PixelModel(Arguments& arguments);

  /// Replaces each sample by its log likelihood ratio. NaN stays.
  virtual void to_log_ratios(std::span<float> samples) const = 0;
  virtual void draw(bool on, std::span<float> samples, Random& random) const = 0;

 private:
  [[nodiscard]] int channel() const final { return channel_.value_or(0); }
  void paint_background(Image& image, Random& random) const final;
  void paint_brick(Image& image, const Grid& grid, std::int64_t index, Random& random) const final;

  std::optional<int> channel_;
};

/// The optional argument `channel`, and the samples that it chooses.
std::optional<int> channel_argument(Arguments& arguments);
std::span<const float> samples_of(FeatureCache& features, std::optional<int> channel);

/// Gives each point of a grid the value at its nearest sample. Throws Error if the grid lacks one of the image's axes.
void gather_nearest(const ImageLayout& layout, std::span<const float> samples, const Grid& grid,
                    std::span<float> values);

/// Rounds a log ratio without letting it overflow to infinity, which would force the brick.
inline float finite_ratio(double log_ratio) {
  constexpr double largest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(log_ratio, -largest, largest));
}

/// The index of the sample nearest to a brick, within one channel.
std::int64_t nearest_sample(const ImageLayout& layout, const Grid& grid, std::int64_t index);

}  // namespace sg
