#include <doctest/doctest.h>

#include "tests/unit/grammar/models.h"

namespace {

std::string advice(const std::string& text) { return ids_of(sg::advise(*model_of(text))); }

}  // namespace

TEST_CASE("the curve and face grammars need no advice") {
  CHECK(advice("import std.curves;") == "");
  CHECK(advice("import std.face_parts;") == "");
}

TEST_CASE("advice on rules that do less than they seem to") {
  CHECK(advice("symbol FACE, EYE, NOSE: (x, y) root 0.1; FACE -> <EYE, EYE, NOSE>;") == "merged-children");
  CHECK(advice("symbol A, B: (x) root 0.1; A -> <B>; A -> <B, A at (1)>;") == "");
  CHECK(advice("symbol A: (x) root 0.1; A -> <A>;") == "child-always-absent");
  CHECK(advice("symbol A: (k: 0..3) root 0.1; A -> <A(k = k + 1)>;") == "");
  CHECK(advice("symbol A: (k: 0..3) root 0.1; A when k > 3 -> <>; A -> <>;") == "rule-never-applies");
  CHECK(advice("symbol A: (x) root 0.1; symbol B, C: (x); A -> <B, C keep 0>;") == "never-on");
}

TEST_CASE("advice on loops") {
  const std::string pair = "symbol A, B: (x) root 0.1; A -> <B at normal((0), 2), B at normal((";
  CHECK(advice(pair + "6), 2)>;") == "overlapping-spreads");
  CHECK(advice(pair + "12), 2)>;") == "");
  const std::string curve = "symbol C: (x, y, t: angle(8)) root 0.1; C -> ";
  CHECK(advice(curve + "<C(t = t + 1) keep 0.5>;") == "turns-in-place");
  CHECK(advice(curve + "<C(t = t + 1) at (1, 0) keep 0.5>;") == "closed-ring");
  CHECK(advice(curve + "<C at (1, 1) keep 0.3, C at (1, -1) keep 0.3>;") == "branches-meet");
  CHECK(advice(curve + "<C at choice((1, 1): 0.5, (1, -1): 0.5)>;") == "");
}
