#include "runtime/data_models/logit/logit.h"

#include <cmath>

#include "runtime/data_models/pixel_fits.h"
#include "runtime/data_models/pixel_model.h"

namespace sg {
namespace {

constexpr double default_separation = 6;

class Logit final : public PixelModel {
 public:
  explicit Logit(Arguments& arguments)
      : PixelModel(arguments),
        gain_(arguments.number("gain", Arguments::Range::Finite, 1)),
        bias_(arguments.number("bias", Arguments::Range::Finite, 0)),
        separation_(arguments.number("separation", Arguments::Range::Positive, default_separation)) {}

 private:
  [[nodiscard]] pixel::Formula formula() const override { return {{.slope = gain_, .bias = bias_, .if_infinite = 1}}; }

  /// Two normals d sigmas apart have a log ratio that is normal too, with mean ±d²/2 and sigma d.
  void draw(bool on, std::span<float> samples, Random& random) const override {
    std::normal_distribution<double> log_ratio((on ? 0.5 : -0.5) * separation_ * separation_, separation_);
    for (float& score : samples) score = gain_ == 0 ? 0 : static_cast<float>((log_ratio(random) - bias_) / gain_);
  }

  double gain_, bias_, separation_;
};

}  // namespace

DataModelKind logit_kind() {
  return {{"channel", "gain", "bias", "separation"},
          [](Arguments& arguments) { return std::make_unique<Logit>(arguments); },
          nullptr,
          logit_fit()};
}

}  // namespace sg
