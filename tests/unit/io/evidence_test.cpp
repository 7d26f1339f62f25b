#include "runtime/io/evidence.h"

#include <cmath>

#include "compiler/check/load.h"
#include "tests/support/scratch.h"

namespace sg {
namespace {

using testing::Scratch;
using Floats = std::vector<float>;

std::shared_ptr<const Model> model_of(const std::string& source) { return resolve(sgc::parse_grammar(source)); }

const char* const scaled = "symbol A: (x, y, side: mirror, s: scale(2..4, per_octave = 1)) step s;";
const ImageLayout eight_by_four{.size = {8, 4, 1}};

TEST_CASE("a symbol whose step varies has an array for each scale") {
  const auto arrays = symbol_arrays(*model_of(scaled), 0, eight_by_four.extent());
  REQUIRE(arrays.size() == 2);
  CHECK(arrays[0].name == "s0");
  CHECK(arrays[0].shape == Shape{2, 2, 4});
  CHECK(arrays[1].shape == Shape{2, 1, 2});
  CHECK(arrays[1].planes == std::vector{1, 3});
  const auto fixed = symbol_arrays(*model_of("symbol A: (x, s: scale(2..4, per_octave = 1));"), 0, {5, 1, 1});
  REQUIRE(fixed.size() == 1);
  CHECK(fixed[0].shape == Shape{2, 5});
}

TEST_CASE("what is written for a symbol is read back as its evidence") {
  const Scratch scratch;
  const auto model = model_of(scaled);
  const std::vector<Floats> planes{Floats(8, 1), Floats(2, 2), Floats(8, 3), Floats(2, 4)};
  write_symbol(scratch / "A", *model, 0, eight_by_four.extent(), [&](int plane) { return std::span(planes[plane]); });
  Evidence evidence(*model, eight_by_four);
  evidence.add_file(0, scratch / "A.npz");
  for (int plane = 0; plane < 4; plane++) CHECK(std::ranges::equal(evidence.planes()[plane], planes[plane]));
}

TEST_CASE("an archive's arrays go by name, or else in order") {
  const Scratch scratch;
  const auto model = model_of(scaled);
  const Floats values(32, 1);
  const auto read = [&](const std::vector<std::pair<std::string, Shape>>& entries) {
    std::vector<ArrayPieces> arrays;
    for (const auto& [name, shape] : entries)
      arrays.push_back({name, shape, {std::span(values).first(value_count(shape))}});
    write_npz(scratch / "e.npz", arrays);
    return read_evidence(scratch / "e.npz", *model, 0, eight_by_four);
  };
  CHECK(read({{"s1", {2, 1, 2}}}).arrays.at(0).planes == std::vector{1, 3});
  CHECK(read({{"arr_0", {2, 2, 4}}, {"arr_1", {2, 1, 2}}}).arrays.size() == 2);
  CHECK(read({{"map", {2, 4}}}).positions.value().step == 2);
  CHECK(read({{"map", {4, 8}}}).positions.value().step == 1);
  CHECK_REFUSED(read({{"s0", {2, 4}}}), "must be s0 [2, 2, 4], s1 [2, 1, 2] or [2, 4] or [4, 8]");
  CHECK_REFUSED(read({{"s0", {2, 2, 4}}, {"s7", {2, 1, 2}}}), "its shape is s0 [2, 2, 4], s7 [2, 1, 2]");
}

TEST_CASE("files and data models add up, and NaN adds nothing") {
  const Scratch scratch;
  const auto model = model_of("symbol A: (x); observe A ~ logit(channel = 0);");
  const Observer observer(model, built_in_data_models(), WeightsSource{});
  const ImageLayout layout{.size = {4, 1, 1}};
  const Floats stored{1, NAN, 5, INFINITY};
  write_npy(scratch / "e.npy", {.shape = {4}, .pieces = {stored}});
  Evidence evidence(*model, layout);
  evidence.add_file(0, scratch / "e.npy");
  evidence.add_image(observer, {layout, Floats{2, 7, NAN, -9}}, thread_pool(1));
  CHECK(std::ranges::equal(evidence.planes()[0], Floats{3, 7, 5, INFINITY}));
  CHECK_THROWS_AS(evidence.add_image(observer, {layout, Floats(4, -INFINITY)}, thread_pool(1)), ImpossibleEvidence);
}

}  // namespace
}  // namespace sg
