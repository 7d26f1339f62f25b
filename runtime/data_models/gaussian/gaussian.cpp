#include "runtime/data_models/gaussian/gaussian.h"

#include <cmath>

#include "runtime/data_models/pixel_fits.h"
#include "runtime/data_models/pixel_model.h"

namespace sg {
namespace {

class Gaussian final : public PixelModel {
 public:
  explicit Gaussian(Arguments& arguments)
      : PixelModel(arguments),
        on_(arguments.number("on", Arguments::Range::Finite)),
        off_(arguments.number("off", Arguments::Range::Finite)),
        sigma_(arguments.number("sigma", Arguments::Range::Positive)) {
    expect(std::min(on_, off_) - (plausible_sigmas * sigma_), std::max(on_, off_) + (plausible_sigmas * sigma_),
           sigma_);
  }

 private:
  [[nodiscard]] pixel::Formula formula() const override {
    return {{.slope = (on_ - off_) / sigma_ / sigma_, .centre = (on_ + off_) / 2, .if_infinite = NAN}};
  }

  void draw(bool on, std::span<float> samples, Random& random) const override {
    std::normal_distribution<double> normal(on ? on_ : off_, sigma_);
    for (float& sample : samples) sample = static_cast<float>(normal(random));
  }

  double on_, off_, sigma_;
};

}  // namespace

DataModelKind gaussian_kind() {
  return {{"on", "off", "sigma", "channel"},
          [](Arguments& arguments) { return std::make_unique<Gaussian>(arguments); },
          nullptr,
          gaussian_fit()};
}

}  // namespace sg
