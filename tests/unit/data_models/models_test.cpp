#include <cmath>
#include <numeric>

#include "runtime/data_models/histogram/histogram.h"
#include "tests/unit/data_models/observed.h"

namespace sg::testing {
namespace {

using doctest::Approx;

TEST_CASE("gaussian is the log ratio of two densities, and a missing sample says nothing") {
  const Floats ratios =
      Observed(signal_with("gaussian(on = 100, off = 150, sigma = 40)")).score({90, 125, NAN, INFINITY});
  CHECK(ratios[0] == Approx((60.0 * 60 - 10 * 10) / (2 * 40 * 40)));
  CHECK(ratios[1] == 0);
  CHECK(std::isnan(ratios[2]));
  CHECK(std::isnan(ratios[3]));
  CHECK(std::isfinite(Observed(signal_with("gaussian(1, 0, 1e-30)")).score({1})[0]));
}

TEST_CASE("poisson is the log ratio of two probabilities of a count") {
  const Observed observed(signal_with("poisson(9, 3)"));
  CHECK(observed.score({0, 4})[0] == -6);
  CHECK(observed.score({0, 4})[1] == Approx(std::log(std::pow(9, 4) * std::exp(-9) / (std::pow(3, 4) * std::exp(-3)))));
  CHECK_REFUSED(observed.score({-1}), "`observe A ~ poisson` does not fit: it describes counts");
}

TEST_CASE("logit reads the channel that its plane names") {
  const Observed observed("symbol A: (x, side: mirror); observe A ~ logit(1 + side, gain = 2, bias = -1);");
  const ImageLayout layout{.channels = 3, .size = {2, 1, 1}};
  const Floats maps{0, 0, 1, 2, 3, -INFINITY};
  CHECK(observed.score(layout, maps, 0) == Floats{1, 3});
  CHECK(observed.score(layout, maps, 1) == Floats{5, -INFINITY});
  CHECK_REFUSED(observed.score({1, 2}), "reads channel 1, but the image has only channel 0");
}

TEST_CASE("histogram takes its tables as arguments") {
  const Floats ratios = Observed(signal_with("histogram(range = (0, 3), on = (0, 1, 3), off = (0.5, 0.25, 0.25))"))
                            .score({-7, 1, 2.5, 99});
  CHECK(ratios[0] == -INFINITY);
  CHECK(ratios[1] == Approx(0));
  CHECK(ratios[2] == Approx(std::log(3)));
  CHECK(ratios[3] == ratios[2]);
}

TEST_CASE("a fitted histogram goes through its weights file") {
  HistogramFit fit({.count = 2, .low = 0, .high = 10});
  fit.add(Floats{1, 2, 3, 8, 9, NAN, 9}, Floats{0, 0, 0, 1, 1, 1, NAN});
  const std::string weights = format_weights({{"A", fit.weights()}});
  CHECK(parse_weights(weights).at("A") == fit.weights());
  const Floats ratios = Observed(signal_with("histogram(bins = 2) from \"a.weights\""), weights).score({4, 6});
  CHECK(ratios[0] == Approx(std::log((1.0 / 4) / (4.0 / 5))));
  CHECK(ratios[1] == Approx(std::log((3.0 / 4) / (1.0 / 5))));
  CHECK_REFUSED(Observed(signal_with("histogram(bins = 3) from \"a.weights\""), weights), "2 values for 3 bins");
}

TEST_CASE("a brick sees the sample nearest to it, at any step and spacing") {
  const Floats samples{0, 1, 2, 3, 4, 10, 11, 12, 13, 14, 20, 21, 22, 23, 24};
  const auto seen = [&](const std::string& step, std::array<double, 3> spacing) {
    return Observed("symbol A: (x, y) step " + step + "; observe A ~ logit(0);")
        .score({.size = {5, 3, 1}, .spacing = spacing}, samples);
  };
  CHECK(seen("2", {1, 1, 1}) == Floats{0, 2, 4, 20, 22, 24});
  CHECK(seen("1.5", {1, 1, 1}) == Floats{0, 2, 3, 4, 20, 22, 23, 24});
  CHECK(seen("4", {4, 4, 1}) == samples);
  CHECK(seen("0.4", {0.1, 0.4, 1}) == Floats{0, 4, 10, 14, 20, 24});
  CHECK_REFUSED(Observed(signal_with("logit(0)")).score({.size = {5, 3, 1}}, samples), "lacks the image's y axis");
}

TEST_CASE("a colour picture is seen as its brightness, and an array's channel must be named") {
  const Observed observed(signal_with("logit()"));
  const Floats pixels{255, 77, 0, 77, 0, 77, 9, 9};
  const Floats luma = observed.score({.kind = ImageLayout::Kind::Colour, .channels = 4, .size = {2, 1, 1}}, pixels);
  CHECK(luma[0] == Approx(0.299 * 255));
  CHECK(luma[1] == 77);
  CHECK_REFUSED(observed.score({.channels = 4, .size = {2, 1, 1}}, pixels), "choose one");
}

TEST_CASE("drawn images are calibrated: a sample with log ratio L is on with odds exp(L)") {
  constexpr int count = 40'000;
  std::vector<Brick> odd;
  for (int i = 1; i < count; i += 2) odd.push_back({0, i});
  for (const char* data_model : {"gaussian(100, 150, 40)", "poisson(6, 3)", "logit(0, 2, -1, separation = 1.5)",
                                 "histogram(on = (1, 2, 5), off = (4, 2, 1))"}) {
    CAPTURE(data_model);
    const Observed observed(signal_with(data_model));
    const Image image = observed.observer.draw({.size = {count, 1, 1}}, odd, 3).value();
    CHECK(image.values == observed.observer.draw(image.layout, odd, 3).value().values);
    CHECK(image.values != observed.observer.draw(image.layout, odd, 4).value().values);
    const Floats ratios = observed.score(image.values);
    std::array<double, 2> predicted{};
    std::array<double, 2> found{};
    for (int i = 0; i < count; i++) {
      predicted[ratios[i] > 0 ? 1 : 0] += 1 / (1 + std::exp(-ratios[i]));
      found[ratios[i] > 0 ? 1 : 0] += i % 2;
    }
    for (const int side : {0, 1}) CHECK(found[side] == Approx(predicted[side]).epsilon(0.04));
  }
}

}  // namespace
}  // namespace sg::testing
