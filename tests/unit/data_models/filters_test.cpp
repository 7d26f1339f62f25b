#include <algorithm>
#include <cmath>

#include "runtime/data_models/training.h"
#include "tests/unit/data_models/observed.h"

namespace sg::testing {
namespace {

using Size = std::array<int, 3>;

/// Noise with a brighter line through the middle, along one axis; or on a signal, brighter points.
Example line_in_noise(const Size& size, int axis, int seed, float brightness = 3) {
  const Grid grid{.size = size};
  Example example{.image = {.layout = {.size = size}}};
  Random random(seed);
  std::normal_distribution<float> noise;
  for (std::int64_t i = 0; i < grid.count(); i++) {
    bool on = size[1] > 1 || i % 37 == 5;
    for (int other = 0; other < 3; other++) on &= other == axis || grid.position(i)[other] == size[other] / 2;
    example.masks[0].push_back(on ? 1 : 0);
    example.image.values.push_back(100 + noise(random) + (on ? brightness : 0));
  }
  return example;
}

std::string train(const std::string& source, const Size& size, int images = 40) {
  const Dataset dataset{.entries = std::vector<Dataset::Entry>(images), .masked = {0}, .load = [&](std::size_t entry) {
                          return line_in_noise(size, size[1] > 1 ? static_cast<int>(entry % 2) : 0,
                                               static_cast<int>(entry));
                        }};
  return format_weights(train_data_models(*resolve(sgc::parse_grammar(source)), built_in_data_models(), dataset));
}

/// Of f(log ratio), where the mask has this state.
double mean_where(const Floats& log_ratios, const Example& example, float state, double (*f)(double)) {
  double sum = 0;
  for (std::size_t i = 0; i < log_ratios.size(); i++) sum += example.masks.at(0)[i] == state ? f(log_ratios[i]) : 0;
  return sum / static_cast<double>(std::ranges::count(example.masks.at(0), state));
}

double itself(double value) { return value; }
double even_posterior(double log_ratio) { return 1 / (1 + std::exp(-log_ratio)); }

TEST_CASE("filters find lines in signals, pictures and volumes, with calibrated ratios") {
  const std::map<std::string, Size> cases{{"x", {3000, 1, 1}}, {"x, y", {70, 40, 1}}, {"x, y, z", {24, 24, 9}}};
  for (const auto& [axes, size] : cases) {
    INFO(axes);
    const std::string source = "symbol A: (" + axes + "); observe A ~ filters((0.6, 1.5), units = 6) from \"w\";";
    const Observed observed(source, train(source, size));
    double on = 0;
    double off = 0;
    for (int seed = 100; seed < 120; seed++) {
      const Example example = line_in_noise(size, 0, seed);
      const Floats ratios = observed.score(example.image.layout, example.image.values);
      on += mean_where(ratios, example, 1, even_posterior) / 20;
      off += mean_where(ratios, example, 0, even_posterior) / 20;
    }
    CHECK(on > 0.8);
    CHECK(on + off == doctest::Approx(1).epsilon(0.02));  // True of a real likelihood ratio.
  }
}

TEST_CASE("filters turn with the pose, even to a direction that training never saw") {
  const std::string source = R"(symbol A: (x, y, t: angle(8)); observe A ~ filters((1, 2)) from "w";)";
  const Observed observed(source, train(source, {40, 40, 1}));
  Example example = line_in_noise({40, 40, 1}, 0, 99, 0);
  example.masks[0].assign(1600, 0);
  for (int i = 0; i < 1600; i += 41) {
    example.masks[0][i] = 1;
    example.image.values[i] += 4;
  }
  const auto along = [&](int plane) {
    return mean_where(observed.score(example.image.layout, example.image.values, plane), example, 1, itself);
  };
  CHECK(along(1) > 2);
  CHECK(along(5) > 2);
  CHECK(along(3) < along(1) - 3);
}

TEST_CASE("filters ignore exposure, skip missing samples, and notice stale weights") {
  const std::string source = signal_with("filters((1, 2), units = 4) from \"w\"");
  const std::string weights = train(source, {500, 1, 1}, 4);
  CHECK(weights == train(source, {500, 1, 1}, 4));
  const Observed observed(source, weights);
  Floats signal = line_in_noise({200, 1, 1}, 0, 9).image.values;
  const Floats before = observed.score(signal);
  for (float& value : signal) value = (value - 90) * 64;
  CHECK(observed.score(signal)[42] == doctest::Approx(before[42]).epsilon(1e-3));
  signal[7] = NAN;
  CHECK(std::isnan(observed.score(signal)[7]));
  CHECK(std::isfinite(observed.score(signal)[8]));
  CHECK(std::isfinite(observed.score(Floats{3})[0]));
  CHECK_REFUSED(Observed(signal_with("filters((1, 3), units = 4) from \"w\""), weights).score(signal), "sgc learn");
}

TEST_CASE("a histogram is trained from masks") {
  const std::string source = signal_with("histogram(2, (95, 108)) from \"w\"");
  const Floats ratios = Observed(source, train(source, {3000, 1, 1})).score({100, 103});
  CHECK(ratios[1] == doctest::Approx(std::log(0.9332 / 0.0668)).epsilon(0.02));
  CHECK(ratios[0] < -2);
}

}  // namespace
}  // namespace sg::testing
