#include "runtime/data_models/hog/hog.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/data_models/hog/stored.h"
#include "runtime/data_models/hog/train.h"
#include "runtime/data_models/hog/window.h"
#include "runtime/data_models/windows/cells.h"
#include "runtime/support/error.h"

namespace sg {
namespace {

using namespace windows;
using Range = Arguments::Range;

constexpr int peak_reach = 4;  ///< In lattice points: two cells.
constexpr double snap = 1e-6;

class Hog final : public DataModel {
 public:
  explicit Hog(Arguments& arguments)
      : window_(arguments),
        ceiling_(static_cast<float>(arguments.number("ceiling", Range::Positive, 20))),
        sharpness_(static_cast<float>(arguments.number("sharpness", Range::Positive, 2))),
        gain_(static_cast<float>(arguments.number("gain", Range::Finite, 1))),
        bias_(static_cast<float>(arguments.number("bias", Range::Finite, 0))) {
    mirror_symbol(arguments);
    const Weights* weights = arguments.weights();
    if (weights == nullptr) return;
    try {
      filter_ = hog::filter_from(*weights, window_, arguments);
    } catch (const Error& error) {
      unfit_ = error.what();  // Refusing the grammar instead would keep it from being trained again.
    }
  }

  void score(FeatureCache& cache, const Grid& grid, std::span<float> log_ratios) const override {
    if (!unfit_.empty()) throw Error(unfit_);
    const hog::Level& level = window_.level(cache);
    const double ratio = grid.step / level.lattice().pitch();
    const std::array<double, 3> shift = cache.grid_shift(grid.step);
    const Point first = level.lattice().locate({shift[0], shift[1]});
    const auto is_whole = [](double number) { return std::abs(number - std::round(number)) < snap; };
    const bool on_lattice = window_.angle == 0 && !window_.mirrored && ratio > 0.5 && ratio < hog::most_cells &&
                            is_whole(ratio) && is_whole(first[0] / ratio) && is_whole(first[1] / ratio);
    const auto left = static_cast<int>(std::lround(on_lattice ? first[0] / ratio : 0));
    const auto top = static_cast<int>(std::lround(on_lattice ? first[1] / ratio : 0));
    const int step = on_lattice ? static_cast<int>(std::lround(ratio)) : 1;
    ScoreMap map = correlate(level, filter_, step);
    shape_peaks(map, peak_reach / step, ceiling_, sharpness_);
    float* out = log_ratios.data();
    for (int y = 0; y < grid.size[1]; y++, out += grid.size[0]) {
      if (on_lattice && left + grid.size[0] <= map.columns && top + y < map.rows) {
        std::copy_n(map.line(top + y) + left, grid.size[0], out);
        continue;
      }
      for (int x = 0; x < grid.size[0]; x++) {
        const Point at = level.lattice().locate({(x * grid.step) + shift[0], (y * grid.step) + shift[1]});
        out[x] = interpolate(map, {at[0] / step, at[1] / step});
      }
    }
    for (float& log_ratio : log_ratios) log_ratio = (gain_ * log_ratio) + bias_;
  }

  [[nodiscard]] Needs needs(const ImageLayout& image) const override {
    constexpr double normalising = 6;  // Points: the blocks round a cell, and its own pixels.
    constexpr double beyond = peak_reach + normalising;
    return window_.placement().needs(image, window_.cell / 4,
                                     {window_.shape.columns + beyond, window_.shape.rows + beyond},
                                     hog::channels + (2 * sizeof(float)));
  }
  void survey(FeatureCache& cache) const override { survey_octaves(cache); }

 private:
  hog::Window window_;
  float ceiling_;
  float sharpness_;
  float gain_;
  float bias_;
  hog::Filter filter_;
  std::string unfit_;  ///< Why the weights cannot be used.
};

}  // namespace

DataModelKind hog_kind() {
  return {.parameters = {"cells", "cell", "mirror", "ceiling", "sharpness", "gain", "bias"},
          .make = [](Arguments& arguments) { return std::make_unique<Hog>(arguments); },
          .train = hog::train};
}

}  // namespace sg
