#include "runtime/tiles/pyramid.h"

#include "runtime/data_models/windows/octaves.h"
#include "runtime/io/stored_array.h"

namespace sg::tiles {
namespace {

constexpr int widest_part = 1 << 13;
constexpr double bytes_per_value = 32;  ///< Of a part of the next level, with the four that it is made from.

void halve_part(ImageSource& image, const Area& part, const StoredArray& half) {
  const Area needed{{(2 * part.low[0]) - 2, (2 * part.low[1]) - 2, 0}, {2 * part.high[0], 2 * part.high[1], 1}};
  const Area area = needed & Area{.high = image.layout.size};
  Image piece = image.piece(area);
  for (int channel = 0; channel < image.layout.channels; channel++)
    half.write(channel, part, halved(area, 1),
               windows::halve(piece.channel(channel).data(), area.length(0), area.length(1)));
}

}  // namespace

Area halved(Area samples, int halvings) {
  for (const int axis : {0, 1}) {
    samples.low[axis] >>= halvings;
    samples.high[axis] = ((samples.high[axis] - 1) >> halvings) + 1;
  }
  return samples;
}

Pyramid::Pyramid(std::unique_ptr<ImageSource> image, std::filesystem::path scratch, double bytes)
    : scratch_(std::move(scratch)), bytes_(bytes) {
  levels_.push_back(std::move(image));
}

ImageSource& Pyramid::level(int halvings, const Pulse& pulse) {
  while (std::ssize(levels_) <= halvings) {
    ImageSource& last = *levels_.back();
    ImageLayout layout = last.layout;
    const Area whole = halved({.high = layout.size}, 1);
    layout.size = whole.high;
    for (const int axis : {0, 1}) layout.spacing[axis] *= 2;
    StoredArray::create(scratch_, {layout.channels, layout.size[1], layout.size[0]});
    StoredArray half = StoredArray::open_for_update(scratch_, 2);
    remove(scratch_);
    const int width = std::min(layout.size[0], widest_part);
    const auto rows = static_cast<int>(std::clamp(bytes_ / bytes_per_value / layout.channels / width, 1.0, 512.0));
    whole.for_each_part({width, rows, 1}, [&](const Area& part) {
      pulse();
      halve_part(last, part, half);
    });
    levels_.push_back(std::make_unique<ArraySource>(std::move(half), layout));
  }
  return *levels_[halvings];
}

}  // namespace sg::tiles
