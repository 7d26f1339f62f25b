// The joint ratio, on Gaussian fields whose covariance is known exactly.
#include <cmath>
#include <numbers>

#include "runtime/data_models/weberized/pose_sum.h"
#include "tests/unit/data_models/observed.h"

namespace sg::testing {
namespace {

using namespace weberized;

/// Each channel is a blend of white noise at a few cells. The two channels share a noise, one cell apart.
struct Blend {
  int channel, noise, x, y;
  float weight;
};
constexpr std::array<Blend, 6> blends{{{0, 0, 0, 0, 0.7F},
                                       {0, 0, 1, 0, 0.5F},
                                       {0, 0, 0, 1, 0.4F},
                                       {1, 0, 2, 1, 0.6F},
                                       {1, 1, 0, 0, 0.7F},
                                       {1, 1, 0, 2, -0.3F}}};

Level gaussian_field(int side, Random& random) {
  const int stride = side + 2;
  Floats noise(std::size_t{2} * stride * stride);
  for (std::normal_distribution<float> normal; float& value : noise) value = normal(random);
  Level level({side, side}, 2);
  for (const Blend& blend : blends)
    for (int y = 0; y < side; y++)
      for (int x = 0; x < side; x++)
        level.line(blend.channel, y)[x] +=
            blend.weight * noise[(((blend.noise * stride) + y + blend.y) * stride) + x + blend.x];
  return level;
}

Covariance true_covariance() {
  Covariance null{{"edge(0)", "grey"}, {3, 2}};
  for (int pair = 0; pair < 4; pair++)
    for (int y = -2; y <= 2; y++)
      for (int x = -3; x <= 3; x++) {
        float& sum = null.values.emplace_back();
        for (const Blend& a : blends)
          for (const Blend& b : blends)
            if (a.channel == pair / 2 && b.channel == pair % 2 && a.noise == b.noise && a.x == x + b.x &&
                a.y == y + b.y)
              sum += a.weight * b.weight;
      }
  return null;
}

Pattern random_pattern(const Shape& shape, std::vector<int> channels, Random& random) {
  Pattern pattern{shape, std::move(channels)};
  const std::size_t count = shape.cells() * pattern.channels.size();
  std::uniform_real_distribution<float> weight(-0.3F, 1.2F);
  while (pattern.weights.size() < count)
    pattern.weights.push_back(weight(random) / std::sqrt(static_cast<float>(count)));
  return pattern;
}

/// A grammar whose symbols all have made-up templates, on one field.
struct Field {
  Field(const std::string& source, int side, bool per_filter, double mean, double freedom = 0)
      : model(resolve(sgc::parse_grammar(source))), grids(grids_of(*model, {1.0 * side, 1.0 * side, 1})) {
    Random random(1);
    const auto features =
        std::make_shared<Features>(Features{windows::Placement().lattice(), gaussian_field(side, random)});
    const auto null = std::make_shared<Covariance>(true_covariance());
    std::vector<Problem> problems;
    const std::vector<std::string> parameters{"cells", "cell", "filters", "trust"};
    for (int plane = 0; plane < std::ssize(grids); plane++) {
      Arguments arguments(*model, plane, parameters, [] { return nullptr; }, problems);
      const Design design(arguments);
      std::vector<Statistic> statistics{{random_pattern(design.shape, {0, 1}, random), mean}};
      if (per_filter)
        statistics = {{random_pattern(design.shape, {0}, random), mean},
                      {random_pattern(design.shape, {1}, random), mean / 2}};
      const auto look = std::make_shared<Look>(statistics, design.recipe.bank, null, Tails(freedom), 1);
      readings.push_back(std::make_shared<Reading>(look, design, features));
    }
    REQUIRE(problems.empty());
  }

  [[nodiscard]] Brick at(int plane, int x, int y) const { return {plane, grids[plane].index({x, y, 0})}; }

  /// Over windows that hardly depend on each other.
  [[nodiscard]] double log_mean(const std::function<double(int x, int y)>& log_ratio) const {
    double sum = 0;
    double count = 0;
    for (int y = 8; y < grids[0].size[1] - 8; y += 4)
      for (int x = 8; x < grids[0].size[0] - 8; x += 4, count++) sum += std::exp(log_ratio(x, y));
    return std::log(sum / count);
  }

  std::shared_ptr<const Model> model;
  std::vector<Grid> grids;
  Readings readings;
};

std::string whole_with(const std::string& rules, const std::string& more = "") {
  std::string source = "symbol W, A, B: (x, y);" + rules;
  for (const char* start : {"observe W ~ weberized((4, 5)", "observe A ~ weberized(3", "observe B ~ weberized((2, 3)"})
    source.append(start).append(", 1, \"grey, edge(0)\"").append(more).append(");");
  return source;
}

const std::string moving_parts =
    "W -> <A at normal((0, -1), 0.4), B at normal((1, 1), 0.4) keep 0.9> : 0.8; W -> <A at (0, 1)>;";

TEST_CASE("the mean joint ratio of overlapping bricks is 1 under the null, and that of their product is not") {
  for (const bool per_filter : {false, true}) {
    INFO(per_filter);
    const Field field(whole_with(moving_parts), 1000, per_filter, 0.55);
    const PoseSum sum(*field.model, field.grids, field.readings);
    const double joint = field.log_mean([&](int x, int y) { return sum.with_parts(field.at(0, x, y)); });
    const double product = field.log_mean([&](int x, int y) {
      return sum.alone(field.at(0, x, y)) + sum.alone(field.at(1, x, y - 1)) + sum.alone(field.at(2, x + 1, y + 1));
    });
    MESSAGE("log of the mean ratio: joint ", joint, ", product ", product);
    CHECK(std::abs(joint) < 0.01);
    CHECK(product > 0.1);
  }
}

TEST_CASE("less trust in the parts keeps the ratio normalised") {
  const Field field(whole_with("W -> <A at (0, -1), B at (1, 1)>;", ", trust = 0.3"), 1000, false, 0.55);
  const PoseSum sum(*field.model, field.grids, field.readings);
  CHECK(std::abs(field.log_mean([&](int x, int y) { return sum.with_parts(field.at(0, x, y)); })) < 0.01);
}

TEST_CASE("two bricks' log ratio is a·S - a·K·a / 2, where K·a = m") {
  const Field field(whole_with("W -> <A at (1, -1)>;"), 40, false, 2);
  const Covariance null = true_covariance();
  const std::array<Cell, 2> points{{{20, 20}, {21, 19}}};
  const auto each_weight = [&](int brick, const std::function<void(int channel, int x, int y, double weight)>& visit) {
    const Pattern& pattern = field.readings[brick]->look->patterns()[0];
    const auto [columns, rows] = pattern.shape;
    for (int i = 0; i < std::ssize(pattern.weights); i++)
      visit(i / (columns * rows), points[brick][0] - (columns / 2) + (i % columns),
            points[brick][1] - (rows / 2) + (i / columns % rows), pattern.weights[i]);
  };
  std::array<double, 2> s{};
  std::array<std::array<double, 2>, 2> k{};
  for (const int i : {0, 1})
    each_weight(i, [&](int channel, int x, int y, double weight) {
      s[i] += weight * field.readings[i]->features->level.line(channel, y)[x];
      for (const int j : {0, 1})
        each_weight(j, [&](int other, int u, int v, double factor) {
          if (std::abs(u - x) <= 3 && std::abs(v - y) <= 2)
            k[i][j] += weight * factor * null.at(channel, other, u - x, v - y);
        });
    });
  const double determinant = (k[0][0] * k[1][1]) - (k[0][1] * k[1][0]);
  const std::array a{2 * (k[1][1] - k[0][1]) / determinant, 2 * (k[0][0] - k[1][0]) / determinant};
  CHECK(PoseSum(*field.model, field.grids, field.readings).with_parts(field.at(0, 20, 20)) ==
        doctest::Approx((a[0] * s[0]) + (a[1] * s[1]) - (a[0] + a[1])).epsilon(1e-4));
}

TEST_CASE("the beam's sum over poses is close to the whole sum") {
  const Field field(whole_with("W -> <A at normal((0, -1), 0.8), B at normal((1, 1), 0.8) keep 0.9>;"), 60, false, 2);
  const PoseSum beam(*field.model, field.grids, field.readings);
  const PoseSum whole(*field.model, field.grids, field.readings, 10000);
  double error = 0;
  for (int i = 0; i < 60; i++)
    error += std::abs(beam.with_parts(field.at(0, i, 30)) - whole.with_parts(field.at(0, i, 30))) / 60;
  CHECK(error < 0.1);
}

TEST_CASE("a repeated brick adds nothing") {
  const Field field(whole_with(""), 40, true, 3, 6);
  ParseRatio ratio;
  ratio.add(*field.readings[0], {20, 20}, {20, 20});
  const double once = ratio.log_ratio();
  ratio.add(*field.readings[0], {20, 20}, {20, 20});
  CHECK(ratio.log_ratio() == doctest::Approx(once));
}

TEST_CASE("bricks on different lattices count in full only where they do not overlap") {
  const Field field(whole_with(""), 60, false, 3);
  field.readings[1]->placement.mirrored = true;
  const PoseSum sum(*field.model, field.grids, field.readings);
  for (const auto& [x, share] : {std::pair(20, 1 / (1 + std::sqrt(9 / 20.0))), std::pair(40, 1.0)}) {
    ParseRatio ratio;
    ratio.add(*field.readings[0], {20, 20}, {20, 20});
    ratio.add(*field.readings[1], {x, 20}, {x, 20});
    CHECK(ratio.log_ratio() ==
          doctest::Approx(share * (sum.alone(field.at(0, 20, 20)) + sum.alone(field.at(1, x, 20)))));
  }
}

TEST_CASE("the Student null keeps the mean ratio at 1 where the normal one does not") {
  constexpr double freedom = 8;
  std::array<double, 2> means{};
  const double unit = std::sqrt((freedom - 2) / freedom);
  const Tails student(freedom);
  const Tails normal;
  for (int i = -60000; i < 60000; i++) {
    const double t = i * 1e-3;
    const double density = std::exp(std::lgamma(4.5) - std::lgamma(4.0)) / std::sqrt(freedom * std::numbers::pi) *
                           std::pow(1 + (t * t / freedom), -4.5);
    means[0] += 1e-3 * density * std::exp(student.log_ratio(t * unit, 5));
    means[1] += 1e-3 * density * std::exp(normal.log_ratio(t * unit, 5));
  }
  CHECK(std::abs(std::log(means[0])) < 0.1);
  CHECK(std::log(means[1]) > 10);
}

TEST_CASE("the measured covariance is the true one, at every offset and for both orders of the filters") {
  const Covariance truth = true_covariance();
  const Covariance wanted{truth.filters, truth.reach};
  ProductSums products(wanted);
  Random random(2);
  for (int i = 0; i < 8; i++) products.add(gaussian_field(150, random));
  const Null null = null_from(wanted, products.sums());
  REQUIRE(null.unbiased.values.size() == truth.values.size());
  for (std::size_t i = 0; i < truth.values.size(); i++)
    CHECK(std::abs(null.unbiased.values[i] - truth.values[i]) < 0.015);
}

TEST_CASE("correlations are the plain sums, up to the edges, for any shape") {
  Random random(3);
  for (const Shape& shape : {Shape{1, 1}, Shape{32, 32}, Shape{5, 12}, Shape{8, 3}})
    for (const int side : {1, 7, 37}) {
      const Level level = gaussian_field(side, random);
      const Pattern pattern = random_pattern(shape, {1, 0}, random);
      Responses responses(level, {&pattern, 1});
      responses.cover_all();
      double worst = 0;
      for (int point = 0; point < side * side; point++) {
        double sum = 0;
        for (int i = 0; i < std::ssize(pattern.weights); i++) {
          const int x = (point % side) - (shape.columns / 2) + (i % shape.columns);
          const int y = (point / side) - (shape.rows / 2) + (i / shape.columns % shape.rows);
          if (x >= 0 && x < side && y >= 0 && y < side)
            sum += pattern.weights[i] * level.line(1 - (i / shape.cells()), y)[x];
        }
        worst = std::max(worst, std::abs(sum - responses.line(0, point / side)[point % side]));
      }
      CHECK(worst < 1e-4);
    }
}

}  // namespace
}  // namespace sg::testing
