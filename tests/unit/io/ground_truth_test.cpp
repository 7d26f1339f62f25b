#include "runtime/io/ground_truth.h"

#include <algorithm>

#include "compiler/check/load.h"
#include "runtime/io/png.h"
#include "tests/support/scratch.h"

namespace sg {
namespace {

struct Folders : testing::Scratch {
  Folders() {
    for (const char* name : {"images/001.png", "images/b.png", "masks/001.png", "masks/b.png"}) picture(name, 40);
  }
  void picture(const std::string& name, int width) const {
    Picture picture(width, 30);
    picture.at(3, 2) = 7;
    write_png(write(name, ""), picture);
  }
  [[nodiscard]] OpenedDataset open() const { return open_dataset(*model, files, {}); }
  OpenedDataset labelled(const std::string& name, std::string_view text) {
    files.labels = {write(name, text)};
    return open();
  }

  std::shared_ptr<const Model> model = resolve(sgc::parse_grammar(R"(
      symbol FACE: (x, y, s: scale(8..32, per_octave = 1), kind: {calm, cross}) root 1e-4 box (s, s);
      symbol EYE: (x, y);
      FACE -> <EYE>;)"));
  DatasetFiles files{.images = {*this / "images"}};
  std::vector<Label> face_and_eye{{0, 0, {10.5, 12}, {{15, 17}}, {std::nullopt, std::nullopt}}, {1, 0, {8, 9}}};
};

TEST_CASE_FIXTURE(Folders, "masks are matched by stem, and any value but 0 is on") {
  files.masks = {{"EYE", *this / "masks"}};
  const Dataset dataset = open().dataset;
  CHECK(dataset.masked == std::vector{1});
  const std::vector<float> mask = dataset.load(1).masks.at(1);
  CHECK(mask[(2 * 40) + 3] == 1);
  CHECK(std::ranges::count(mask, 0.0F) == (40 * 30) - 1);
}

TEST_CASE_FIXTURE(Folders, "every fault is reported at once, with its file and row") {
  files.masks = {{"EYE", *this / "masks"}};
  picture("images/c.png", 40);
  picture("masks/b.png", 41);
  const std::string error = testing::error_of([&] {
    labelled("l.csv", "image,symbol,x,y,kind\n\nb.png,NOSE,1,1\nb.png,EYE,one,1\nb.png,FACE,1,1,sad\nb.png,EYE,1\n");
  });
  CHECK_MENTIONS(error, "c.png has no mask");
  CHECK_MENTIONS(error, "masks/b.png is 41x30");
  CHECK_MENTIONS(error, "l.csv, line 3: `NOSE` is not a symbol");
  CHECK_MENTIONS(error, "line 4: `x` is 'one'");
  CHECK_MENTIONS(error, "line 5: 'sad' is not a value of `kind`");
  CHECK_MENTIONS(error, "line 6: EYE has no `y`");
}

TEST_CASE_FIXTURE(Folders, "every form of labels gives the same objects") {
  files.renames = {{"LEFT_EYE", "EYE"}, {"ear", ""}};
  const auto first = [&](const std::string& name, std::string_view text) {
    return labelled(name, text).dataset.entries[0].labels;
  };
  CHECK(first("l.csv", "image,object,symbol,x,y,width,height\n001.png,7,FACE,10.5,12,15,17\n001.png,7,EYE,8,9,,\n") ==
        face_and_eye);
  CHECK(
      first(
          "l.csv",
          "\xEF\xBB\xBFMy faces;;\r\nSymbol; Image;Object;X;Y;Width;Height;note\r\nface;1;a;10,5;12;15;17;ok\r\n;;\r\n"
          "left_eye;C:\\x\\001.PNG;a;8;9\r\near;1;a;1;1") == face_and_eye);
  CHECK(first("l.json", R"({"images": [{"id": 4, "file_name": "001.jpg"}],
      "categories": [{"id": 1, "name": "face", "keypoints": ["left_eye", "eye", "ear"]}],
      "annotations": [{"image_id": 4, "category_id": 1, "bbox": [3.5, 4, 15, 17], "keypoints": [8, 9, 2, 0, 0, 0, 1, 1, 2]},
                      {"image_id": 4, "category_id": 1, "bbox": [1, 1, 9, 9], "iscrowd": 1}]})") == face_and_eye);
  write("found/b/objects.json", "[]");
  write("found/001/objects.json", R"([{"id": 5, "symbol": "FACE", "x": 10.5, "y": 12, "width": 15, "height": 17},
                                      {"id": 2, "symbol": "EYE", "x": "8", "y": 9, "parent": 5}])");
  files.labels = {*this / "found"};
  CHECK(open().dataset.entries[0].labels == face_and_eye);
}

TEST_CASE_FIXTURE(Folders, "labels that cannot be placed are refused, or left out aloud") {
  CHECK_REFUSED(labelled("l.csv", "image,symbol,x,y\nz.png,EYE,1,1\n"), "nor is any other");
  CHECK_REFUSED(labelled("l.csv", "image,symbol,x,y\nb.png,EYE,1,5,1,5\n"), "decimal commas");
  CHECK_REFUSED(labelled("l.json", R"([{"symbol": "EYE", "x": 1, "y": 1}])"), "names no image");
  CHECK_REFUSED(labelled("l.json", R"([{"id": 1, "symbol": "EYE", "parent": 1}])"), "circle");
  CHECK_REFUSED(labelled("l.json", std::string(100000, '[')), "nested too deeply");
  const OpenedDataset opened = labelled("l.csv", "image,symbol,x,y\nz.png,EYE,1,1\nb.png,EYE,99,1\n");
  REQUIRE(opened.warnings.size() == 2);
  CHECK_MENTIONS(opened.warnings[0], "line 2: 'z.png' is not among the images");
  CHECK_MENTIONS(opened.warnings[1], "line 3: the label lies outside");
}

TEST_CASE_FIXTURE(Folders, "a box chooses the scale, and leaves the other attributes free") {
  CHECK(planes_of(*model, face_and_eye[0]) == std::vector{2, 3});
  CHECK(planes_of(*model,
                  labelled("l.csv", "image,symbol,x,y,s,kind\nb,FACE,1,1,30,Cross").dataset.entries[1].labels[0]) ==
        std::vector{5});
}

}  // namespace
}  // namespace sg
