#include "runtime/data_models/feature_cache.h"

#include <fmt/core.h>

#include "runtime/data_models/pixel_formula.h"
#include "runtime/support/error.h"

namespace sg {

void FeatureCache::reset(const ImageView& image) {
  image_ = image;
  cache_.clear();
}

std::span<const float> FeatureCache::channel(int index) const {
  const int channels = image_.layout.channels;
  if (index >= channels)
    throw Error(fmt::format("it reads channel {}, but the image has only {}", index,
                            channels == 1 ? "channel 0" : fmt::format("channels 0 to {}", channels - 1)));
  return image_.channel(index);
}

std::span<const float> FeatureCache::intensity() {
  const ImageLayout& layout = image_.layout;
  if (layout.kind == ImageLayout::Kind::Values && layout.channels > 1)
    throw Error(
        fmt::format("the image has {} channels; choose one with an argument such as channel = 0", layout.channels));
  if (layout.kind != ImageLayout::Kind::Colour) return image_.channel(0);
  return shared("luma", [&] {
    const auto red = image_.channel(0);
    const auto green = image_.channel(1);
    const auto blue = image_.channel(2);
    luma_.resize(green.size());
    for (std::size_t i = 0; i < luma_.size(); i++) luma_[i] = pixel::brightness(red[i], green[i], blue[i]);
    return std::span<const float>(luma_);
  });
}

std::array<double, 3> FeatureCache::grid_shift(double step) const {
  std::array<double, 3> shift = origin();
  for (double& along : shift) along = (first_point(along, step) * step) - along;
  return shift;
}

const Statistics* FeatureCache::of_whole_image(const std::string& name, std::span<const float> values) {
  if (piece_ == nullptr) return nullptr;
  const std::scoped_lock lock(mutex_);
  const Area& surveyed = piece_->surveyed;
  if (surveyed.empty()) return &piece_->statistics.at(name);
  if (piece_->statistics.contains(name)) return nullptr;
  Statistics found;
  surveyed.for_each_row([&, all = Area{.high = image_.layout.size}](const Area::Point& at) {
    for (const float value : values.subspan(all.index(at), surveyed.length(0))) found.add(value);
  });
  piece_->statistics[name] = found;
  return nullptr;
}

}  // namespace sg
