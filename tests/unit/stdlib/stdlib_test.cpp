#include <doctest/doctest.h>

#include <map>
#include <set>

#include "compiler/check/load.h"
#include "runtime/data_models/observer.h"
#include "runtime/scenes/objects.h"

namespace sg {
namespace {

struct Entry {
  std::string name;
  std::set<std::string> notes;  ///< The limits of belief propagation that it is known to touch.
};

const std::vector<Entry> untrained{{"std.curves"},
                                   {"std.turning_curves", {"closed-ring", "turns-in-place"}},
                                   {"std.branching_curves", {"branches-meet", "closed-ring"}},
                                   {"std.contours"},
                                   {"std.filaments"},
                                   {"std.moving_point"},
                                   {"std.face_parts"},
                                   {"std.face_sides"},
                                   {"std.person"},
                                   {"std.body"}};

TEST_CASE("standard grammars draw only the advice that is expected, and their data models are ready") {
  for (const Entry& entry : untrained) {
    INFO(entry.name);
    const auto model = resolve(sgc::load_grammar(entry.name));
    std::set<std::string> notes;
    for (const Problem& problem : advise(*model)) notes.insert(problem.id);
    CHECK(notes == entry.notes);
    const Observer observer(model, built_in_data_models(), WeightsSource{});
    CHECK(observer.warnings().empty());
  }
}

TEST_CASE("sampled scenes are sparse and use every rule") {
  constexpr int scenes = 100;
  for (const Entry& entry : untrained) {
    INFO(entry.name);
    const auto model = resolve(sgc::load_grammar(entry.name));
    const Extent extent = model->planes[0].axes == 3 ? Extent{64, 64, 64} : Extent{480, 320, 1};
    std::set<std::pair<int, int>> used;
    double bricks = 0;
    std::size_t rules = 0;
    for (const Symbol& symbol : model->grammar->symbols) rules += symbol.rules.size();
    // A learned grammar has rare rules, which take more scenes.
    for (int seed = 0; seed < scenes || (used.size() < rules && seed < 30 * scenes); seed++) {
      for (const Scene::Entry& on : sample_scene(*model, extent, seed).bricks) {
        if (on.rule >= 0) used.emplace(model->planes[on.brick.plane].symbol, on.rule);
        if (seed < scenes) bricks += 1.0 / scenes;
      }
    }
    CHECK(used.size() == rules);
    CHECK(bricks > 3);
    CHECK(bricks < 0.05 * extent[0] * extent[1] * extent[2]);
  }
}

TEST_CASE("a body's right limbs mirror its left ones") {
  const auto model = resolve(sgc::load_grammar("std.body"));
  constexpr Extent extent{2000, 2000, 1};
  std::map<int, double> outwards;  // By side, the elbows' total offset in x from their shoulders.
  const std::vector<Object> objects = objects_of(*model, extent, sample_scene(*model, extent, 1));
  for (const Object& object : objects) {
    if (object.parent && model->grammar->symbols[object.symbol].name == "ELBOW")
      outwards[static_cast<int>(object.attributes[1])] += object.position[0] - objects[*object.parent].position[0];
  }
  CHECK(outwards[0] > 50);
  CHECK(outwards[1] < -50);
}

}  // namespace
}  // namespace sg
