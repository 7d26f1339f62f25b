#include <sg/learning.h>

#include <cstring>

#include "compiler/api/load.h"
#include "tests/support/scratch.h"

namespace sg::api {
namespace {

Grammar grammar_of(const char* text) {
  return Grammar(call<sg_grammar*>(sg_grammar_from_text, text, std::strlen(text), "dots.sg"));
}

const std::vector<std::uint8_t> mask{0, 255, 0, 0, 255, 0, 0, 0};
const std::vector<float> signal{0, 8, 4, 0, 12, 4, 0, 4};

TEST_CASE("the C++ API learns from masks, and returns a grammar that runs and its source") {
  const Grammar dots = grammar_of("symbol DOT: (x) root 0.5; observe DOT ~ gaussian(on = 5, off = 4, sigma = 3);");
  const Learned learned = learn(dots, {{8, signal, {{0, mask}}}});
  CHECK(learned.converged());
  CHECK(learned.history().size() == 2);
  CHECK(learned.numbers()[0].name == std::string("root of DOT"));
  CHECK(std::string(learned.sources()[0].text) ==
        std::string("symbol DOT: (x) root 0.25; observe DOT ~ gaussian(on = 10, off = 2, sigma = 2);"));
  Engine engine(learned.grammar(), 8);
  engine.infer();
  CHECK(engine.marginal(0)[3] == doctest::Approx(0.25));
}

TEST_CASE("the C++ API learns from labels without an image") {
  const Grammar dots = grammar_of("symbol DOT: (x, kind: {a, b}) root 0.5 * (kind == b);");
  const double kind = 1;
  const Learned learned = learn(dots, {{.size = 10, .labels = {{.position = {3}, .attributes = &kind}}}});
  CHECK(learned.numbers()[0].after == doctest::Approx(0.1));
}

TEST_CASE("trained weights go with the learned grammar, in memory and on disk") {
  const testing::Scratch scratch;
  const Learned learned =
      learn(grammar_of("symbol DOT: (x) root 0.5; observe DOT ~ histogram(2, (0, 12));"), {{8, signal, {{0, mask}}}});
  CHECK_MENTIONS(learned.weights(), "histogram");
  check(sg_learned_save(learned.handle(), (scratch / "out.sg").c_str()));
  CHECK(scratch.read("out.sg") ==
        R"(symbol DOT: (x) root 0.25; observe DOT ~ histogram(2, (0, 12)) from "out.weights";)");
  for (const Grammar& grammar :
       {learned.grammar(), Grammar(call<sg_grammar*>(sg_grammar_load, (scratch / "out.sg").c_str()))}) {
    Engine engine(grammar, 8);
    engine.infer(signal);
    CHECK(engine.marginal(0)[1] == doctest::Approx(2.0 / 3));  // Odds of 1/3, times (3/4) / (1/8).
  }
}

TEST_CASE("the API names the example that is wrong, and can be cancelled") {
  const Grammar dots = grammar_of("symbol DOT: (x) root 0.5;");
  const auto fails = [&](const std::vector<Example>& examples, const char* message) {
    CHECK_THROWS_WITH_AS(learn(dots, examples), doctest::Contains(message), Error);
  };
  fails({{8, {}, {{0, mask}}}, {7, {}, {{0, mask}}}}, "example 1: the mask of DOT has the shape [8]");
  fails({{8, {}, {{3, mask}}}}, "there is no symbol 3");
  fails({{.size = 8, .labels = {{.position = {9}}}}}, "outside the image");
  fails({}, "no images");
  CHECK_THROWS_WITH(
      learn(dots, {{8, {}, {{0, mask}}}}, {.progress = [](auto, auto history) { return history.empty(); }}),
      "cancelled");
}

}  // namespace
}  // namespace sg::api
