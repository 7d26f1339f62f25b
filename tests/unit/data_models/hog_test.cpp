#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runtime/data_models/hog/filter.h"
#include "runtime/data_models/training.h"
#include "tests/unit/data_models/observed.h"

namespace sg::testing {
namespace {

constexpr int side = 64;
constexpr ImageLayout square{.size = {side, side, 1}};

struct Pose {
  double x = 0;
  double y = 0;
  double size = 24;
  double angle = 0;
  bool mirrored = false;
};

/// A letter F in noise.
Floats letter(const Pose& pose, std::size_t seed) {
  Random random(seed);
  Floats values;
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++) {
      const double dx = (column - pose.x) / pose.size;
      const double dy = (row - pose.y) / pose.size;
      const double x = ((dx * std::cos(pose.angle)) + (dy * std::sin(pose.angle))) * (pose.mirrored ? -1 : 1);
      const double y = (dy * std::cos(pose.angle)) - (dx * std::sin(pose.angle));
      const bool ink =
          std::abs(x) < 0.3 && std::abs(y) < 0.4 && (x < -0.15 || y < -0.25 || (std::abs(y) < 0.07 && x < 0.1));
      values.push_back(static_cast<float>(random() % 40) + (ink ? 100.0F : 0.0F));
    }
  return values;
}

std::string grammar(const std::string& arguments = "cells = 6, cell = s / 6") {
  return "symbol A: (x, y, s: scale(24..48, per_octave = 1), t: angle(8), side: mirror) step s / 12 box (s, s);"
         "observe A ~ hog(" +
         arguments + ") from \"w\";";
}

std::string train(int threads, bool boxes = true) {
  const auto pose = [](std::size_t entry) {
    return Pose{20.0 + static_cast<double>(entry), 40.0 - (0.7 * static_cast<double>(entry))};
  };
  Dataset dataset{.labelled = {0},
                  .load = [&](std::size_t entry) { return Example{{square, letter(pose(entry), entry)}}; }};
  for (std::size_t entry = 0; entry < 16; entry++) {
    Label label{.position = {pose(entry).x, pose(entry).y, 0}};
    if (boxes) label.box = {24, 24};
    dataset.entries.push_back({"letter", square, {label}});
  }
  const std::string source =
      "symbol A: (x, y, s: scale(24..96, per_octave = 1)) step s / 12;"
      "symbol B: (x, y) step 4; observe A ~ hog(6, s / 6) from \"w\";";
  return format_weights(
      train_data_models(*resolve(sgc::parse_grammar(source)), built_in_data_models(), dataset, {thread_pool(threads)}));
}

const std::string& weights() {
  static const std::string trained = train(2);
  return trained;
}

TEST_CASE("hog finds a shape at sizes, angles and sides that training never saw") {
  const Observed observed(grammar(), weights());
  for (const int wanted : {0, 1, 2, 7, 12, 16, 21}) {
    INFO(wanted);
    const Floats image =
        letter({32, 28, wanted < 16 ? 24.0 : 48.0, (wanted / 2 % 8) * std::numbers::pi / 4, wanted % 2 == 1}, 99);
    std::pair<float, Brick> best{0, {-1, 0}};
    for (int plane = 0; plane < 32; plane++) {
      const Floats ratios = observed.score(square, image, plane);
      const auto peak = std::ranges::max_element(ratios);
      best = std::max(best, {*peak, Brick{plane, peak - ratios.begin()}});
    }
    REQUIRE(best.second.plane == wanted);
    const Grid grid = grid_of(observed.model->planes[wanted], square.extent());
    CHECK(best.second.index == grid.index({grid.nearest(0, 32), grid.nearest(1, 28), 0}));
  }
}

TEST_CASE("hog ignores exposure, and survives flat, tiny and missing pixels") {
  const Observed observed(grammar(), weights());
  Floats image = letter({32, 28}, 5);
  const Floats ratios = observed.score(square, image);
  for (float& value : image) value /= 256;
  CHECK(observed.score(square, image) == ratios);
  image[100] = NAN;
  image[900] = INFINITY;
  CHECK(std::ranges::all_of(observed.score(square, image), [](float ratio) { return std::isfinite(ratio); }));
  CHECK(std::ranges::max(observed.score(square, Floats(square.samples(), 7))) < 0);
  CHECK(std::isfinite(observed.score({}, {3}).at(0)));
}

TEST_CASE("hog trains to the same bits on any number of threads") { CHECK(train(1) == weights()); }

TEST_CASE("every set of instructions gives a window's exact sum") {
  const Floats image = letter({30, 30}, 1);
  const windows::Octaves octaves(square, image);
  Random random(1);  // NOLINT(cert-msc*): the test is repeatable.
  for (const hog::Shape shape : {hog::Shape{1, 1}, {4, 3}, {7, 2}, {32, 32}}) {
    const double pitch = 0.7 + (0.25 * shape.columns);
    const hog::Level level = hog::Level::covering(octaves, {.across = {pitch, 0}, .down = {0, pitch}});
    hog::Filter filter{.shape = shape, .unit = 1};
    for (int i = 0; i < shape.features(); i++) filter.weights.push_back(static_cast<std::int8_t>(random()));
    Floats sums;
    for (int y = 0; y < level.rows(); y++)
      for (int x = 0; x < level.columns(); x++) {
        const hog::Cells cells = level.cut(x + 1 - shape.columns, y + 1 - shape.rows, shape.columns, shape.rows, 2);
        sums.push_back(static_cast<float>(std::inner_product(cells.begin(), cells.end(), filter.weights.begin(), 0)));
      }
    for (int set = 0; set <= static_cast<int>(hog::fastest_instructions()); set++)
      CHECK(correlate(level, filter, 1, static_cast<hog::Instructions>(set)).values == sums);
  }
}

TEST_CASE("hog names what is wrong with its weights, arguments and labels") {
  const auto fails = [](const std::function<void()>& work, const char* cause) {
    CHECK_THROWS_WITH(work(), doctest::Contains(cause));
  };
  const auto run = [](const std::string& source, const std::string& text) {
    return [=] {
      const Observed observed(source, text);
      observed.observer.require_ready();
      std::ignore = observed.score(square, letter({}, 0));
    };
  };
  fails(run(grammar("(6, 5), s / 6"), weights()), "trained with cells = (6, 6), not (6, 5)");
  fails(run(grammar("6, s / 12"), weights()), "a `cell` 2 times this one");
  fails(run(grammar(), weights().substr(0, 500)), "damaged");
  WeightsFile shorter = parse_weights(weights());
  shorter["A"].tables["filter"].pop_back();
  fails(run(grammar(), format_weights(shorter)), "`filter` should hold 1152 numbers");
  fails(run(grammar("33, s / 6"), weights()), "at most 32");
  fails(run(grammar("6, s / 6, mirror = C"), weights()), "`mirror` must name a symbol");
  fails(run(signal_with("hog(6, 4)"), weights()), "axes x and y");
  fails([] { train(1, false); }, "needs the size of each A");
}

}  // namespace
}  // namespace sg::testing
