#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "runtime/grammar/links.h"
#include "runtime/grammar/pose.h"
#include "tests/unit/grammar/models.h"

using doctest::Approx;
using sg::Offset;

namespace {

/// The values that the one attribute of B takes as the child of A's plane `index`, rounded, with their probabilities.
std::map<int, double> values(const std::string& parent, const std::string& child, const std::string& value, int index) {
  const auto model = model_of("const turn = 90deg; symbol A: (" + parent + "); symbol B: (" + child + "); A -> <B(" +
                              child.substr(0, 1) + " = " + value + ")>;");
  std::map<int, double> result;
  for (const sg::Slot& slot : model->planes[index].shared)
    sg::for_each_target(slot, [&](const sg::Patch&, const sg::Patch::Target& target) {
      result[static_cast<int>(std::lround(sg::attribute_value(*model, target.plane, 0)))] = target.probability;
    });
  return result;
}

std::vector<int> reached(const std::string& parent, const std::string& child, const std::string& value, int index) {
  std::vector<int> result;
  for (const auto& [each, probability] : values(parent, child, value, index)) result.push_back(each);
  return result;
}

std::vector<Offset> offsets(const std::string& parent, const std::string& child, const std::string& place,
                            int index = 0) {
  const auto model = model_of("symbol A: " + parent + "; symbol B: " + child + "; A -> <B at " + place + ">;");
  std::vector<Offset> result;
  for (const sg::Slot& slot : model->planes[index].shared)
    for (const sg::Stencil::Tap& tap : slot.patches[0].stencil->taps) result.push_back(tap.offset);
  return result;
}

std::string errors(const std::string& text) {
  const auto grammar = sgc::parse_grammar(text);
  try {
    sg::resolve(grammar);
  } catch (const sg::GrammarError& error) {
    return ids_of(error.problems);
  }
  return "";
}

}  // namespace

TEST_CASE("a scale runs up to the first size that reaches its end") {
  CHECK(model_of("symbol A: (s: scale(48..128, per_octave = 4));")->planes.size() == 7);
  CHECK(model_of("symbol A: (s: scale(8..32, per_octave = 1));")->symbols[0].values[0] ==
        std::vector<double>{8, 16, 32});
}

TEST_CASE("a whole number moves a scale by sizes, and anything else is pixels") {
  const std::string s = "s: scale(8..128, per_octave = 1)";
  CHECK(reached(s, s, "s + 1", 2) == std::vector{64});
  CHECK(reached(s, s, "s - 1 - 1", 2) == std::vector{8});
  CHECK(reached(s, s, "s + choice(-1: 0.5, 1: 0.5)", 2) == std::vector{16, 64});
  CHECK(reached(s, s, "normal(s, 0.4)", 2) == std::vector{16, 32, 64});
  CHECK(reached(s, s, "s / 4", 2) == std::vector{8});
  CHECK(reached(s, s, "s / 2 + 1", 2) == std::vector{16});
  CHECK(reached(s, s, "s + s", 2) == std::vector{64});
  CHECK(reached(s, s, "s + 1.5", 2) == std::vector{32});
  CHECK(reached(s, s, "uniform(16..64)", 0) == std::vector{16, 32, 64});
  CHECK(reached(s, s, "s - 3", 2).empty());
  CHECK(reached(s, s, "s - 100.5", 2).empty());
  CHECK(reached(s, s, "clamp(s - 3)", 2) == std::vector{8});
}

TEST_CASE("angles wrap, snap and keep their direction between counts") {
  const std::string t = "t: angle(8)";
  CHECK(reached(t, t, "t + 1", 7) == std::vector{0});
  CHECK(reached(t, t, "t - 40deg", 0) == std::vector{7});
  CHECK(reached(t, t, "t + turn", 1) == std::vector{3});
  CHECK(reached(t, t, "t + normal(0, 20deg)", 0) == std::vector{0, 1, 7});
  CHECK(reached(t, t, "near(t, 45deg)", 0) == std::vector{0, 1, 7});
  CHECK(reached(t, "t: angle(16)", "t + 1", 3) == std::vector{7});
  CHECK(model_of("symbol A: (t: angle(8)) root 0.5 * (t == 90deg);")->planes[2].root == 0.5);
  CHECK(model_of("symbol A: (t: angle(8)) root abs(sin(t * 45deg));")->planes[2].root == Approx(1));
}

TEST_CASE("what leaves an attribute's range is absent, unless it is clamped") {
  const std::string k = "k: 1..4";
  const double side = std::exp(-1 / (2 * 0.16)) / (1 + 2 * std::exp(-1 / (2 * 0.16)));
  CHECK(values(k, k, "k + normal(0, 0.4)", 0)[1] == Approx(1 - 2 * side));
  CHECK(values(k, k, "clamp(k + normal(0, 0.4))", 0)[1] == Approx(1 - side));
  CHECK(values(k, k, "any", 0)[4] == 0.25);
  CHECK(values(k, k, "choice(1: 0, 2: 1)", 0).size() == 2);
  CHECK(model_of("symbol A, B: (k: 1..4); A -> <B(k = k + uniform(-1..0)) keep 0.5>;")->planes[0].shared[0].absent ==
        0.75);
}

TEST_CASE("directions") {
  CHECK(values("d: direction(26)", "d: direction(26)", "near(d, 46deg)", 13).size() == 5);
  CHECK(reached("d: direction(6)", "d: direction(26)", "d", 0) == std::vector{13});
  std::set<Offset> neighbours;
  for (int d = 0; d < 26; d++)
    neighbours.insert(offsets("(x, y, z, d: direction(26))", "(x, y, z)", "(1, 0, 0)", d)[0]);
  CHECK(neighbours.size() == 26);
}

TEST_CASE("a place is in the parent's frame and on the child's grid") {
  CHECK(offsets("(x, y, t: angle(8))", "(x, y)", "(1, 1)", 1) == std::vector<Offset>{{0, 1, 0}});
  CHECK(offsets("(x, y, t: angle(12))", "(x, y)", "(1, 0)", 8) == std::vector<Offset>{{-1, -1, 0}});
  CHECK(offsets("(x, y, m: mirror)", "(x, y)", "(2, 1)", 1) == std::vector<Offset>{{-2, 1, 0}});
  CHECK(offsets("(x, y, s: scale(10..20, per_octave = 1))", "(x, y) step 4", "(0.5, -1)", 1) ==
        std::vector<Offset>{{3, -5, 0}});
  CHECK(offsets("(x)", "(x)", "choice((0.9): 0.5, (1.1): 0.5)") == std::vector<Offset>{{1, 0, 0}});
  CHECK(offsets("(x)", "(x)", "normal((0.5), 0.5)").size() == 4);
  CHECK(offsets("(x)", "(x)", "uniform(1.6..1.8)") == std::vector<Offset>{{2, 0, 0}});
  CHECK(offsets("(x, y)", "(x, y)", "each(radius = 1.5)").size() == 9);
  CHECK(offsets("(x, y, t: angle(4))", "(x, y)", "each(0..1, 0..0)", 1) == std::vector<Offset>{{0, 0, 0}, {0, 1, 0}});
}

TEST_CASE("a brick is never its own child") {
  const auto model = model_of("symbol A: (x, k: 0..1); A -> <A(k = any) at uniform(0..1)>;");
  const sg::Slot& slot = model->planes[0].shared[0];
  CHECK(slot.absent == 0.25);
  REQUIRE(slot.patches.size() == 2);
  CHECK(slot.patches[0].stencil->taps.size() == 2);
  CHECK(slot.patches[1].targets == std::vector<sg::Patch::Target>{{0, 0.5}});
  CHECK(slot.patches[1].stencil->taps == std::vector<sg::Stencil::Tap>{{{1, 0, 0}, 0.5}});
}

TEST_CASE("children that name one brick merge, and those of every rule are hoisted") {
  const auto merged = model_of("symbol A, B: (x); A -> <B keep 0.5, B at (0.2) keep 0.6>;");
  REQUIRE(merged->planes[0].shared.size() == 1);
  CHECK(merged->planes[0].shared[0].keep == Approx(0.8));
  CHECK(merged->planes[0].shared[0].absent == Approx(0.2));

  const auto hoisted = model_of(R"(const k = 1; symbol A, B, C: (x);
    A -> <C keep k, B at uniform(0..3), B at uniform(0..3), B at (9)> : 0.4;
    A -> <B at uniform(0..3), C>;
    A -> <C, B at uniform(0..3), B at (9)>;)");
  const sg::Plane& plane = hoisted->planes[0];
  REQUIRE(plane.shared.size() == 2);
  CHECK(plane.shared[0].origins == std::vector<sg::ChildOrigin>{{0, 0}, {1, 1}, {2, 0}});
  CHECK_FALSE(plane.shared[0].certain);
  CHECK(plane.shared[1].elastic);
  CHECK(plane.expansions[0].slots.size() == 2);
  CHECK(plane.expansions[1].slots.empty());
  CHECK(plane.expansions[2].slots[0].certain);
  CHECK(plane.expansions[2].probability == Approx(0.3));
}

TEST_CASE("every standard grammar's slots sum to 1, and equal stencils are one object") {
  for (const std::string& name : sgc::standard_grammars()) {
    CAPTURE(name);
    const auto model = sg::resolve(sgc::load_grammar(name));
    std::set<const sg::Stencil*> stencils;
    for (const sg::Plane& plane : model->planes)
      sg::for_each_slot(plane, [&](const sg::Slot& slot, double) {
        double total = slot.absent;
        sg::for_each_target(slot, [&](const sg::Patch& patch, const sg::Patch::Target& target) {
          stencils.insert(patch.stencil.get());
          if (patch.stencil->anywhere) total += slot.keep * target.probability;
          for (const auto& tap : patch.stencil->taps) total += slot.keep * target.probability * tap.probability;
        });
        CHECK(total == Approx(1).epsilon(1e-12));
      });
    for (const sg::Stencil* a : stencils)
      CHECK(std::ranges::count_if(stencils, [&](const sg::Stencil* b) { return *a == *b; }) == 1);
  }
}

TEST_CASE("settings override constants, and those that follow from them") {
  const std::string text = "const a = 0.1; const b = 2 * a; symbol A: () root b;";
  CHECK(model_of(text, {{"a", 0.25}})->planes[0].root == 0.5);
  CHECK_THROWS_WITH_AS(model_of(text, {{"c", 1}}), doctest::Contains("it has a, b"), sg::Error);
  CHECK_THROWS_AS(model_of(text, {{"a", NAN}}), sg::Error);
}

TEST_CASE("each problem is reported once, in source order, and causes no others") {
  CHECK(errors(R"(pose P = (x, k: 0..50) step k - 1; symbol A, B: P root k;
                  A -> <B at normal((0), -k)> : 0.5; B when k > 0 -> <>;)") ==
        "not-positive probability-range rule-total negative-spread no-rule-applies");
  CHECK(errors("const a = 1 / 0; const b = 1 / (a - 1); symbol A: ();") == "not-finite");
  CHECK(errors("symbol A: (k: 3..1); symbol B: (); B -> <A(k = 2)>;") == "empty-range");
  CHECK(errors("symbol A: (k: 0..1); A -> <A(k = 1 / uniform(0..1))>;") == "not-finite");
  CHECK(errors("symbol A: (); A -> <> : 0.5; A -> <> : 0.5009;").empty());
}

TEST_CASE("limits") {
  CHECK(errors("symbol A: (t: angle(1e9));") == "too-many-values");
  CHECK(errors("symbol A: (a: 1..1000, b: 1..1000, c: 1..1000, d: 1..1000);") == "grammar-too-large");
  CHECK(errors("symbol A: (k: 0..1); A -> <A(k = normal(0, 1e300))>;") == "grammar-too-large");
  CHECK(errors("symbol A: (x, y); A -> <A at each(radius = 900)>;") == "grammar-too-large");
  CHECK(errors("symbol A: (x, y); A -> <A at normal((0, 0), 1e308)>;") == "region-too-large");
  CHECK(errors("symbol A: (x); A -> <A at (1e12)>;") == "offset-too-large");
}
