#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include "runtime/data_models/data_model.h"
#include "runtime/data_models/pixel_formula.h"

namespace sg {

/// How far from its mean a sample may lie before the model seems to be meant for another kind of image.
constexpr double plausible_sigmas = 6;

/// A model of the one sample nearest to a brick, in the channel that the optional argument `channel` names.
class PixelModel : public DataModel, private Painter {
 public:
  void score(FeatureCache& features, const Grid& grid, std::span<float> log_ratios) const final;
  [[nodiscard]] Needs needs(const ImageLayout& image) const final;
  [[nodiscard]] const Painter* painter() const final { return this; }

  [[nodiscard]] virtual pixel::Formula formula() const = 0;

 protected:
  explicit PixelModel(Arguments& arguments);

  /// Optional: where nearly all samples lie, and how much noise spreads them.
  void expect(double low, double high, double noise) { expected_ = {low, high, noise}; }

  virtual void draw(bool on, std::span<float> samples, Random& random) const = 0;

 private:
  [[nodiscard]] int channel() const final { return channel_.value_or(0); }
  void paint_background(Image& image, Random& random) const final;
  void paint_brick(Image& image, const Grid& grid, std::int64_t index, Random& random) const final;

  std::optional<int> channel_;
  std::array<double, 3> expected_{};
};

/// The optional argument `channel`, and the samples that it chooses.
std::optional<int> channel_argument(Arguments& arguments);
std::span<const float> samples_of(FeatureCache& features, std::optional<int> channel);

/// Gives each point of a grid the value at its nearest sample. Throws Error if the grid lacks one of the image's axes.
/// The shift is FeatureCache::grid_shift.
void gather_nearest(const ImageLayout& layout, std::span<const float> samples, const Grid& grid,
                    std::span<float> values, const std::array<double, 3>& shift = {});

/// Rounds a log ratio without letting it overflow to infinity, which would force the brick.
inline float finite_ratio(double log_ratio) { return static_cast<float>(pixel::within_float(log_ratio)); }

/// Throws Error if the grid lacks one of the image's axes.
void require_same_axes(const ImageLayout& layout, const Grid& grid);

/// The index of the sample nearest to a brick, within one channel.
std::int64_t nearest_sample(const ImageLayout& layout, const Grid& grid, std::int64_t index,
                            const std::array<double, 3>& shift = {});

}  // namespace sg
