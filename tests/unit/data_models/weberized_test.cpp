// Training, scoring and drawing, on pictures of a shape with a part that moves.
#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/data_models/training.h"
#include "tests/unit/data_models/observed.h"

namespace sg::testing {
namespace {

constexpr int side = 96;
constexpr ImageLayout square{.size = {side, side, 1}};

struct Pose {
  int x = 0;
  int y = 0;
  int lean = 0;  ///< How far the disc lies to the right.
  bool turned = false;
};

/// A post with a disc on top, in noise.
Floats signpost(const Pose& pose, std::size_t seed) {
  Random random(seed);
  Floats values;
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++) {
      const int x = pose.turned ? row - pose.y : column - pose.x;
      const int y = pose.turned ? pose.x - column : row - pose.y;
      const bool ink = (std::abs(x) < 3 && y > 3 && y < 16) || std::hypot(x - pose.lean, y + 8) < 5;
      values.push_back(static_cast<float>(random() % 100) + (ink ? 70.0F : 0.0F));
    }
  return values;
}

Pose pose_of(std::size_t entry) {
  const auto i = static_cast<int>(entry);
  return {24 + (4 * (i % 12)), 72 - (4 * (i % 11)), 4 * ((i % 3) - 1)};
}

Dataset signposts(std::size_t count, std::size_t seed = 0) {
  Dataset dataset{.labelled = {0}, .load = [seed](std::size_t entry) {
                    return Example{{square, signpost(pose_of(entry), seed + entry)}};
                  }};
  for (std::size_t entry = 0; entry < count; entry++)
    dataset.entries.push_back(
        {"signpost", square, {{.position = {1.0 * pose_of(entry).x, 1.0 * pose_of(entry).y, 0}}}});
  return dataset;
}

std::string post(const std::string& more = "", const std::string& attributes = "") {
  return "symbol POST: (x, y" + attributes + ") step 4; observe POST ~ weberized((6, 8), 4" + more + ") from \"w\";";
}

std::string disc(const std::string& more = "") {
  return "symbol DISC: (x, y) step 4; POST -> <DISC at normal((0, -8), 3)>;"
         "observe DISC ~ weberized(4, 4" +
         more + ") from \"w\";";
}

WeightsFile train(const std::string& source, const Dataset& dataset = signposts(24), const WeightsFile& earlier = {},
                  int threads = 2) {
  const auto model = resolve(sgc::parse_grammar(source));
  const auto find = [&](int symbol) -> std::optional<Weights> {
    const auto found = earlier.find(model->grammar->symbols[symbol].name);
    return found != earlier.end() ? std::optional(found->second) : std::nullopt;
  };
  return train_data_models(*model, built_in_data_models(), dataset,
                           {.parallel_for = thread_pool(threads), .earlier = find});
}

const std::string& weights() {
  static const std::string trained = format_weights(train(post() + disc()));
  return trained;
}

constexpr std::int64_t brick_at(int x, int y) { return (y / 4 * (side / 4)) + (x / 4); }
std::int64_t peak_of(const Floats& ratios) { return std::ranges::max_element(ratios) - ratios.begin(); }
bool all_finite(const Floats& values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

/// What the scorer makes of objects at these bricks.
std::vector<Proposal> judge(const Observed& observed, const Floats& image,
                            const std::vector<std::pair<Brick, int>>& objects, bool with_parts = true) {
  FeatureCache features({square, image});
  const std::vector<Grid> grids = grids_of(*observed.model, square.extent());
  std::vector<Proposal> proposals;
  for (const auto& [brick, parent] : objects) {
    const Offset at = grids[brick.plane].position(brick.index);
    proposals.push_back({{{brick, 1}}, parent, {4.0 * at[0], 4.0 * at[1], 0}});
  }
  observed.observer.scorer(features)->judge(*observed.model, grids, proposals, with_parts, thread_pool());
  return proposals;
}

TEST_CASE("weberized finds an object, and a part that was never labelled") {
  const Observed observed(post() + disc(), weights());
  const Floats image = signpost({40, 52, 4}, 99);
  const Floats posts = observed.score(square, image);
  CHECK(peak_of(posts) == brick_at(40, 52));
  CHECK(peak_of(observed.score(square, image, 1)) == brick_at(44, 44));
  const std::vector<std::pair<Brick, int>> object{{{0, brick_at(40, 52)}, -1}};
  CHECK(*judge(observed, image, object, false)[0].score == doctest::Approx(std::ranges::max(posts)).epsilon(1e-4));
  CHECK(*judge(observed, image, object)[0].score > 5);
  CHECK(*judge(observed, signpost({-99, 0}, 98), object)[0].score < 0);
}

TEST_CASE("weberized turns its template with the brick") {
  const Observed observed(post("", ", t: angle(4)"), weights());
  const Floats image = signpost({48, 40, 0, true}, 99);
  const Floats turned = observed.score(square, image, 1);
  CHECK(peak_of(turned) == brick_at(48, 40));
  CHECK(std::ranges::max(turned) > std::ranges::max(observed.score(square, image, 0)));
}

TEST_CASE("weberized gives the same ratios at any depth of the image") {
  const Observed observed(post(), weights());
  Floats image = signpost({40, 52}, 99);
  const float usual = observed.score(square, image)[brick_at(40, 52)];
  for (float& value : image) value *= 257;
  CHECK(observed.score(square, image)[brick_at(40, 52)] == doctest::Approx(usual).epsilon(1e-3));
}

TEST_CASE("pruning scores a part only near promising parents, and changes no joint ratio") {
  const Floats image = signpost({40, 52, 4}, 99);
  const Observed dense(post() + disc(), weights());
  const Observed coarse(post(", prune = 3") + disc(), weights());
  const Floats all = dense.score(square, image, 1);
  const Floats some = coarse.score(square, image, 1);
  CHECK(some[brick_at(44, 44)] == all[brick_at(44, 44)]);
  CHECK(std::ranges::count(some, 0.0F) > std::ssize(some) * 3 / 4);
  const std::vector<std::pair<Brick, int>> elsewhere{{{0, brick_at(80, 24)}, -1}};
  CHECK(judge(dense, image, elsewhere)[0].score == judge(coarse, image, elsewhere)[0].score);
}

TEST_CASE("of two objects that overlap, the worse goes with its parts, and so does a part too many") {
  const Floats image = signpost({40, 52}, 99);
  const std::vector<std::pair<Brick, int>> objects{{{0, brick_at(44, 52)}, -1}, {{0, brick_at(40, 52)}, -1},
                                                   {{0, brick_at(72, 52)}, -1}, {{1, brick_at(44, 44)}, 0},
                                                   {{1, brick_at(40, 44)}, 1},  {{1, brick_at(12, 12)}, 1}};
  const auto duplicates = [&](const std::string& more) {
    std::string marks;
    for (const Proposal& each : judge(Observed(post(more) + disc(), weights()), image, objects))
      marks += each.duplicate ? 'x' : '.';
    return marks;
  };
  CHECK(duplicates("") == "x..x.x");
  CHECK(duplicates(", overlap = 1") == ".....x");
}

TEST_CASE("training is the same on any number of threads") {
  CHECK(format_weights(train(post() + disc(), signposts(24), {}, 1)) == weights());
}

TEST_CASE("adding a part keeps what was learned, even with other images") {
  WeightsFile file = train(post());
  const WeightsFile added = train(post() + disc(), signposts(20, 500), file);
  CHECK(added.size() == 1);
  file["DISC"] = added.at("DISC");
  const Observed observed(post() + disc(), format_weights(file));
  CHECK(*judge(observed, signpost({40, 52, 4}, 99), {{{0, brick_at(40, 52)}, -1}})[0].score > 5);
  // With nothing new, learning starts again.
  CHECK(train(post() + disc(), signposts(20, 500), file).at("POST") != file.at("POST"));
}

TEST_CASE("adding a filter keeps what was learned, with either kind of statistic") {
  for (const std::string statistics : {", statistics = summed", ", statistics = per_filter"}) {
    INFO(statistics);
    const std::string edges = ", filters = \"edges(4)\"" + statistics;
    const std::string more = ", filters = \"grey, edges(4), kernel(1 0 -1; 0 0 0; -1 0 1)\"" + statistics;
    WeightsFile file = train(post(edges) + disc(edges));
    const Floats image = signpost({40, 52}, 99);
    CHECK_REFUSED(Observed(post(more), format_weights(file)).score(square, image), "lack the filter `grey`");
    const Weights before =
        std::exchange(file["POST"], train(post(more) + disc(edges), signposts(20, 500), file).at("POST"));
    const Weights& after = file["POST"];
    for (const char* kept : {"template edge(0)", "template edge(135)"})
      CHECK(after.tables.at(kept) == before.tables.at(kept));
    CHECK(std::ranges::equal(before.tables.at("means"),
                             std::span(after.tables.at("means")).first(before.tables.at("means").size())));
    CHECK(after.tables.contains("template kernel(1 0 -1 0 0 0 -1 0 1)"));
    const Observed observed(post(more) + disc(edges), format_weights(file));
    CHECK(peak_of(observed.score(square, image)) == brick_at(40, 52));
    CHECK(*judge(observed, image, {{{0, brick_at(40, 52)}, -1}})[0].score > 5);
  }
}

TEST_CASE("a further channel of an array can be a filter") {
  const ImageLayout stack{.channels = 2, .size = square.size};
  const auto hidden = [](const Pose& pose, std::size_t seed) {
    Floats values = signpost({-99, 0}, seed + 1000);
    std::ranges::copy(signpost(pose, seed), std::back_inserter(values));
    return values;
  };
  Dataset dataset = signposts(12);
  dataset.load = [&](std::size_t entry) { return Example{{stack, hidden(pose_of(entry), entry)}}; };
  const std::string source = post(", filters = \"edges(2) channel(1)\"");
  const Observed observed(source, format_weights(train(source, dataset)));
  CHECK(peak_of(observed.score(stack, hidden({40, 52}, 99))) == brick_at(40, 52));
  CHECK_REFUSED(observed.score(square, signpost({}, 1)), "reads channel 1");
}

TEST_CASE("flat, missing and huge samples give finite ratios") {
  const Observed observed(post() + disc(), weights());
  std::vector<Floats> images;
  for (const float value : {0.0F, 77.0F, NAN, INFINITY, 3e38F, -3e38F, 1e-44F}) {
    images.emplace_back(square.samples(), value);
    std::fill_n(&images.emplace_back(signpost({40, 52}, 1))[50 * side], side + 40, value);
    images.emplace_back(square.samples())[(50 * side) + 40] = value;
  }
  for (const Floats& image : images) {
    CHECK(all_finite(observed.score(square, image)));
    CHECK(std::isfinite(*judge(observed, image, {{{0, brick_at(40, 52)}, -1}})[0].score));
  }
  CHECK(all_finite(observed.score({}, {5})));
}

TEST_CASE("a singular covariance gives finite ratios") {
  for (const std::string statistics : {"summed", "per_filter"}) {
    // These images have no colour, and the kernel is edge(0) again.
    const std::string more =
        ", ridge = 0, filters = \"colour edge(0) kernel(0 0 0 -0.5 0 0.5 0 0 0)\", statistics = " + statistics;
    const Observed observed(post(more) + disc(more), format_weights(train(post(more) + disc(more), signposts(3))));
    const Floats image = signpost({40, 52}, 99);
    CHECK(all_finite(observed.score(square, image)));
    CHECK(std::isfinite(*judge(observed, image, {{{0, brick_at(40, 52)}, -1}})[0].score));
  }
}

TEST_CASE("weberized says what it cannot learn from") {
  CHECK_REFUSED(train(post(), signposts(2)), "at least 3 examples of POST");
  Dataset flat = signposts(5);
  flat.load = [](std::size_t) { return Example{{square, Floats(square.samples(), 9)}}; };
  CHECK_REFUSED(train(post(), flat), "they are flat");
}

TEST_CASE("weberized refuses wrong arguments and weights") {
  const Floats image = signpost({}, 1);
  for (const auto& [more, message] :
       std::vector<std::pair<std::string, const char*>>{{", filters = \"edge\"", "no filter `edge`"},
                                                        {", filters = \"kernel(1 2)\"", "not 2"},
                                                        {", filters = \"edges(4\"", "expected `)`"},
                                                        {", filters = \")(\"", "expected `)`"},
                                                        {", filters = 3", "in quotes"},
                                                        {", null = cauchy", "student or gaussian"},
                                                        {", trust = 2", "at most 1"},
                                                        {", surround = 2", "another `surround`"},
                                                        {", filters = \"grey\"", "trained with the filter"}})
    CHECK_REFUSED(Observed(post(more), weights()).score(square, image), message);
  CHECK_REFUSED(Observed("symbol POST: (x, y) step 4;" + disc(), weights()).score(square, image, 1),
                "the object that it was trained in");
  const WeightsFile whole = parse_weights(weights());
  for (const auto& [name, table] : whole.at("POST").tables) {
    WeightsFile damaged = whole;
    damaged["POST"].tables[name].pop_back();
    CHECK_REFUSED(Observed(post(), format_weights(damaged)).score(square, image), "damaged");
  }
}

TEST_CASE("weberized finds what it has drawn") {
  const Observed observed(post(), weights());
  const std::array<Brick, 1> bricks{{{0, brick_at(60, 36)}}};
  const Image image = observed.observer.draw(square, bricks, 1).value();
  CHECK(peak_of(observed.score(square, image.values)) == bricks[0].index);
}

}  // namespace
}  // namespace sg::testing
