#include "runtime/io/pictures/views.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "runtime/grammar/pose.h"

namespace sg {
namespace {

constexpr float faint_peak = 0.25F;
constexpr int margin = 4;

struct Interval {
  float low = 0;
  float high = 1;
};

Interval finite_range(std::span<const float> values) {
  Interval range{INFINITY, -INFINITY};
  for (const float value : values)
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  if (range.low > range.high) return {};
  return range.low < range.high ? range : Interval{range.low, range.low + std::max(1.0F, std::abs(range.low))};
}

/// Floats that are not negative are in the order of their bits, and integers compare in vectors.
float highest(std::span<const float> probabilities) {
  std::int32_t bits = 0;
  for (const float value : probabilities) bits = std::max(bits, std::bit_cast<std::int32_t>(value));
  return std::bit_cast<float>(bits);
}

/// Each column spans the values that fall in it, so that a long signal loses no peak.
void plot(Canvas& canvas, int height, std::span<const float> values, Interval range, Canvas::Ink ink, bool filled) {
  const int width = canvas.picture.width;
  const double top = Canvas::line_height + margin;
  const double bottom = height - top;
  const auto row = [&](float value) {
    return bottom - (bottom - top) * (value - range.low) / (range.high - range.low);
  };
  const std::int64_t count = std::ssize(values);
  for (int x = 0; x < width; x++) {
    const std::int64_t first = (filled ? x : std::max(x - 1, 0)) * count / width;
    const std::int64_t last = std::max(x * count / width, (x + 1) * count / width - 1);
    Interval span{filled ? range.low : INFINITY, -INFINITY};
    for (std::int64_t i = first; i <= last; i++)
      if (std::isfinite(values[i])) span = {std::min(span.low, values[i]), std::max(span.high, values[i])};
    if (span.low <= span.high) canvas.fill({1.0 * x, row(span.high)}, {1.0 * x, row(span.low)}, ink);
  }
  canvas.text({margin, margin}, fmt::format("{:.3g}", range.high), Canvas::grey(1));
  canvas.text({margin, bottom + margin}, fmt::format("{:.3g}", range.low), Canvas::grey(1));
}

/// Each of the image's pixels shows its nearest grid point; a grid finer than the image keeps its own pixels.
Picture on_image_pixels(Picture map, const Grid& grid, const ImageLayout& image) {
  std::array<std::vector<int>, 2> points;
  for (const int axis : {0, 1}) {
    const double pixel = std::min(image.spacing[axis] / reduction_for(image), grid.step);
    points[axis].resize(grid_of({.axes = 2, .step = pixel}, image.extent()).size[axis]);
    for (int i = 0; i < std::ssize(points[axis]); i++) points[axis][i] = grid.nearest(axis, i * pixel);
  }
  if (std::ssize(points[0]) == map.width && std::ssize(points[1]) == map.height) return map;
  Picture picture(static_cast<int>(points[0].size()), static_cast<int>(points[1].size()));
  for (int y = 0; y < picture.height; y++)
    for (int x = 0; x < picture.width; x++) picture.at(x, y) = map.at(points[0][x], points[1][y]);
  return picture;
}

/// Seen along z, with the view along x to its right and the view along y below it.
Picture three_views(const Grid& grid, std::span<const float> values, float gain) {
  const auto [width, height, depth] = grid.size;
  constexpr std::uint8_t border = 96;
  Picture picture(width + 1 + depth, height + 1 + depth);
  for (int x = 0; x < picture.width; x++) picture.at(x, height) = border;
  for (int y = 0; y < picture.height; y++) picture.at(width, y) = border;
  const float* value = values.data();
  for (int z = 0; z < depth; z++) {
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        const std::uint8_t level = to_byte(*value++ * gain);
        for (std::uint8_t* pixel : {&picture.at(x, y), &picture.at(width + 1 + z, y), &picture.at(x, height + 1 + z)})
          *pixel = std::max(*pixel, level);
      }
    }
  }
  return picture;
}

Picture marked_as_brightened(Picture picture, float peak) {
  Canvas canvas(0, 0);
  canvas.picture = std::move(picture);
  const std::string caption = fmt::format("peak {:.2g}", peak);
  const auto width = static_cast<double>(caption.size() * Canvas::letter_width + 2);
  if (canvas.picture.width >= 2 * width && canvas.picture.height >= 4 * Canvas::line_height) {
    canvas.fill({0, 0}, {width, Canvas::line_height - 1}, 0);
    canvas.text({2, 2}, caption, 255);
  }
  for (int level = 0; level < 256; level++)
    canvas.picture.palette.push_back({static_cast<std::uint8_t>(level), static_cast<std::uint8_t>(level * 3 / 4), 0});
  return std::move(canvas.picture);
}

/// Calls visit(pixel, value) for each pixel of the view along z.
void flatten(const ImageView& image, const auto& visit) {
  const ImageLayout& layout = image.layout;
  const std::int64_t pixels = std::int64_t{layout.size[0]} * layout.size[1];
  const bool colour = layout.kind == ImageLayout::Kind::Colour;
  const int channels = layout.kind == ImageLayout::Kind::Values ? layout.channels : 1;
  const float* values = image.channel(colour ? 1 : 0).data();  // Green is most of the brightness.
  if (channels == 1 && layout.size[2] == 1) {
    for (std::int64_t pixel = 0; pixel < pixels; pixel++) visit(pixel, values[pixel]);
    return;
  }
  for (std::int64_t pixel = 0; pixel < pixels; pixel++) {
    float sum = 0;
    for (std::int64_t sample = pixel; sample < layout.samples(); sample += pixels) {
      float largest = NAN;
      for (int channel = 0; channel < channels; channel++)
        largest = std::fmax(largest, values[channel * layout.samples() + sample]);
      sum += largest;
    }
    visit(pixel, sum / static_cast<float>(layout.size[2]));
  }
}

}  // namespace

double reduction_for(const ImageLayout& image) {
  constexpr double max_pixels = 1 << 26;
  return std::min(1.0, std::sqrt(max_pixels / image.size[0] / image.size[1]));
}

Picture probability_picture(const Grid& grid, std::span<const float> probabilities, const ImageLayout& image) {
  const float peak = highest(probabilities);
  const bool faint = peak < faint_peak && std::isnormal(peak / 255);
  if (grid.axes < 2) {
    Canvas canvas(plot_width, plot_height);
    plot(canvas, plot_height, probabilities, {0, faint ? peak : 1}, faint ? Canvas::colour(0) : Canvas::grey(1), true);
    return std::move(canvas.picture);
  }
  const float gain = faint ? 255 / peak : 255;
  Picture picture;
  if (grid.axes == 3) {
    picture = three_views(grid, probabilities, gain);
  } else {
    Picture map(grid.size[0], grid.size[1]);
    std::ranges::transform(probabilities, map.pixels.begin(), [gain](float value) { return to_byte(value * gain); });
    picture = on_image_pixels(std::move(map), grid, image);
  }
  return faint ? marked_as_brightened(std::move(picture), peak) : std::move(picture);
}

Picture bar_picture(const Model& model, int symbol, std::span<const float> probabilities) {
  constexpr std::size_t most_bars = 64;
  constexpr int bar_width = 300;
  constexpr int number_width = 60;
  std::vector<int> shown(probabilities.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::ranges::stable_sort(shown, std::greater(), [&](int plane) { return probabilities[plane]; });
  shown.resize(std::min(shown.size(), most_bars));
  std::ranges::sort(shown);

  std::vector<std::string> labels;
  for (const int plane : shown)
    labels.push_back(model.grammar->symbols[symbol].name + " " +
                     describe_attributes(model, model.symbols[symbol].first + plane));
  const auto left =
      static_cast<int>(std::ranges::max(labels, {}, &std::string::size).size() + 2) * Canvas::letter_width;
  Canvas canvas(left + bar_width + number_width, static_cast<int>(shown.size()) * Canvas::line_height + margin);
  for (int bar = 0; bar < std::ssize(shown); bar++) {
    const double top = margin + bar * Canvas::line_height;
    const double probability = probabilities[shown[bar]];
    canvas.text({margin, top}, labels[bar], Canvas::grey(1));
    canvas.fill({1.0 * left, top}, {left + bar_width - 1.0, top + 6}, Canvas::grey(0.2F));
    canvas.fill({1.0 * left, top}, {left + bar_width * probability - 1, top + 6}, Canvas::colour(symbol));
    canvas.text({1.0 * left + bar_width + margin, top}, fmt::format("{:.3g}", probability), Canvas::grey(1));
  }
  return std::move(canvas.picture);
}

Picture brightness_of(const ImageView& image) {
  Interval seen{INFINITY, -INFINITY};
  flatten(image, [&](std::int64_t, float value) {
    if (std::isfinite(value)) seen = {std::min(seen.low, value), std::max(seen.high, value)};
  });
  // Noise carries 8-bit greys some way past their ends.
  const bool greys = image.layout.size[2] == 1 && seen.low > -128 && seen.high > 100 && seen.high < 512;
  const Interval range = greys ? Interval{0, 255} : finite_range(std::array{seen.low, seen.high});
  const float gain = 255 / (range.high - range.low);
  Picture picture(image.layout.size[0], image.layout.size[1]);
  std::uint8_t* pixels = picture.pixels.data();
  flatten(image, [=](std::int64_t pixel, float value) { pixels[pixel] = to_byte((value - range.low) * gain); });
  return picture;
}

Picture channels_of(const ImageView& image) {
  const ImageLayout& layout = image.layout;
  if (layout.kind != ImageLayout::Kind::Colour || layout.size[2] > 1) return brightness_of(image);
  return brightness_of({{.size = {layout.size[0], 3 * layout.size[1], 1}}, image.values.first(3 * layout.samples())});
}

void plot_signal(Canvas& canvas, int height, const ImageView& image) {
  const Interval range = finite_range(image.values);
  const int channels = image.layout.kind == ImageLayout::Kind::Values ? image.layout.channels : 1;
  for (int channel = 0; channel < channels; channel++)
    plot(canvas, height, image.channel(channel), range, Canvas::grey(0.8F - 0.15F * static_cast<float>(channel % 4)),
         false);
}

Picture image_picture(const ImageView& image, int axes) {
  if (axes >= 2) return brightness_of(image);
  Canvas canvas(plot_width, plot_height);
  plot_signal(canvas, plot_height, image);
  return std::move(canvas.picture);
}

}  // namespace sg
