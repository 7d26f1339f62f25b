#include <algorithm>

#include "runtime/io/image_file.h"
#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

TEST_CASE_FIXTURE(Workplace, "sample lays out images, masks and labels, and a seed repeats them") {
  done("sample std.curves --size 90x70 --seed 5 --count 2 -o two");
  CHECK(list("two") == "0000 0001 images labels.csv masks");
  CHECK(list("two/0001") == "image.png objects.json scene.png");
  CHECK(list("two/images") == "0000.npy 0001.npy");
  CHECK(list("two/masks/INK") == "0000.png 0001.png");
  CHECK(read("two/labels.csv").starts_with("image,object,symbol,x,y,width,height,t\n0000.npy,1,CURVE,"));

  done("sample std.curves --size 90x70 --seed 5 -o one");
  CHECK(list("one") == "image.png images labels.csv masks objects.json scene.png");
  CHECK(load("one/images/0000.npy") == load("two/images/0000.npy"));
  done("sample std.curves --size 90x70 --seed 6 -o other");
  CHECK(load("other/images/0000.npy") != load("two/images/0000.npy"));
  CHECK(load("other/images/0000.npy") != load("two/images/0001.npy"));
  CHECK_MENTIONS(sgc("sample std.curves --size 9x7 -o two").err, "left from an earlier run");
}

TEST_CASE_FIXTURE(Workplace, "infer recovers the mask of a clear sample, on any number of axes") {
  const std::array<std::array<std::string, 3>, 3> cases{
      {{"x", "200", "npy"}, {"x, y", "20x10", "png"}, {"x, y, z", "7x6x5", "npy"}}};
  for (int axes = 1; axes <= 3; axes++) {
    const auto& [pose, size, extension] = cases[axes - 1];
    write("dots.sg", "symbol DOT: (" + pose + ") root 0.2; observe DOT ~ gaussian(on = 20, off = 0, sigma = 1);");
    done("sample dots.sg -o scene --size " + size);
    done("infer dots.sg scene/images -o found");
    const Floats mask = sg::read_image("scene/masks/DOT/0000." + extension, {.axes = axes}).values;
    CHECK(std::ranges::count(mask, 0) < std::ssize(mask) - 10);
    CHECK(std::ranges::equal(mask, load("found/DOT.npy"),
                             [](float on, float found) { return (on != 0) == (found > 0.5); }));
  }
}

TEST_CASE_FIXTURE(Workplace, "a grammar without data models gives scenes alone") {
  write("bare.sg", "symbol A: (x, y) root 1;");
  CHECK_MENTIONS(done("sample bare.sg --size 2x1 -o out"), "2 A");
  CHECK(list("out") == "labels.csv masks objects.json scene.png");
  CHECK(number("out/objects.json", "/1/x") == 1);
  CHECK_MENTIONS(refused(1, "sample bare.sg --size 100000x100000 -o no"), "limit");
}

}  // namespace
}  // namespace sgc::testing
