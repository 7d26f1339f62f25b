#include "runtime/data_models/weberized/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/data_models/weberized/pooling.h"
#include "runtime/data_models/windows/lazy.h"
#include "runtime/data_models/windows/vectorised.h"

namespace sg::weberized {
namespace {

using namespace windows;
using Source = Filter::Source;

/// Every image counts as if its brightness spanned this, whatever its depth.
constexpr float full_range = 255;

struct Opponent {
  Opponent(const ImageView& image, float red, float green, float blue)
      : values(mix(image, red, green, blue)), octaves(image.layout, values) {}

  static std::vector<float> mix(const ImageView& image, float red, float green, float blue) {
    std::vector<float> mixed(image.layout.samples());
    const float* first = image.values.data();
    for (std::size_t i = 0, size = mixed.size(); i < size; i++)
      mixed[i] = (red * first[i]) + (green * first[size + i]) + (blue * first[(2 * size) + i]);
    return mixed;
  }

  std::vector<float> values;
  Octaves octaves;
};

/// Null for a colour that the image lacks.
const Octaves* source_of(FeatureCache& cache, const Filter& filter, const Octaves& brightness) {
  if (filter.source == Source::Brightness) return &brightness;
  if (filter.source == Source::Channel) return &octaves_of(cache, filter.channel);
  if (cache.image().layout.kind != ImageLayout::Kind::Colour) return nullptr;
  return &lazily(cache, "weberized " + filter.name, [&] {
            return filter.source == Source::RedGreen ? std::make_shared<Opponent>(cache.image(), 1, -1, 0)
                                                     : std::make_shared<Opponent>(cache.image(), -0.5F, -0.5F, 1);
          })->octaves;
}

float gain_of(const Octaves& source) { return source.range() > 0 ? full_range / source.range() : 0; }

SG_WIDE_LOOPS void multiply(const float* a, const float* b, std::ptrdiff_t count, float* __restrict out) {
  for (std::ptrdiff_t i = 0; i < count; i++) out[i] = a[i] * b[i];
}

SG_WIDE_LOOPS void normalise(const float* values, const float* sums, const float* squares, const float* shares,
                             int count, float* __restrict out) {
  for (int i = 0; i < count; i++) {
    const float mean = sums[i] * shares[i];
    const float variance = (squares[i] * shares[i]) - (mean * mean);
    const float value = (values[i] - mean) / (1 + std::sqrt(variance > 0 ? variance : 0));
    out[i] = shares[i] > 0 && std::abs(value) < 1e3F ? value : 0;
  }
}

/// Measures cells against those round them that are in the image.
class Surround {
 public:
  Surround(const ImageLayout& layout, const LatticeBlock& block, int reach)
      : shape_{block.columns, block.rows},
        stride_(block.columns + reach),
        size_(stride_ * block.rows),
        lead_((stride_ + 1) * reach),
        inside_(shape_.cells()),
        padded_(size_ + (2 * lead_)),
        columns_(size_ + (2 * lead_)) {
    for (int i = -reach; i <= reach; i++) {
      down_.push_back({i * stride_, 1});
      across_.push_back({i, 1});
    }
    const auto extent = layout.extent();
    for (int y = 0, i = 0; y < block.rows; y++)
      for (int x = 0; x < block.columns; x++) {
        const Point at = block.lattice.at(x + 0.5, y + 0.5);
        inside_[i++] = at[0] >= 0 && at[0] < extent[0] && at[1] >= 0 && at[1] < extent[1] ? 1 : 0;
      }
    sum(inside_, shares_);
    for (int y = 0; y < shape_.rows; y++)
      for (int x = 0; x < shape_.columns; x++) {
        float& share = shares_[(y * stride_) + x];
        share = inside_[(y * shape_.columns) + x] / std::max(share, 1.0F);
      }
  }

  void apply(const Pooled& cells, Level& level, int channel) {
    sum(cells.means, sums_);
    sum(cells.squares, squares_);
    for (int y = 0; y < shape_.rows; y++)
      normalise(&cells.means[std::ptrdiff_t{y} * shape_.columns], &sums_[y * stride_], &squares_[y * stride_],
                &shares_[y * stride_], shape_.columns, level.line(channel, y));
  }

 private:
  void sum(const std::vector<float>& values, std::vector<float>& sums) {
    for (std::ptrdiff_t y = 0; y < shape_.rows; y++)
      multiply(&values[y * shape_.columns], &inside_[y * shape_.columns], shape_.columns,
               &padded_[lead_ + (y * stride_)]);
    sums.resize(size_);
    sum_terms(&padded_[lead_], down_, size_, &columns_[lead_]);
    sum_terms(&columns_[lead_], across_, size_, sums.data());
  }

  Shape shape_;
  std::ptrdiff_t stride_;  ///< Zeros lie between the rows.
  std::ptrdiff_t size_;
  std::ptrdiff_t lead_;
  std::vector<Term> down_, across_;
  std::vector<float> inside_, padded_, columns_, shares_, sums_, squares_;
};

}  // namespace

std::string Recipe::key() const { return fmt::format("{} {}", fmt::join(names_of(bank), ","), surround); }

Lattice pixel_lattice(const Lattice& cells, int margin) {
  const double first = (0.5 - margin) / cell_pixels;
  const auto shrunk = [](const Point& step) { return Point{step[0] / cell_pixels, step[1] / cell_pixels}; };
  return {cells.at(first, first), shrunk(cells.across), shrunk(cells.down)};
}

Level weberize(FeatureCache& cache, const Recipe& recipe, const LatticeBlock& block) {
  const Octaves& brightness = octaves_of(cache, brightness_channel(cache.image().layout, recipe.bank));
  Level level({block.columns, block.rows}, static_cast<int>(recipe.bank.size()));
  Surround surround(brightness.layout(), block, recipe.surround);
  KernelPool kernels(brightness, gain_of(brightness), block);
  Pooled cells(level.shape());
  for (int channel = 0; channel < level.channels(); channel++) {
    const Filter& filter = recipe.bank[channel];
    const Octaves* source = source_of(cache, filter, brightness);
    if (source == nullptr) continue;
    if (filter.taps.empty())
      pool_values(*source, gain_of(filter.source == Source::Channel ? *source : brightness), block, cells);
    else
      kernels.pool(filter, cells);
    surround.apply(cells, level, channel);
  }
  return level;
}

void survey_sources(FeatureCache& cache, const Recipe& recipe) {
  survey_octaves(cache, brightness_channel(cache.image().layout, recipe.bank));
  for (const Filter& filter : recipe.bank)
    if (filter.source == Source::Channel) survey_octaves(cache, filter.channel);
}

std::optional<int> brightness_channel(const ImageLayout& image, const Bank& bank) {
  return reads_channels(bank) && image.kind == ImageLayout::Kind::Values ? std::optional(0) : std::nullopt;
}

std::shared_ptr<const Features> features_of(FeatureCache& cache, const Recipe& recipe, const Placement& placement) {
  const std::string key =
      fmt::format("weberized {} {:.9g} {:.9g} {}", recipe.key(), placement.pitch, placement.angle, placement.mirrored);
  return lazily(cache, key, [&] {
    const ImageLayout& layout = cache.image().layout;
    require_pixel_in_cell(layout, placement.pitch);
    const LatticeBlock block = covering_block(layout.extent(), placement.lattice(cache));
    return std::make_shared<const Features>(Features{block.lattice, weberize(cache, recipe, block)});
  });
}

}  // namespace sg::weberized
