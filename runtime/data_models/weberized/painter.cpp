#include "runtime/data_models/weberized/painter.h"

#include <algorithm>
#include <cmath>

#include "runtime/data_models/weberized/patch.h"

namespace sg::weberized {
namespace {

using namespace windows;

constexpr float middle_grey = 128;
constexpr float white = 255;
constexpr int noise_octaves = 7;
constexpr float octave_deviation = 14;
constexpr int most_steps = 60;
constexpr float step_size = 2.5;    ///< The root mean square of a step, in grey levels.
constexpr float soft_response = 4;  ///< A kernel's response that is smaller than this is pushed less.

/// The part of an image round a window, to be looked at again and again.
struct Crop {
  Crop(const Image& whole, const Point& middle, double reach) {
    image.layout.spacing = whole.layout.spacing;
    for (const int axis : {0, 1}) {
      const auto sample = [&](double at) {
        return static_cast<int>(std::clamp(at / whole.layout.spacing[axis], 0.0, whole.layout.size[axis] - 1.0));
      };
      first[axis] = sample(middle[axis] - reach);
      image.layout.size[axis] = sample(middle[axis] + reach) - first[axis] + 1;
    }
    image.values.resize(image.layout.samples());
    for_each_row(whole, [&](std::int64_t theirs, std::int64_t own) {
      std::copy_n(&whole.values[theirs], image.layout.size[0], &image.values[own]);
    });
  }

  void paste(Image& whole) const {
    for_each_row(whole, [&](std::int64_t theirs, std::int64_t own) {
      std::copy_n(&image.values[own], image.layout.size[0], &whole.values[theirs]);
    });
  }

  void for_each_row(const Image& whole, const std::function<void(std::int64_t, std::int64_t)>& visit) const {
    for (std::int64_t y = 0; y < image.layout.size[1]; y++)
      visit(((y + first[1]) * whole.layout.size[0]) + first[0], y * image.layout.size[0]);
  }

  std::array<int, 2> first{};
  Image image;
};

/// The change of the pixels under a window that raises each filter where the appearance is high. Its edges are 0.
ScoreMap ascent(const ScoreMap& pixels, const Bank& bank, const Pattern& appearance) {
  ScoreMap change{pixels.columns, pixels.rows, std::vector<float>(pixels.values.size())};
  const auto [columns, rows] = appearance.shape;
  constexpr int margin = kernel_reach + 1;
  for (std::size_t k = 0; k < bank.size(); k++)
    for (int y = 0; y < rows * cell_pixels; y++)
      for (int x = 0; x < columns * cell_pixels; x++) {
        const float wanted = appearance.weights[(((k * rows) + (y / cell_pixels)) * columns) + (x / cell_pixels)];
        const auto at = [&](int right, int down) {
          return ((y + margin + down) * pixels.columns) + x + margin + right;
        };
        if (bank[k].taps.empty() && bank[k].source == Filter::Source::Brightness) change.values[at(0, 0)] += wanted;
        float response = 0;
        float size = 0;
        for (const Filter::Tap& tap : bank[k].taps) {
          response += tap.weight * pixels.values[at(tap.x, tap.y)];
          size += std::abs(tap.weight);
        }
        for (const Filter::Tap& tap : bank[k].taps)
          change.values[at(tap.x, tap.y)] +=
              wanted * tap.weight / size * response / (std::abs(response / 2) + (soft_response * size / 2));
      }
  return change;
}

void apply(const ScoreMap& change, const Lattice& lattice, Image& image) {
  float squares = 0;
  for (const float value : change.values) squares += value * value;
  if (!(squares > 0)) return;
  const float gain = step_size / std::sqrt(squares / static_cast<float>(change.values.size()));
  auto pixel = image.values.begin();
  for (int y = 0; y < image.layout.size[1]; y++)
    for (int x = 0; x < image.layout.size[0]; x++, ++pixel) {
      const Point at = lattice.locate({x * image.layout.spacing[0], y * image.layout.spacing[1]});
      if (at[0] > 0 && at[0] < change.columns - 1 && at[1] > 0 && at[1] < change.rows - 1)
        *pixel = std::clamp(*pixel + (gain * interpolate(change, at)), 0.0F, white);
    }
}

}  // namespace

void TexturePainter::paint_background(Image& image, Random& random) const {
  const std::span<float> pixels = image.channel(0);
  const int width = image.layout.size[0];
  std::ranges::fill(pixels, middle_grey);
  std::normal_distribution<float> noise(0, octave_deviation);
  for (int octave = 0; octave < noise_octaves; octave++) {
    ScoreMap map{(width >> octave) + 2, static_cast<int>(std::ssize(pixels) / width >> octave) + 2};
    map.values.resize(static_cast<std::size_t>(map.columns) * map.rows);
    for (float& value : map.values) value = noise(random);
    for (std::int64_t i = 0; i < std::ssize(pixels); i++)
      pixels[i] += interpolate(map, {std::ldexp(i % width, -octave), std::ldexp(i / width, -octave)});
  }
  for (float& pixel : pixels) pixel = std::clamp(pixel, 0.0F, white);
}

void TexturePainter::paint_brick(Image& image, const Grid& grid, std::int64_t index, Random& random) const {
  const Look& look = look_();
  require_pixel_in_cell(image.layout, design_.placement.pitch);
  const double wanted = look.strength() + std::normal_distribution<double>()(random);
  const Pattern appearance = look.appearance();
  const auto [columns, rows] = design_.shape;
  const Point middle{grid.position(index)[0] * grid.step, grid.position(index)[1] * grid.step};
  Crop crop(image, middle, ((std::hypot(columns, rows) / 2) + design_.recipe.surround + 2) * design_.placement.pitch);
  Lattice lattice = design_.placement.lattice();
  for (const int axis : {0, 1}) lattice.origin[axis] = middle[axis] - (crop.first[axis] * image.layout.spacing[axis]);
  constexpr int margin = kernel_reach + 1;
  const int left = -(columns / 2);
  const int top = -(rows / 2);
  const Lattice fine = pixel_lattice({lattice.at(left, top), lattice.across, lattice.down}, margin);
  ScoreMap pixels{(columns * cell_pixels) + (2 * margin), (rows * cell_pixels) + (2 * margin)};
  pixels.values.resize(static_cast<std::size_t>(pixels.columns) * pixels.rows);
  for (int step = 0; step < most_steps; step++) {
    FeatureCache cache(crop.image.view());
    if (cut_patch(cache, design_.recipe, lattice, design_.shape).correlate(look.summary(), 0, 0) >= wanted) break;
    octaves_of(cache).sample(fine, fine.pitch(), pixels.columns, pixels.rows, pixels.values.data());
    apply(ascent(pixels, design_.recipe.bank, appearance), fine, crop.image);
  }
  crop.paste(image);
}

}  // namespace sg::weberized
