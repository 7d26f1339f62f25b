#include "runtime/data_models/templates/templates.h"

#include <cmath>

#include "runtime/data_models/pixel_model.h"
#include "runtime/data_models/templates/dense.h"
#include "runtime/data_models/templates/drawing.h"
#include "runtime/data_models/templates/train.h"
#include "runtime/support/error.h"

namespace sg {
namespace {

using namespace templates;

constexpr double snap = 1e-9;
constexpr double longest_step = 1 << 20;

class Templates final : public DataModel, private Painter {
 public:
  explicit Templates(Arguments& arguments) : settings_(arguments) {
    const Weights* weights = arguments.weights();
    if (weights == nullptr) return;
    const Model& model = arguments.model();
    const int first_plane = model.symbols[model.planes[arguments.plane()].symbol].first;
    try {
      mixture_ = mixture_from(*weights, settings_, arguments.plane() == first_plane);
    } catch (const Error& error) {
      unfit_ = error.what();  // Refusing the grammar instead would keep it from being trained again.
    }
  }

  void score(FeatureCache& cache, const Grid& grid, std::span<float> log_ratios) const override {
    require_fit(cache.image().layout);
    const Octaves& image = octaves_of(cache, settings_.channel);
    const Placement& placement = settings_.placement;
    const double step = grid.step / placement.pitch;
    const std::array<double, 3> shift = cache.grid_shift(grid.step);
    const bool on_pixels = step > 0.5 && step < longest_step && std::abs(step - std::round(step)) < snap;
    if (on_pixels && placement.angle == 0 && !placement.mirrored) {
      LatticeBlock bricks{Placement{grid.step}.lattice(), grid.size[0], grid.size[1]};
      bricks.lattice.origin = {shift[0], shift[1]};
      const ScoreMap map = log_ratios_on(bricks, static_cast<int>(std::lround(step)), image, mixture_);
      std::ranges::copy(map.values, log_ratios.begin());
    } else {
      const Extent last{((grid.size[0] - 1) * grid.step) + shift[0], ((grid.size[1] - 1) * grid.step) + shift[1]};
      const LatticeBlock points = covering_block(last, placement.lattice(cache));
      const ScoreMap map = log_ratios_on(points, 1, image, mixture_);
      auto out = log_ratios.begin();
      for (int y = 0; y < grid.size[1]; y++)
        for (int x = 0; x < grid.size[0]; x++)
          *out++ = interpolate(map, points.lattice.locate({(x * grid.step) + shift[0], (y * grid.step) + shift[1]}));
    }
    if (settings_.gain == 1 && settings_.bias == 0) return;
    for (float& log_ratio : log_ratios) log_ratio = finite_ratio((settings_.gain * log_ratio) + settings_.bias);
  }

  [[nodiscard]] Needs needs(const ImageLayout& image) const override {
    constexpr double smoothing = 3;  // In the window's pixels.
    const Shape& shape = settings_.recipe.shape;
    const Placement& placement = settings_.placement;
    Needs needs = placement.needs(image, placement.pitch,
                                  {(shape.columns / 2.0) + smoothing, (shape.rows / 2.0) + smoothing}, sizeof(float));
    needs.channel = settings_.channel;
    return needs;
  }
  void survey(FeatureCache& cache) const override { survey_octaves(cache, settings_.channel); }

  [[nodiscard]] const Painter* painter() const override { return this; }

 private:
  void require_fit(const ImageLayout& layout) const {
    if (!unfit_.empty()) throw Error(unfit_);
    settings_.require_fit(layout);
  }

  [[nodiscard]] int channel() const override { return settings_.channel.value_or(0); }

  void paint_background(Image& image, Random& random) const override {
    require_fit(image.layout);
    std::ranges::fill(image.channel(channel()), static_cast<float>(mixture_.brightness));
    mixture_.texture.add_to(image.channel(channel()), image.layout, settings_.placement.pitch, random);
  }

  void paint_brick(Image& image, const Grid& grid, std::int64_t index, Random& random) const override {
    require_fit(image.layout);
    const Offset at = grid.position(index);
    draw_object(mixture_, settings_.placement, {at[0] * grid.step, at[1] * grid.step}, image.layout,
                image.channel(channel()), random);
  }

  templates::Settings settings_;
  Mixture mixture_;
  std::string unfit_;  ///< Why the weights cannot be used.
};

}  // namespace

DataModelKind templates_kind() {
  return {.parameters = {"size", "components", "null", "pixel", "mirror", "shift", "zoom", "turn", "mask", "method",
                         "gain", "bias", "channel"},
          .make = [](Arguments& arguments) { return std::make_unique<Templates>(arguments); },
          .train = templates::train};
}

}  // namespace sg
