#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/unit/scenes/sessions.h"

namespace {

struct Trial {
  std::string grammar;
  sg::Extent extent;
  std::vector<std::string> seen;  ///< The symbols that have evidence.
  double blur = 0;                ///< How far the evidence spills, in grid points.
  double tolerance = 0.5;         ///< Pixels.
  bool either_way = false;        ///< A link may be found reversed.
};

struct Tally {
  double true_objects = 0;
  double found_objects = 0;
  double matches = 0;
  double true_links = 0;
  double found_links = 0;
  double matching_links = 0;
};

std::vector<std::vector<float>> clear_evidence(const sg::Session& session, const Trial& trial, const sg::Scene& scene) {
  const sg::Model& model = session.model();
  std::vector<std::vector<float>> evidence(model.planes.size());
  for (int plane = 0; plane < std::ssize(evidence); plane++)
    if (std::ranges::count(trial.seen, model.grammar->symbols[model.planes[plane].symbol].name) > 0)
      evidence[plane].assign(session.grid(plane).count(), -8);
  for (const auto& [brick, rule, parent] : scene.bricks) {
    const sg::Grid& grid = session.grid(brick.plane);
    const sg::Offset at = grid.position(brick.index);
    std::vector<float>& nats = evidence[brick.plane];
    if (!nats.empty()) nats[brick.index] = 16;
    if (nats.empty() || trial.blur == 0) continue;
    for (int dy = -4; dy <= 4; dy++)
      for (int dx = -4; dx <= 4; dx++) {
        const sg::Offset near{at[0] + dx, at[1] + dy, 0};
        const double z = std::hypot(dx, dy) / trial.blur;
        if (grid.contains(near))
          nats[grid.index(near)] = std::max(nats[grid.index(near)], static_cast<float>(16 - (z * z / 2)));
      }
  }
  return evidence;
}

void score(const Trial& trial, const std::vector<sg::Object>& truth, const std::vector<sg::Object>& found,
           Tally& tally) {
  std::vector<int> match(truth.size(), -1);
  for (const sg::Object& object : found) {
    const auto distance = [&](const sg::Object& other) {
      if (other.symbol != object.symbol || match[other.id] >= 0) return 1e9;
      const auto& [x, y, z] = object.position;
      const double tie_break = other.plane == object.plane ? 0 : 1e-3;
      return tie_break + std::hypot(x - other.position[0], y - other.position[1], z - other.position[2]);
    };
    const auto nearest = std::ranges::min_element(truth, {}, distance);
    if (nearest != truth.end() && distance(*nearest) <= trial.tolerance) match[nearest->id] = object.id;
    tally.found_links += object.parent ? 1 : 0;
  }
  for (const sg::Object& object : truth) {
    tally.matches += match[object.id] >= 0 ? 1 : 0;
    if (!object.parent) continue;
    tally.true_links++;
    const int child = match[object.id];
    const int parent = match[*object.parent];
    if (child >= 0 && parent >= 0 &&
        (found[child].parent == parent || (trial.either_way && found[parent].parent == child)))
      tally.matching_links++;
  }
  tally.true_objects += static_cast<double>(truth.size());
  tally.found_objects += static_cast<double>(found.size());
}

void check_form(const std::vector<sg::Object>& objects) {
  CHECK(std::ranges::is_sorted(objects, std::greater{}, &sg::Object::probability));
  CHECK(std::ranges::all_of(objects, [&](const sg::Object& object) {
    std::optional<int> ancestor = object.id;
    for (std::size_t i = 0; ancestor && i < objects.size(); i++) ancestor = objects.at(*ancestor).parent;
    return !ancestor && &objects[object.id] == &object && object.probability <= 1;
  }));
}

void check_parses(const Trial& trial) {
  sg::Session session = session_of(trial.grammar, trial.extent);
  Tally tally;
  for (std::uint64_t seed = 0; tally.true_objects < 400; seed++) {
    const sg::Scene scene = sg::sample_scene(session.model(), trial.extent, seed);
    const auto evidence = clear_evidence(session, trial, scene);
    for (int plane = 0; plane < std::ssize(evidence); plane++) session.set_evidence(plane, evidence[plane]);
    session.infer();
    const std::vector<sg::Object> found = session.parse();
    check_form(found);
    score(trial, sg::objects_of(session.model(), trial.extent, scene), found, tally);
  }
  CHECK(tally.matches / tally.found_objects >= 0.95);
  CHECK(tally.matches / tally.true_objects >= 0.95);
  CHECK(tally.matching_links / tally.found_links >= 0.95);
  CHECK(tally.matching_links / tally.true_links >= 0.95);
}

}  // namespace

TEST_CASE("clear curves are parsed into chains") {
  check_parses({.grammar = "import std.curves;", .extent = {96, 96, 1}, .seen = {"INK"}, .either_way = true});
  check_parses({.grammar = "import std.curves;", .extent = {96, 96, 1}, .seen = {"INK", "CURVE"}});
  check_parses({.grammar = "import std.turning_curves;", .extent = {96, 96, 1}, .seen = {"INK", "CURVE"}});
  check_parses({.grammar = "import std.branching_curves;", .extent = {96, 96, 1}, .seen = {"INK"}, .either_way = true});
}

TEST_CASE("clear tracks in a volume are parsed into chains") {
  check_parses({.grammar = "import std.moving_point;", .extent = {24, 24, 30}, .seen = {"SPOT"}});
}

TEST_CASE("clear faces are parsed into parts") {
  const sg::Extent extent{200, 200, 1};
  const std::string faces = small_faces("4e-5");
  check_parses({.grammar = faces, .extent = extent, .seen = {"FACE", "EYE", "NOSE", "MOUTH"}});
  check_parses({.grammar = faces, .extent = extent, .seen = {"EYE", "NOSE", "MOUTH"}, .tolerance = 3});
  check_parses(
      {.grammar = faces, .extent = extent, .seen = {"FACE", "EYE", "NOSE", "MOUTH"}, .blur = 0.5, .tolerance = 2});
}

TEST_CASE("neighbouring poses merge across scales, at their mean position") {
  const auto model = model_of("symbol A: (x, s: scale(16..32, per_octave = 1)) step s / 16 root 1e-6 box (s, s);");
  std::vector<std::vector<float>> on{std::vector<float>(40), std::vector<float>(20)};
  on[0][10] = 0.2F;
  on[0][11] = 0.1F;
  on[1][6] = 0.3F;
  on[0][30] = on[0][31] = 0.9F;
  on[0][20] = 0.1F;
  const sg::Beliefs beliefs{[&](int plane) { return std::span<const float>(on[plane]); },
                            [](const sg::Brick&) { return std::optional<sg::Brick>(); }};
  const auto objects = sg::parse_objects(*model, {40, 1, 1}, beliefs);
  REQUIRE(objects.size() == 2);
  CHECK(objects[0].probability == 1);
  CHECK(objects[0].position[0] == doctest::Approx(30.5));
  CHECK(objects[1].probability == doctest::Approx(0.6));
  CHECK(objects[1].position[0] == doctest::Approx(6.7 / 0.6));
  CHECK(objects[1].box == std::array{32.0, 32.0});
}
