#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runtime/data_models/templates/dense.h"
#include "runtime/data_models/training.h"
#include "runtime/grammar/pose.h"
#include "tests/unit/data_models/observed.h"

namespace sg::testing {
namespace {

using templates::Mixture;

constexpr int side = 48;
constexpr int size = 9;
constexpr ImageLayout square{.size = {side, side, 1}};
constexpr ImageLayout large{.size = {300, 300, 1}};
constexpr std::array places{12, 36};

/// Two shapes, in a window's pixels: a dash over a dot, and a ring.
double shape(int kind, double x, double y) {
  const auto bump = [](double squared) { return std::exp(-squared / 1.5); };
  return kind == 0 ? bump((x * x / 6) + ((y + 1.5) * (y + 1.5))) - bump(((x - 1) * (x - 1)) + ((y - 2) * (y - 2)))
                   : bump(2 * std::pow(std::hypot(x, y) - 2.2, 2));
}

/// Each sample has this correlation with the one to its left.
Floats noise(const ImageLayout& layout, std::size_t seed, float correlation = 0) {
  Random random(seed);
  std::normal_distribution<float> normal;
  Floats values(layout.samples());
  float last = 0;
  for (float& value : values)
    value = last = (correlation * last) + (std::sqrt(1 - (correlation * correlation)) * normal(random));
  return values;
}

struct Planted {
  int kind = 0;
  double x = 0;
  double y = 0;
  double zoom = 1;
  double angle = 0;
  bool mirrored = false;
};

void plant(Floats& image, const Planted& at, double strength) {
  const windows::Lattice frame = windows::Placement{at.zoom, at.angle, at.mirrored}.lattice();
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++) {
      const auto [x, y] = frame.locate({column - at.x, row - at.y});
      if (std::abs(x) + std::abs(y) < size)
        image[(row * side) + column] += static_cast<float>(strength * shape(at.kind, x, y));
    }
}

/// Images with four labelled shapes each.
struct World {
  int images = 30;
  int kinds = 2;
  float correlation = 0;
  double jitter = 0;  ///< At 1, a label is off by up to 2 pixels, 17 degrees and 15% in size.
  double strength = 4;
  bool masks = false;
  std::function<void(Floats&)> spoil = [](Floats&) {};

  [[nodiscard]] Example example(std::size_t entry) const {
    Example made{{square, noise(square, entry, correlation)}, {{0, Floats(square.samples())}}};
    Random random(entry + 1000);
    const auto off = [&] { return jitter * std::uniform_real_distribution<>(-1, 1)(random); };
    for (const int y : places)
      for (const int x : places) {
        const int kind = static_cast<int>(random() % kinds);
        plant(made.image.values, {kind, x + (2 * off()), y + (2 * off()), std::exp(0.14 * off()), 0.3 * off()},
              strength);
        made.masks[0][(y * side) + x] = 1;
      }
    spoil(made.image.values);
    return made;
  }
};

std::string grammar(const std::string& arguments, const std::string& pose = "(x, y)") {
  return "symbol A: " + pose + "; observe A ~ templates(" + arguments + ") from \"w\";";
}

std::string train(const std::string& arguments, const World& world = {},
                  const TrainingOptions& options = {thread_pool(1)}) {
  Dataset dataset{.load = [&](std::size_t entry) { return world.example(entry); }};
  (world.masks ? dataset.masked : dataset.labelled) = {0};
  std::vector<Label> labels;
  for (const double y : places)
    for (const double x : places) labels.push_back({.object = static_cast<int>(labels.size()), .position = {x, y, 0}});
  dataset.entries.assign(world.images, {"shapes", square, labels});
  return format_weights(
      train_data_models(*resolve(sgc::parse_grammar(grammar(arguments))), built_in_data_models(), dataset, options));
}

Mixture mixture_of(const std::string& arguments, const std::string& weights) {
  const auto model = resolve(sgc::parse_grammar(grammar(arguments)));
  const DataModelKind kind = built_in_data_models().at("templates");
  std::vector<Problem> problems;
  Arguments read(*model, 0, kind.parameters, nullptr, problems);
  return templates::mixture_from(parse_weights(weights).at("A"), templates::Settings(read), true);
}

const std::string plain = "9, 2, iid";
const std::string& plain_weights() {
  static const std::string trained = train(plain);
  return trained;
}

double dot(const Floats& a, const Floats& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

/// The best correlation of a planted shape with what a component looks like.
double recovery(const Mixture& mixture, int kind) {
  Floats truth;
  for (const int pixel : mixture.mask) {
    const int row = pixel / size;
    truth.push_back(static_cast<float>(shape(kind, (pixel % size) - 4, row - 4)));
  }
  templates::normalise(truth);
  double best = -1;
  for (const templates::Component& component : mixture.components)
    best = std::max(best, dot(truth, component.direction));
  return best;
}

Floats patch_at(const Mixture& mixture, const Floats& image, int x, int y) {
  const auto [columns, rows] = mixture.shape;
  Floats patch;
  for (const int pixel : mixture.mask)
    patch.push_back(image[(std::clamp(y + (pixel / columns) - (rows / 2), 0, side - 1) * side) +
                          std::clamp(x + (pixel % columns) - (columns / 2), 0, side - 1)]);
  templates::normalise(patch);
  return patch;
}

/// Equation (1), for one patch.
double log_ratio(const Mixture& mixture, const Floats& patch) {
  double ratio = 0;
  for (const auto& [share, pattern, direction, on, off] : mixture.components)
    ratio += share * std::exp(on.log_density(dot(patch, pattern)) - off.log_density(dot(patch, pattern)));
  return std::log(std::lerp(ratio, 1, templates::unlike_any));
}

bool all_finite(const Floats& values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

TEST_CASE("templates' densities integrate to 1") {
  constexpr int steps = 20000;
  const auto integral = [](const auto& density) {
    double sum = 0;
    for (int i = 0; i < steps; i++) sum += std::exp(density.log_density(((i + 0.5) * 2 / steps) - 1)) * 2 / steps;
    return sum;
  };
  CHECK(integral(templates::Beta{40, 12}) == doctest::Approx(1).epsilon(1e-4));
  CHECK(integral(templates::Beta::with_variance(0.001)) == doctest::Approx(1).epsilon(1e-4));
  CHECK(integral(templates::Student{0.02, 0.05, 4}) == doctest::Approx(1).epsilon(1e-4));
}

TEST_CASE("templates recovers planted shapes and their shares under every null, from labels or masks") {
  for (const std::string null : {"iid", "field", "smooth", "natural"}) {
    INFO(null);
    const World world{.correlation = null == "iid" ? 0 : 0.8F, .masks = null == "field"};
    const Mixture mixture = mixture_of("9, 2, " + null, train("9, 2, " + null, world));
    CHECK(recovery(mixture, 0) > 0.9);
    CHECK(recovery(mixture, 1) > 0.9);
    CHECK(std::abs(mixture.components.at(0).share - 0.5) < 0.1);
  }
  const std::string pca = "9, 2, iid, method = pca";
  CHECK(recovery(mixture_of(pca, train(pca, {.kinds = 1})), 0) > 0.95);
  const Mixture axes = mixture_of(pca, train(pca));
  CHECK(std::abs(dot(axes.components.at(0).pattern, axes.components.at(1).pattern)) < 1e-3);
}

TEST_CASE("templates' ratio has a mean of 1 under its null") {
  const auto mean_ratio = [](const std::string& null, float correlation) {
    // Faint shapes, since a strong ratio's mean rests on patches too rare to draw.
    const World world{.images = 100, .kinds = 1, .correlation = correlation, .strength = 0.6};
    const Floats logs =
        Observed(grammar("9, 1, " + null), train("9, 1, " + null, world)).score(large, noise(large, 77, correlation));
    return std::accumulate(logs.begin(), logs.end(), 0.0, [](double sum, float log) { return sum + std::exp(log); }) /
           static_cast<double>(logs.size());
  };
  CHECK(std::abs(mean_ratio("iid", 0) - 1) < 0.1);
  CHECK(std::abs(mean_ratio("field", 0.6F) - 1) < 0.1);
  CHECK(std::abs(mean_ratio("natural", 0.6F) - 1) < 0.1);
  CHECK(mean_ratio("iid", 0.8F) > 1.5);
}

TEST_CASE("templates claims no evidence for what it has only memorised") {
  const World world{.images = 10, .strength = 0};
  const Floats logs = Observed(grammar(plain), train(plain, world)).score(large, noise(large, 78));
  CHECK(std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(logs.size()) > -0.5);
}

TEST_CASE("templates' dense ratios equal those of single patches, for any mask, step and vector width") {
  Floats image = World().example(99).image.values;
  for (float& value : image) value += 1000;
  const windows::Octaves octaves(square, image);
  for (const std::string arguments : {"9, 2, iid", "(8, 5), 11, iid, mask = 0.6"}) {
    const Mixture mixture = mixture_of(arguments, train(arguments));
    for (const int step : {1, 2, 7, 20})
      for (int lanes = 0; lanes <= static_cast<int>(templates::widest_lanes()); lanes++) {
        const int points = ((side - 1) / step) + 1;
        const windows::ScoreMap map = log_ratios_on({windows::Placement{1.0 * step}.lattice(), points, points}, step,
                                                    octaves, mixture, static_cast<templates::Lanes>(lanes));
        double worst = 0;
        for (int y = 0; y < points; y++)
          for (int x = 0; x < points; x++)
            worst = std::max(
                worst, std::abs(map.line(y)[x] - log_ratio(mixture, patch_at(mixture, image, x * step, y * step))));
        CHECK(worst < 2e-3);
      }
  }
}

TEST_CASE("templates scores a tall image in bands as it scores a part of it") {
  constexpr ImageLayout tall{.size = {side, 100 * side, 1}};
  const Floats tile = World().example(99).image.values;
  Floats image;
  for (int i = 0; i < 100; i++) image.insert(image.end(), tile.begin(), tile.end());
  const Floats logs = Observed(grammar(plain), plain_weights()).score(tall, image);
  const std::ptrdiff_t period = square.samples();
  CHECK(std::equal(logs.begin() + period, logs.end() - (2 * period), logs.begin() + (2 * period)));
}

TEST_CASE("templates' EM never lowers the ratio") {
  std::vector<double> history;
  int rises = 0;
  const auto progress = [&](std::string_view status) {
    if (status.find("iteration 1,") != std::string_view::npos) history.clear();
    if (status.find("log ratio") == std::string_view::npos) return;
    history.push_back(std::stod(std::string(status.substr(status.rfind(' ')))));
    if (history.size() == 1) return;
    CHECK(history.back() >= history[history.size() - 2] - 1e-3);
    rises += history.back() > history[history.size() - 2] ? 1 : 0;
  };
  train("9, 4, shift = 1, mask = 0.7", {.correlation = 0.8F, .jitter = 1, .strength = 2},
        {thread_pool(1), one_rank(), progress});
  CHECK(rises >= 10);
}

TEST_CASE("templates learns from unregistered examples, to the same bits on any number of threads") {
  const std::string searching = "9, 2, iid, shift = 2, zoom = 1.15, turn = 17";
  const World world{.jitter = 1, .strength = 5};
  const std::string weights = train(searching, world);
  const Mixture as_labelled = mixture_of(plain, train(plain, world));
  for (const int kind : {0, 1}) {
    CHECK(recovery(mixture_of(searching, weights), kind) > 0.9);
    CHECK(recovery(as_labelled, kind) < 0.85);
  }
  CHECK(train(searching, world, {thread_pool(2)}) == weights);
}

TEST_CASE("templates' mask leaves out clutter") {
  const auto clutter = [](Floats& image) {
    const Floats loud = noise(square, static_cast<std::size_t>(1e6 * std::abs(image[0])));
    for (int i = 0; i < side * side; i++)
      if (std::ranges::count(places, (i % side) - 4) + std::ranges::count(places, (i % side) + 4) > 0)
        image[i] += 5 * loud[i];
  };
  const std::string masked = "9, 1, iid, mask = 0.6";
  const Mixture mixture = mixture_of(masked, train(masked, {.kinds = 1, .spoil = clutter}));
  CHECK(mixture.mask.size() == 49);
  CHECK(std::ranges::none_of(mixture.mask, [](int pixel) { return pixel % size == 0 || pixel % size == size - 1; }));
  CHECK(recovery(mixture, 0) > 0.95);
}

TEST_CASE("templates finds and draws shapes at sizes, angles and sides that training never saw") {
  const std::string one = "9, 1, iid, pixel = ";
  const Observed observed(grammar(one + "s", "(x, y, s: scale(1..2, per_octave = 1), t: angle(8), side: mirror)"),
                          train(one + "1", {.kinds = 1}));
  const auto best_brick = [&](const Floats& image) {
    std::pair<float, Brick> best{0, {-1, 0}};
    for (int plane = 0; plane < 32; plane++) {
      const Floats logs = observed.score(square, image, plane);
      const auto peak = std::ranges::max_element(logs);
      best = std::max(best, {*peak, Brick{plane, peak - logs.begin()}});
    }
    return best.second;
  };
  for (const int plane : {0, 1, 4, 16, 19, 30}) {
    INFO(plane);
    const Brick wanted{plane, (20 * side) + 26};
    const Frame frame = frame_of(*observed.model, plane);
    Floats image = noise(square, 5);
    plant(image, {0, 26, 20, frame.scale, frame.angle, frame.mirrored}, 5);
    CHECK(best_brick(image) == wanted);
    CHECK(best_brick(observed.observer.draw(square, {&wanted, 1}, 3).value().values) == wanted);
  }
}

TEST_CASE("templates draws patches whose correlations have the learned distribution") {
  const std::string one = "9, 1, natural";
  const std::string weights = train(one, {.kinds = 1, .correlation = 0.8F, .strength = 3});
  const Mixture mixture = mixture_of(one, weights);
  const Observed observed(grammar(one), weights);
  const Brick brick{0, (20 * side) + 26};
  Floats drawn;
  for (int seed = 0; seed < 200; seed++) {
    const Floats image = observed.observer.draw(square, {&brick, 1}, seed).value().values;
    drawn.push_back(static_cast<float>(dot(patch_at(mixture, image, 26, 20), mixture.components[0].pattern)));
  }
  const templates::Beta found = templates::Beta::fitted(drawn, Floats(drawn.size(), 1));
  const templates::Beta& wanted = mixture.components[0].on;
  CHECK(found.a / found.b == doctest::Approx(wanted.a / wanted.b).epsilon(0.04));
  CHECK(found.a + found.b == doctest::Approx(wanted.a + wanted.b).epsilon(0.3));
}

TEST_CASE("templates ignores exposure, and survives flat, tiny, huge and missing pixels") {
  const Observed observed(grammar(plain), plain_weights());
  Floats image = World().example(99).image.values;
  const Floats logs = observed.score(square, image);
  for (float& value : image) value /= 256;
  CHECK(observed.score(square, image) == logs);
  for (const int power : {-45, 45}) {
    Floats exposed = image;
    for (float& value : exposed) value = std::ldexp(value, power);
    CHECK(observed.score(square, exposed) == logs);
  }
  image[100] = NAN;
  image[900] = INFINITY;
  image[2000] = 1e30F;
  const Floats spoilt = observed.score(square, image);
  CHECK(all_finite(spoilt));
  CHECK(spoilt[101] == 0);
  const Floats flat = observed.score(square, Floats(square.samples(), 7.1F));
  CHECK(all_finite(flat));
  CHECK(std::ranges::max(flat) < 0);
  CHECK(std::isfinite(observed.score({}, {3}).at(0)));
}

TEST_CASE("templates stays finite when every example is the same and the null is singular") {
  const auto stripes = [](Floats& image) {
    for (int i = 0; i < side * side; i++) image[i] = static_cast<float>(i % 2);
  };
  for (const std::string rest : {"natural", "field", "smooth, mask = 0.1", "iid, shift = 1", "method = pca"}) {
    INFO(rest);
    const std::string arguments = "9, 3, " + rest;
    const World world{.images = 4, .spoil = stripes};
    const Observed observed(grammar(arguments), train(arguments, world));
    const Brick brick{0, 500};
    CHECK(all_finite(observed.score(square, world.example(0).image.values)));
    CHECK(all_finite(observed.score(square, noise(square, 1))));
    CHECK(all_finite(observed.observer.draw(square, {&brick, 1}, 1).value().values));
  }
}

TEST_CASE("templates names what is wrong with its weights, arguments and examples") {
  const auto fails = [](const std::function<void()>& work, const char* cause) {
    CHECK_THROWS_WITH(work(), doctest::Contains(cause));
  };
  const auto run = [](const std::string& source, const std::string& text = plain_weights()) {
    return [=] { std::ignore = Observed(source, text).score(square, noise(square, 0)); };
  };
  const auto damaged = [](const std::string& table, double value) {
    WeightsFile file = parse_weights(plain_weights());
    file["A"].tables[table][1] = value;
    return format_weights(file);
  };
  fails(run(grammar("(9, 7), 2, iid")), "trained with another `size`");
  fails(run(grammar("9, 2")), "trained with another `null`");
  fails(run(grammar(plain + ", pixel = 2")), "trained with another `pixel`");
  fails(run(grammar(plain), damaged("densities", 0)), "`densities` has a share or a shape that is not above 0");
  fails(run(grammar(plain), damaged("mask", 0)), "`mask` should keep 81 pixels");
  fails(run(grammar("41")), "5 to 1600 pixels");
  fails(run(grammar("9, 2, white")), "one of natural, smooth, field, iid");
  fails(run(grammar("9, shift = 20, turn = 180")), "poses for each label");
  fails(run(grammar("9", "(x, y, z)")), "the axis x, or x and y");
  fails([] { train("9, 8", {.images = 2}); }, "at least 40 examples of A for `components = 8`, and has 8");
  fails([] { train("9, 1", {.spoil = [](Floats& image) { std::ranges::fill(image, 3); }}); },
        "has 0 that are neither flat");
  const auto dots = [](Floats& image) {
    std::ranges::fill(image, 0);
    image[(12 * side) + 12] = 1;
  };
  fails([&] { train("3, 1", {.images = 5, .spoil = dots}); }, "add images of the background");
  fails([] { train("9, 1, pixel = 50"); }, "windows that lie within an image");
}

}  // namespace
}  // namespace sg::testing
