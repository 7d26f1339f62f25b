#include "runtime/scoring/scores.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "runtime/grammar/grid.h"
#include "runtime/io/plot.h"
#include "runtime/scoring/mask_tally.h"
#include "runtime/scoring/object_tally.h"

namespace sg {
namespace {

using doctest::Approx;
using Floats = std::vector<float>;

struct Counted {
  std::vector<double> counts = std::vector<double>(Tally::size);
  Tally tally{counts};
};

Object found(double x, double y, double probability, std::optional<std::array<double, 2>> box = {}) {
  return {.position = {x, y}, .probability = probability, .box = box};
}

TEST_CASE_FIXTURE(Counted, "the areas of a ranking that can be checked by hand") {
  tally_mask({.size = {5, 1, 1}}, Floats{0.9F, 0.8F, 0.7F, 0.1F, 1}, Floats{1, 0, 1, 0, NAN}, 0, tally);
  const Scores scores = mask_scores(tally, 0, 0.5);
  CHECK(scores["average_precision"] == Approx((1 + (2.0 / 3)) / 2));
  CHECK(scores["roc_area"] == Approx(0.75));
  CHECK(scores["f1"] == Approx(0.8));
  CHECK(scores["best_threshold"] == Approx(0.7).epsilon(0.003));
  CHECK(scores["brier_score"] == Approx((0.01 + 0.64 + 0.09 + 0.01) / 4).epsilon(0.003));
}

TEST_CASE_FIXTURE(Counted, "equal probabilities score the base rate, and an empty mask scores nothing") {
  tally_mask({.size = {4, 1, 1}}, Floats(4, 0), Floats(4, 0), 0, tally);
  CHECK(std::isnan(mask_scores(tally, 0, 0.5)["average_precision"]));
  tally_mask({.size = {4, 1, 1}}, Floats(4, 0), Floats{1, 0, 1, 0}, 0, tally);
  CHECK(mask_scores(tally, 0, 0.5)["average_precision"] == Approx(0.25));
  CHECK(mask_scores(tally, 0, 0.5)["roc_area"] == Approx(0.5));
}

TEST_CASE("tolerant precision and recall equal a search of all pairs, whatever the spacing") {
  for (int seed = 0; seed < 20; seed++) {
    std::mt19937 random(seed);
    const ImageLayout layout{.size = {9, 7, 1 + (seed % 3)}, .spacing = {1, seed % 2 == 0 ? 1 : 0.5, 2}};
    const Grid grid{.size = layout.size};
    const double within = seed % 4;
    Floats probabilities(layout.samples());
    Floats mask(layout.samples());
    for (float& value : probabilities) value = random() % 9 == 0 ? 0.9F : 0.1F;
    for (float& value : mask) value = random() % 9 == 0 ? 1 : 0;
    const auto share_near = [&](const Floats& from, const Floats& to) {
      double all = 0;
      double near = 0;
      for (int i = 0; i < grid.count(); i++) {
        bool any = false;
        for (int j = 0; j < grid.count(); j++) {
          const auto apart = [&](int axis) {
            return (grid.position(i)[axis] - grid.position(j)[axis]) * layout.spacing[axis];
          };
          any |= to[j] > 0.5 && std::hypot(apart(0), apart(1), apart(2)) <= within + 1e-9;
        }
        all += from[i] > 0.5 ? 1 : 0;
        near += from[i] > 0.5 && any ? 1 : 0;
      }
      return near / all;
    };
    Counted counted;
    tally_mask(layout, probabilities, mask, within, counted.tally);
    const Scores scores = mask_scores(counted.tally, within, 0.5);
    CHECK(scores["precision"] == Approx(share_near(probabilities, mask)));
    CHECK(scores["recall"] == Approx(share_near(mask, probabilities)));
  }
}

TEST_CASE_FIXTURE(Counted, "a label is found once, and boxes match by their overlap") {
  const std::array<double, 2> box{10, 10};
  const std::vector<Label> labels{
      {.position = {10, 10}, .box = box}, {.position = {50, 10}, .box = box}, {.position = {90, 10}, .box = box}};
  // The overlaps are 7/13, 1 with a label that is taken, 6/14, and 1.
  const std::vector objects{found(13, 10, 0.9, box), found(10, 10, 0.8, box), found(54, 10, 0.7, box),
                            found(90, 10, 0.2, box)};
  tally_objects(objects, labels, {}, tally);
  const Scores scores = object_scores(tally, 0.5);
  CHECK(scores["average_precision"] == Approx((1 + 0.5) / 3));
  CHECK(scores["precision"] == Approx(1.0 / 3));
}

TEST_CASE_FIXTURE(Counted, "a stray object does not take the label that another lies on") {
  const std::vector<Label> labels{{.position = {10, 10}}, {.position = {30, 10}}, {.position = {500, 10}}};
  tally_objects(std::vector{found(15, 10, 0.9), found(10, 11, 1e-6)}, labels, {}, tally);
  const Scores scores = object_scores(tally, 0.5);
  CHECK(scores["mean_error"] == Approx((15 + 1) / 2.0));
  CHECK(scores["localised"] == Approx(2.0 / 3));
  CHECK(scores["average_precision"] == 0);
}

TEST_CASE_FIXTURE(Counted, "objects with scores are ranked by them, and still decided by their probabilities") {
  std::vector objects{found(10, 10, 0.2), found(90, 10, 0.9), found(30, 10, 0.8)};
  for (double score = 900; Object & object : objects) object.score = score /= 1.1;
  tally_objects(objects, std::vector<Label>{{.position = {10, 10}}, {.position = {30, 10}}}, {}, tally);
  const Scores scores = object_scores(tally, 0.5);
  CHECK(scores["average_precision"] == Approx((1 + (2.0 / 3)) / 2));
  CHECK(scores["recall"] == Approx(0.5));
  CHECK(scores["precision"] == Approx(0.5));
}

TEST_CASE("a plot keeps text as text, and survives gaps, flat lines and no data") {
  const std::string svg = plot_svg({.title = "<b>&", .lines = {{"</text>", {{1, 5}, {2, NAN}, {3, 5}}}}});
  CHECK(svg.find("&#60;b&#62;&#38;") != std::string::npos);
  CHECK(svg.find(">&#60;/text&#62;<") != std::string::npos);
  CHECK(svg.find("M84.0 218.0M612.0 218.0") != std::string::npos);
  CHECK(plot_svg({}).find("nan") == std::string::npos);
}

}  // namespace
}  // namespace sg
