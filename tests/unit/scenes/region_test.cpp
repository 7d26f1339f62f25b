#include "runtime/scenes/region.h"

#include <doctest/doctest.h>

#include "tests/unit/grammar/models.h"

namespace {

const sg::Model& model() {
  static const auto model = model_of(R"(symbol EYE: (x, y, s: scale(48..128, per_octave = 4)) step s / 24;
                                        symbol CURVE: (x, y, t: angle(8)); symbol HAT: (kind: {cap, top}, k: -1..1);)");
  return *model;
}

std::vector<int> planes(const char* text) {
  const sg::Region region = sg::parse_region(model(), text);
  std::vector<int> result = region.planes;
  for (int& plane : result) plane -= model().symbols[region.symbol].first;
  return result;
}

std::vector<sg::Block> blocks(const char* text) {
  return sg::blocks_of(model(), {60, 40, 1}, sg::parse_region(model(), text));
}

}  // namespace

TEST_CASE("attributes snap, wrap and may be left out") {
  CHECK(planes("EYE(15, 29, s = 80)") == std::vector{3});
  CHECK(planes("EYE(s = 10..60)") == std::vector{0, 1});
  CHECK(planes(" EYE ").size() == 7);
  CHECK(planes("CURVE(3, 4, t = -1..1)") == std::vector{0, 1, 7});
  CHECK(planes("CURVE(t=90deg)") == std::vector{2});
  CHECK(planes("HAT(kind = top, k = -1..0)") == std::vector{3, 4});
  CHECK(sg::parse_given(model(), "CURVE(3, 4)").on);
  CHECK_FALSE(sg::parse_given(model(), " ! CURVE(3, 4)").on);
}

TEST_CASE("coordinates snap to each plane's grid") {
  const auto eye = blocks("EYE(15, 28.5..99)");
  CHECK(eye[0].low == sg::Offset{8, 14, 0});
  CHECK(eye[0].high == sg::Offset{8, 19, 0});
  CHECK(eye[4].low == sg::Offset{4, 7, 0});
  CHECK(blocks("CURVE(y = 3)")[0].count() == 60);
  CHECK(blocks("HAT()")[0].count() == 1);
}

TEST_CASE("a mistake is named") {
  for (const auto& [text, cause] :
       std::initializer_list<std::pair<const char*, const char*>>{{"", "expected a symbol"},
                                                                  {"!EYE(1, 2)", "expected a symbol"},
                                                                  {"EAR(1, 2)", "it has EYE, CURVE, HAT"},
                                                                  {"EYE(1, 2", "closing bracket"},
                                                                  {"EYE(1, 2) EYE(3, 4)", "closing bracket"},
                                                                  {"EYE(1, 2, 80)", "takes 2 coordinates"},
                                                                  {"EYE(1,)", "y has no value"},
                                                                  {"EYE(1, x = 2)", "x is given twice"},
                                                                  {"EYE(z = 2)", "no attribute z"},
                                                                  {"EYE(1, nan)", "expected a number"},
                                                                  {"EYE(5..1, 2)", "ends before it starts"},
                                                                  {"EYE(s = 1e300)", "s runs from 48"},
                                                                  {"EYE(60, 2)", "outside the image"},
                                                                  {"EYE(2, -3..-1)", "outside the image"},
                                                                  {"CURVE(t = 45)", "write 45deg"},
                                                                  {"HAT(k = 0.5)", "whole numbers"},
                                                                  {"HAT(kind = fez)", "it has cap, top"}})
    CHECK_THROWS_WITH_AS(blocks(text), doctest::Contains(cause), sg::Error);
}
