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
    const bool on_lattice = window_.angle == 0 && !window_.mirrored && ratio > 0.5 && ratio < hog::most_cells &&
                            std::abs(ratio - std::round(ratio)) < snap;
    const int step = on_lattice ? static_cast<int>(std::lround(ratio)) : 1;
    ScoreMap map = correlate(level, filter_, step);
    shape_peaks(map, peak_reach / step, ceiling_, sharpness_);
    float* out = log_ratios.data();
    for (int y = 0; y < grid.size[1]; y++, out += grid.size[0]) {
      if (on_lattice && grid.size[0] <= map.columns && y < map.rows) {
        std::copy_n(map.line(y), grid.size[0], out);
        continue;
      }
      for (int x = 0; x < grid.size[0]; x++) {
        const Point at = level.lattice().locate({x * grid.step, y * grid.step});
        out[x] = interpolate(map, {at[0] / step, at[1] / step});
      }
    }
    for (float& log_ratio : log_ratios) log_ratio = (gain_ * log_ratio) + bias_;
  }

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
