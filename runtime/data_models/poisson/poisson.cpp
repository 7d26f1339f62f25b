#include "runtime/data_models/poisson/poisson.h"

#include <fmt/core.h>

#include <cmath>

#include "runtime/data_models/pixel_fits.h"
#include "runtime/data_models/pixel_model.h"

namespace sg {
namespace {

constexpr double max_mean = 1e15;

class Poisson final : public PixelModel {
 public:
  explicit Poisson(Arguments& arguments)
      : PixelModel(arguments), on_(mean(arguments, "on")), off_(mean(arguments, "off")) {
    const auto [low, high] = std::minmax(on_, off_);
    expect(std::max(low - (plausible_sigmas * std::sqrt(low)), 0.0), high + (plausible_sigmas * std::sqrt(high + 1)),
           std::sqrt(low));
  }

 private:
  static double mean(Arguments& arguments, std::string_view name) {
    const double value = arguments.number(name, Arguments::Range::Positive);
    if (value > max_mean)
      arguments.refuse(name, fmt::format("`{}` is {:g}", name, value),
                       fmt::format("it must be at most {:g}", max_mean));
    return value;
  }

  [[nodiscard]] pixel::Formula formula() const override {
    return {.line = {.slope = std::log(on_) - std::log(off_), .bias = off_ - on_, .if_infinite = NAN}, .counts = true};
  }

  void draw(bool on, std::span<float> samples, Random& random) const override {
    std::poisson_distribution<std::int64_t> poisson(on ? on_ : off_);
    for (float& sample : samples) sample = static_cast<float>(poisson(random));
  }

  double on_, off_;
};

}  // namespace

DataModelKind poisson_kind() {
  return {{"on", "off", "channel"},
          [](Arguments& arguments) { return std::make_unique<Poisson>(arguments); },
          nullptr,
          poisson_fit()};
}

}  // namespace sg
