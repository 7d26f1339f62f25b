#include "runtime/io/array.h"
#include "runtime/io/file.h"
#include "runtime/io/image_file.h"
#include "runtime/io/png.h"
#include "tests/support/scratch.h"

namespace sg {
namespace {

using testing::Scratch;
using Floats = std::vector<float>;
using Size = std::array<int, 3>;

std::string fixture(const std::string& name) { return SG_SOURCE_DIR "/tests/data/images/" + name; }

/// The fixtures are 5 by 3, and made from the values 0, 10 ... 140: one copy for each offset.
Floats ramps(const Floats& offsets, float gain = 1) {
  Floats values;
  for (const float offset : offsets)
    for (int i = 0; i < 15; i++) values.push_back(offset + gain * static_cast<float>(10 * i));
  return values;
}

TEST_CASE("pictures keep their stored values, with colour as red, green, blue") {
  CHECK(read_image(fixture("grey16.png")).values == ramps({0}, 400));
  CHECK(read_image(fixture("interlaced.png")).values == ramps({0}));
  CHECK(read_image(fixture("rgba.png")).values == ramps({0, 1, 2, 3}));
  CHECK(read_image(fixture("rgb.bmp")).values == ramps({0, 1, 2}));
  CHECK(read_image(fixture("rgb.bmp")).layout.kind == ImageLayout::Kind::Colour);
  CHECK(read_image(fixture("float.tif")).values == ramps({-1}, 0.125));
}

TEST_CASE("a multi-page TIFF is a volume") {
  const Image volume = read_image(fixture("volume.tif"), {.axes = 3});
  CHECK(volume.layout.size == Size{5, 3, 2});
  CHECK(volume.values == ramps({0, 1000}));
  CHECK_REFUSED(read_image(fixture("volume.tif")), "it is 5x3x2, but the grammar has 2 position axes");
}

TEST_CASE("a photo is turned as its EXIF data says") {
  for (const char* name : {"turned.jpg", "turned.png"}) {
    const Image image = read_image(fixture(name));
    CHECK(image.layout.size == Size{8, 16, 1});
    CHECK(image.values[7] == 200);
    CHECK(image.values.back() == 0);
  }
}

TEST_CASE("a written picture is read back, whatever its file is called") {
  const Scratch scratch;
  Picture picture(2, 1, 1);
  picture.at(0, 0) = 0;
  write_png(scratch / "grey.JPG", picture);
  CHECK(read_image(scratch / "grey.JPG").values == Floats{0, 1});
  picture.palette = {{1, 2, 3}, {4, 5, 6}};
  write_png(scratch / "palette.png", picture);
  CHECK(read_image(scratch / "palette.png").values == Floats{1, 4, 2, 5, 3, 6});
}

TEST_CASE("unreadable pictures are refused with the cause") {
  const Scratch scratch;
  const auto cut = [&](const std::string& name, int lost) {
    const std::string bytes = read_bytes(fixture(name), 1 << 20);
    return scratch.write(name, bytes.substr(0, bytes.size() - lost));
  };
  CHECK_REFUSED(read_image(cut("rgba.png", 25)), "cut short");
  CHECK_REFUSED(read_image(cut("turned.jpg", 3)), "cut short");
  CHECK_REFUSED(read_image(cut("volume.tif", 20), {.axes = 3}), "damaged");
  const auto whole = static_cast<int>(std::filesystem::file_size(fixture("volume.tif")));
  for (int left = 4; left < whole - 20; left += 7)
    CHECK_REFUSED(read_image(cut("volume.tif", whole - left), {.axes = 3}), "damaged");
  CHECK_REFUSED(read_image(fixture("enormous.png")), "limit");
  CHECK_REFUSED(read_image(scratch.write("words.png", "some words")), "not an image");
  CHECK_REFUSED(read_image(scratch.write("empty.png", "")), "empty");
  CHECK_REFUSED(read_image(scratch / "absent.png"), "absent.png: No such file");
}

TEST_CASE("an array's last axes are positions, and one more in front is channels") {
  const Scratch scratch;
  const Floats values(120, 1);
  const auto layout = [&](const Shape& shape, int axes) {
    write_npy(scratch / "a.npy", {.shape = shape, .pieces = {values}});
    return read_image(scratch / "a.npy", {.axes = axes}).layout;
  };
  CHECK(layout({4, 5, 6}, 3).size == Size{6, 5, 4});
  CHECK(layout({4, 5, 6}, 2).size == Size{6, 5, 1});
  CHECK(layout({4, 5, 6}, 2).channels == 4);
  CHECK(layout({120}, 0).channels == 120);
  CHECK_REFUSED(layout({4, 5, 6}, 1), "its shape is [4, 5, 6], but the grammar needs [x] or [channel, x]");
  CHECK_REFUSED(layout({40, 1, 3}, 2), "channels last");
  CHECK_REFUSED(layout({0, 3}, 2), "empty");
}

TEST_CASE("the caller can refuse an image by its layout") {
  const ImageOptions options{.spacing = {2, 2, 1}, .admit = [](const ImageLayout& layout) {
                               throw Error("extent " + std::to_string(static_cast<int>(layout.extent()[0])));
                             }};
  CHECK_REFUSED(read_image(fixture("rgba.png"), options), "extent 10");
  CHECK_REFUSED(read_image(fixture("rgb.bmp"), options), "extent 10");
}

TEST_CASE("a folder's images are found among stray files") {
  const Scratch scratch;
  for (const char* name : {"b.PNG", "a.npy", "._b.PNG", "notes.txt", "labels.csv", "inner.png/c.png"})
    scratch.write(name, "");
  using Paths = std::vector<std::filesystem::path>;
  CHECK(list_images(scratch / "", 2) == Paths{scratch / "a.npy", scratch / "b.PNG"});
  CHECK(list_images(scratch / "", 1).size() == 3);
}

}  // namespace
}  // namespace sg
