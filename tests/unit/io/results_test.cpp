#include "runtime/io/results.h"

#include <algorithm>

#include "compiler/check/load.h"
#include "runtime/io/image_file.h"
#include "runtime/io/labels.h"
#include "runtime/io/pictures/overlay.h"
#include "runtime/io/pictures/views.h"
#include "tests/support/scratch.h"

namespace sg {
namespace {

using testing::Scratch;
using Floats = std::vector<float>;
using Bytes = std::vector<std::uint8_t>;

struct HatScene {
  std::shared_ptr<const Model> model = resolve(sgc::parse_grammar(R"(
      symbol HEAD: (x, y, t: angle(4)) root 0.01 box (200, 100);
      symbol HAT: (x, y, kind: {cap, top}) step 2;
      HEAD -> <HAT(kind = top) at (0, -4)>;)"));
  std::vector<Object> objects{
      {.id = 0, .symbol = 0, .plane = 1, .position = {400.25, 300}, .attributes = {1}, .box = {{200, 100}}},
      {.id = 1, .symbol = 1, .plane = 5, .position = {400, 100}, .attributes = {1}, .probability = 0.5, .parent = 0},
      {.id = 2, .symbol = 1, .plane = 4, .position = {8, 6}, .attributes = {0}, .probability = 0.25}};
  Scratch scratch;
};

TEST_CASE_FIXTURE(HatScene, "objects.json has a line for each object") {
  write_objects(scratch / "objects.json", *model, std::span(objects).first(2));
  CHECK(scratch.read("objects.json") ==
        "[\n"
        R"(  {"id": 0, "symbol": "HEAD", "x": 400.25, "y": 300, "width": 200, "height": 100, "attributes": {"t":1},)"
        R"( "probability": 1, "parent": null},)"
        "\n"
        R"(  {"id": 1, "symbol": "HAT", "x": 400, "y": 100, "attributes": {"kind":"top"}, "probability": 0.5,)"
        R"( "parent": 0})"
        "\n]\n");
}

TEST_CASE_FIXTURE(HatScene, "labels number an object and its parts alike") {
  LabelsWriter labels(scratch / "labels.csv", *model);
  labels.add("=a.png", objects);
  labels.close();
  CHECK(scratch.read("labels.csv") ==
        "image,object,symbol,x,y,width,height,t,kind\n"
        "./=a.png,1,HEAD,400.25,300,200,100,1,\n"
        "./=a.png,1,HAT,400,100,,,,top\n"
        "./=a.png,2,HAT,8,6,,,,cap\n");
}

TEST_CASE_FIXTURE(HatScene, "a mask has the image's size, whatever the step") {
  write_mask(scratch / "mask", *model, 1, {.size = {4, 3, 1}}, std::vector<Brick>{{0, 0}, {5, 3}});
  CHECK(read_image(scratch / "mask.png").values == Floats{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0});
}

TEST_CASE_FIXTURE(HatScene, "the overlay draws markers, links and boxes where they belong") {
  const Picture picture = overlay_picture(*model, {{.size = {800, 600, 1}}, {}}, objects);
  CHECK(picture.width == 800);
  CHECK(picture.at(400, 300) == Canvas::colour(0));
  CHECK(picture.at(300, 280) == Canvas::colour(0));
  CHECK(picture.at(400, 200) == Canvas::colour(1));
  CHECK(picture.at(350, 280) == 0);
}

TEST_CASE("a probability map lies on the image's pixels, and a faint one is marked") {
  const Grid grid{.size = {2, 1, 1}, .axes = 2, .step = 3};
  const ImageLayout layout{.size = {5, 1, 1}};
  const Picture clear = probability_picture(grid, Floats{0.2F, 1}, layout);
  CHECK(clear.pixels == Bytes{51, 51, 255, 255, 255});
  CHECK(clear.palette.empty());
  const Picture faint = probability_picture(grid, Floats{0.002F, 0.01F}, layout);
  CHECK(faint.pixels == clear.pixels);
  CHECK(!faint.palette.empty());
}

TEST_CASE("a volume is seen along each axis") {
  const Grid grid{.size = {4, 3, 2}, .axes = 3};
  Floats values(grid.count());
  values[grid.index({3, 2, 1})] = 1;
  const Picture picture = probability_picture(grid, values, {.size = grid.size});
  CHECK(std::ranges::count(picture.pixels, 255) == 3);
  CHECK(Bytes{picture.at(3, 2), picture.at(6, 2), picture.at(3, 5)} == Bytes(3, 255));
}

TEST_CASE("a plot of a long signal keeps a single peak") {
  Floats values(100'000);
  values[50'001] = 1;
  const Picture picture = probability_picture({.size = {100'000, 1, 1}, .axes = 1}, values, {});
  CHECK(picture.at(plot_width / 2, plot_height / 4) == Canvas::grey(1));
  CHECK(picture.at(plot_width / 2 + 1, plot_height / 4) == 0);
}

}  // namespace
}  // namespace sg
