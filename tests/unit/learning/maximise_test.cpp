#include "runtime/learning/maximise.h"

#include "runtime/learning/source_text.h"
#include "tests/unit/learning/lessons.h"

namespace sg::testing {
namespace {

Counts::Slot exact_counts(const Slot& slot, double trials) {
  Counts::Slot counts;
  for (const Patch& patch : slot.patches) {
    double targets = 0;
    double taps = patch.stencil->anywhere ? 1 : 0;
    for (const Patch::Target& target : patch.targets) targets += target.probability;
    for (const Stencil::Tap& tap : patch.stencil->taps) taps += tap.probability;
    Counts::Patch& counted = counts.patches.emplace_back();
    for (const Patch::Target& target : patch.targets)
      counted.targets.push_back(trials * slot.keep * target.probability * taps);
    for (const Stencil::Tap& tap : patch.stencil->taps)
      counted.taps.push_back(trials * slot.keep * tap.probability * targets);
  }
  return counts;
}

/// What very many scenes of a model would give.
Counts exact_counts(const Model& model) {
  constexpr double many = 1e6;
  Counts counts;
  for (const Plane& plane : model.planes) {
    Counts::Plane& counted = counts.planes.emplace_back(Counts::Plane{1e4 * many, many, 1e4 * many * plane.root});
    for (const Slot& slot : plane.shared) counted.shared.push_back(exact_counts(slot, many));
    for (const Expansion& rule : plane.expansions) {
      Counts::Expansion& picks = counted.expansions.emplace_back(Counts::Expansion{many * rule.probability});
      for (const Slot& slot : rule.slots) picks.slots.push_back(exact_counts(slot, picks.picked));
    }
  }
  return counts;
}

/// The source after M-steps from the starting numbers, on the counts of the true ones.
std::string fitted(const std::string& text, const Settings& settings = {}) {
  const auto truth = model_of(version(text, true), settings);
  em::Unknowns unknowns(*model_of(version(text, false), settings), built_in_data_models());
  for (int step = 0; step < 40 && em::maximise(unknowns, *truth, exact_counts(*truth)) > 1e-6; step++) {
  }
  return em::written_source(unknowns)[0].text;
}

void check_recovered(const std::string& text) {
  CHECK(fitted(text) == version(text, true));
  const auto truth = model_of(version(text, true));
  em::Unknowns unknowns(*truth, built_in_data_models());
  CHECK(em::maximise(unknowns, *truth, exact_counts(*truth)) < 1e-5);
}

TEST_CASE("the M-step finds probabilities, wherever they are written") {
  check_recovered(R"(// Comments and layout stay.
    symbol A: (x, y, t: angle(4)) root {0.0002|1e-3};
    symbol B, C: (x, y)           root {2e-5|0.01};  /* one number for two */
    keep {0.9999|0.5};
    A -> <B, A(t = t + choice(-1: {0.2|1/3}, 0: {0.7|1/3}, 1: {0.1|1/3})) at (1, 0) keep {0.8|0.5}> : {0.75|0.5};
    A -> <C at choice((1, 0): {0.6|0.5}, (0, 1): {0.4|0.5})>                                        : {0.25|0.5};)");
}

TEST_CASE("the M-step meets every total when conditions overlap, and holds consts, 0 and 1") {
  check_recovered(R"(
    const stop = 0.1;
    symbol A: (x, k: 0..2) root {0.003|1e-4} * (k == 0);
    symbol B: (x) root 0;
    A -> <> : stop;
    A -> <B at (1)> : {0.2|0.5};
    A -> <B at (9)> : 0;
    A when k == 0 -> <B at (2) keep 1> : {0.7|0.4};
    A when k > 0 -> <B at (3)> : {0.25|0.2};
    A when k > 0 -> <B at (4)> : {0.45|0.2};)");
}

TEST_CASE("the M-step fits a param once for all its uses") {
  check_recovered(R"(
    param side = {0.3|0.5};
    param ahead = {0.7|0.5};
    param p = {0.35|0.6};
    param decay = {0.8|0.3};
    const q = 1 - p;
    symbol A: (x, k: 1..3);
    symbol B: (x, k: 1..3);
    symbol C: (x);
    A -> <B at choice((-1): side / 2, (0): ahead, (1): side / 2)> : p;
    A -> <C keep decay ^ k> : q;
    B -> <C> : p * p;
    B -> <C at (1)> : {0.5|0.14};
    B -> <> : {0.3775|0.5};)");
}

TEST_CASE("a child that is out of range, its own parent, merged or hoisted gets its share of the counts") {
  check_recovered(R"(
    symbol A: (x, k: 0..2);
    symbol B: (x);
    A -> <B keep {0.7|0.4}, A(k = k + choice(0: {0.3|0.5}, 1: {0.7|0.5})) at choice((0): {0.2|0.5}, (1): {0.8|0.5}) keep {0.9|0.6}> : {0.4|0.5};
    A -> <B keep {0.7|0.4}, B at (2) keep {0.25|0.6}, B at each(2..3) keep {0.5|0.3}> : {0.6|0.5};)");
}

TEST_CASE("a normal moves past its cut at 3 sigma, and does not shrink by it") {
  check_recovered(R"(
    pose Sized = (x, y, t: angle(8), s: scale(8..16, per_octave = 1));
    param eye = {0.45|0.35};
    symbol FACE, EYE: Sized;
    symbol NOSE: (x, y, w: 1..9, t: angle(16));
    FACE -> <EYE at normal((-eye, {-0.3|-0.2}), {0.06|0.03}),
             EYE at normal((eye, 0), ({0.11|0.05}, {0.21|0.05})),
             NOSE(w = normal({6.5|4}, {1.3|0.7}), t = t + normal(0, {20|50}deg))>;)");
}

TEST_CASE("omitted probabilities are filled in where one number can stand for them") {
  CHECK(fitted("symbol A: (x); A -> <>{ : 0.2|}; A -> <A at (1)>{ : 0.8|} ;  // done") ==
        "symbol A: (x); A -> <> : 0.2; A -> <A at (1)> : 0.8 ;  // done");
  check_recovered("symbol A: (x, k: 1..2); A -> <> : {0.3|0.1} * k; A -> <A at (1)>;");
  check_recovered("symbol A: (x, k: 1..2); A when k == 1 -> <> : {0.3|0.1}; A -> <A at (1)>;");
  CHECK(fitted("symbol A: (x); A -> <> : {0.2|0.5}; A -> <A at (1)> : {0.8|0.5}; A -> <A at (2)>;") ==
        "symbol A: (x); A -> <> : 0.2; A -> <A at (1)> : 0.8; A -> <A at (2)> : 0;");
}

TEST_CASE("a setting is written into the source, and a param that shapes the grammar is held") {
  const std::string text = "const n = 2; param d = 1; symbol A: (x); A -> <A at (d) keep d / n>;";
  CHECK(fitted(text, {{"n", 4}}) == "const n = 4; param d = 1; symbol A: (x); A -> <A at (d) keep d / n>;");
  CHECK(em::Unknowns(*model_of(text), {}).held_params() == std::vector{1});
}

TEST_CASE("an outcome that never happened stays possible, and a draw that never happened stays as it is") {
  const std::string text = "symbol A, B: (x); A -> <> : 0.5; A -> <B at choice((1): 0.3, (2): 0.7)> : 0.5;";
  const auto model = model_of(text);
  Counts counts = exact_counts(*model);
  counts.planes[0].expansions = {{100}, {0, {exact_counts(model->planes[0].expansions[1].slots[0], 0)}}};
  em::Unknowns unknowns(*model, {});
  em::maximise(unknowns, *model, counts);
  CHECK(em::written_source(unknowns)[0].text ==
        "symbol A, B: (x); A -> <> : 0.9999; A -> <B at choice((1): 0.3, (2): 0.7)> : 9.999e-5;");
}

}  // namespace
}  // namespace sg::testing
