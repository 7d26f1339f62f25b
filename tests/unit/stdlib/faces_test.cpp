#include <doctest/doctest.h>

#include "compiler/check/load.h"
#include "compiler/check/standard_library.h"
#include "runtime/data_models/observer.h"
#include "runtime/scenes/neighbourhoods.h"

namespace sg {
namespace {

TEST_CASE("std.faces has weights that fit it, and they see no face in a blank image") {
  const auto model = resolve(sgc::load_grammar("std.faces"));
  const Observer observer(model, built_in_data_models(), parsing([](const std::filesystem::path& path) {
                            return std::string(sgc::standard_weights(path.filename().native()));
                          }));
  observer.require_ready();
  const ImageLayout layout{.size = {60, 50, 1}};
  const std::vector<float> blank(layout.samples());
  FeatureCache features({layout, blank});
  for (int plane = 0; plane < std::ssize(model->planes); plane++) {
    std::vector<float> ratios(grid_of(model->planes[plane], layout.extent()).count());
    observer.score(features, plane, ratios);
    if (model->planes[plane].symbol == 0) CHECK(ratios[ratios.size() / 2] < 0);
  }
}

TEST_CASE("a wide range of scales does not keep one object's poses from merging") {
  const auto crowded = [](const std::string& root) {
    const std::string source = "symbol A: (x, y, s: scale(32..4096, per_octave = 4)) step s / 12 root " + root + ";";
    return neighbourhoods_of(*resolve(sgc::parse_grammar(source)))[8].crowded;
  };
  CHECK_FALSE(crowded("8e-5"));
  CHECK(crowded("1e-3"));
}

}  // namespace
}  // namespace sg
