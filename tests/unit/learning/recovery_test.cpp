#include "runtime/data_models/pixel_model.h"
#include "runtime/scenes/objects.h"
#include "tests/support/scratch.h"
#include "tests/unit/learning/lessons.h"

namespace sg::testing {
namespace {

struct Source {
  std::string text;
  std::array<int, 3> size{1, 1, 1};
  int images = 1;
  std::vector<int> masked;
  bool labelled = false;  ///< Positions only.
};

Dataset sample(const Source& source) {
  const auto truth = model_of(version(source.text, true));
  const Observer observer(truth, built_in_data_models(), WeightsSource(no_weights));
  const ImageLayout layout{.size = source.size};
  Dataset dataset{.masked = source.masked};
  std::vector<Example> examples;
  for (int seed = 0; seed < source.images; seed++) {
    const Scene scene = sample_scene(*truth, layout.extent(), seed);
    Example& example = examples.emplace_back();
    Dataset::Entry& entry = dataset.entries.emplace_back(Dataset::Entry{std::to_string(seed), layout});
    for (const int symbol : source.masked) example.masks[symbol].resize(layout.samples());
    std::vector<Brick> bricks;
    for (const Object& object : objects_of(*truth, layout.extent(), scene)) {
      const Brick& brick = bricks.emplace_back(scene.bricks[object.id].brick);
      const Grid grid = grid_of(truth->planes[brick.plane], layout.extent());
      if (example.masks.contains(object.symbol))
        example.masks[object.symbol][nearest_sample(layout, grid, brick.index)] = 1;
      if (source.labelled)
        entry.labels.push_back({object.symbol, object.parent ? entry.labels[*object.parent].object : object.id,
                                object.position, object.box,
                                std::vector<std::optional<double>>(object.attributes.size())});
    }
    example.image = observer.draw(layout, bricks, seed).value_or(Image{layout, std::vector<float>(layout.samples())});
  }
  for (int symbol = 0; source.labelled && symbol < std::ssize(truth->symbols); symbol++)
    dataset.labelled.push_back(symbol);
  dataset.load = [examples](std::size_t entry) { return examples[entry]; };
  return dataset;
}

Learner learner_for(const Source& source, LearnOptions options = {}) {
  return {model_of(version(source.text, false)),
          sample(source),
          jit(),
          built_in_data_models(),
          no_weights,
          std::move(options)};
}

/// `margins` are for the numbers in source order.
void check_recovery(const Source& source, const std::vector<double>& margins, LearnOptions options = {}) {
  const Learner truth(model_of(version(source.text, true)), sample(source), jit(), built_in_data_models(), no_weights,
                      options);
  Learner learner = learner_for(source, std::move(options));
  learner.run();
  CHECK(learner.converged());
  const std::vector<LearnedNumber> wanted = truth.numbers();
  const std::vector<LearnedNumber> found = learner.numbers();
  REQUIRE(found.size() == margins.size());
  for (std::size_t i = 0; i < found.size(); i++) {
    INFO(found[i].name, " is ", found[i].after);
    CHECK_NEAR(found[i].after, wanted[i].before, margins[i]);
  }
}

const char* const curves = R"(
  symbol CURVE: (x, y, t: angle(8)) root {1e-4|3e-4};
  symbol INK: (x, y) root {1e-6|1e-5};
  CURVE -> <INK> : {0.05|0.25};
  CURVE -> <INK, CURVE at (1, 0)> : {0.73|0.25};
  CURVE -> <INK, CURVE at (1, 1)> : {0.11|0.25};
  CURVE -> <INK, CURVE at (1, -1)> : {0.11|0.25};
  observe INK ~ gaussian(on = {100|110}, off = {150|145}, sigma = {20|25});)";

TEST_CASE("EM recovers a curve grammar from masks, and from noisy images alone") {
  const std::vector margins{3e-5, 1e-4, 0.02, 0.02, 0.02, 0.02, 1.5, 0.5, 0.5};
  check_recovery({curves, {256, 256, 1}, 6, {1}}, margins);
  check_recovery({curves, {256, 256, 1}, 6}, margins, {.tolerance = 0.005});
}

TEST_CASE("EM recovers a part grammar from labels, from a first guess that reaches no part") {
  const Source faces{R"(
    pose Sized = (x, y, s: scale(24..48, per_octave = 1)) step s / 24;
    param eye = {0.23|0.02};
    symbol FACE: Sized root {2e-4|1e-5} box (s, s);
    symbol EYE, MOUTH: Sized root 1e-6;
    FACE -> <EYE at normal((-eye, {-0.24|0.3}), {0.05|0.02}), EYE at normal((eye, {-0.24|0.3}), {0.05|0.02}),
             MOUTH at normal((0, {0.28|-0.1}), ({0.1|0.02}, {0.04|0.02})) keep {0.8|0.5}>;)",
                     {200, 200, 1},
                     30,
                     {},
                     true};
  check_recovery(faces, {0.01, 3e-5, 1e-5, 0.01, 0.007, 0.01, 0.007, 0.01, 0.012, 0.007, 0.06},
                 {.complete_labels = true});
}

TEST_CASE("EM moves a part's place and spread on unlabelled images") {
  check_recovery({R"(
    symbol A: (x) root {0.005|0.002};
    symbol B: (x) root {0.001|0.003};
    A -> <B at normal(({12|8}), {2|1.5})>;
    observe A ~ poisson(on = {20|12}, off = {2|3}, channel = 0);
    observe B ~ logit(channel = 1, gain = {2|1.5}, bias = {-1|-2}, separation = 4);)",
                  {100'000, 1, 1}},
                 {1e-3, 5e-4, 0.3, 0.3, 1, 0.05, 0.3, 1.2});
}

TEST_CASE("a label without its attributes counts once") {
  check_recovery({"symbol A: (x, t: angle(4)) root {0.005|0.03};", {20'000, 1, 1}, 1, {}, true}, {1e-3});
  const Source sizes{
      "symbol A: (x, s: scale(2..4, per_octave = 1)) step s / 2 root {0.002|0.01};", {20'000, 1, 1}, 1, {}, true};
  check_recovery(sizes, {7e-4});
}

TEST_CASE("images start from their last messages only within the memory limit, and both ways agree") {
  const Source source{curves, {64, 64, 1}, 4, {1}};
  Learner roomy = learner_for(source, {.max_iterations = 10, .tolerance = 0});
  Learner tight = learner_for(source, {.max_iterations = 10, .tolerance = 0, .engine = {.memory_limit = 32 << 20}});
  roomy.run();
  tight.run();
  CHECK(roomy.checkpoint().history[1].warm == 0);
  CHECK(roomy.checkpoint().history.back().warm > 0);
  CHECK(tight.checkpoint().history.back().warm == 0);
  for (std::size_t i = 0; i < roomy.numbers().size(); i++)
    CHECK(tight.numbers()[i].after == doctest::Approx(roomy.numbers()[i].after).epsilon(0.02));
  CHECK_REFUSED(learner_for(source, {.engine = {.memory_limit = 1000}}), "the memory limit");
}

TEST_CASE("an image that no scene explains is left out, and all of them are an error") {
  Learner some = learner_for({"symbol A: (x) root {0.3|0}; symbol B: (x) root 0.1;", {1, 1, 1}, 20, {0}});
  const std::size_t left_out = some.iterate().impossible.size();
  CHECK((left_out > 0 && left_out < 20));
  CHECK_REFUSED(learner_for({"symbol A: (x) root {0.3|0}; symbol B: (x) root 0.1;", {99, 1, 1}, 2, {0}}).iterate(),
                "no scene");
  CHECK_REFUSED(learner_for({"symbol A: (x) root 0.3;"}), "nothing to learn from");
}

}  // namespace
}  // namespace sg::testing
