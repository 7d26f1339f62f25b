#include "tests/unit/turing/street.h"

namespace sg::turing::testing {
namespace {

using Relations = std::vector<AnnotatedScene::Relation>;
using sg::testing::Scratch;

TEST_CASE("windows slide from edge to edge, and none comes twice") {
  const Vocabulary vocabulary =
      street(R"("windows": [{"size": 1}, {"size": [0.5, 1]}, {"size": 0.5, "step": 0.5}, {"box": [0, 0, 1, 1]}],)");
  REQUIRE(vocabulary.windows.size() == 1 + 3 + 4);
  CHECK(vocabulary.windows[2] == Box{0.25, 0, 0.75, 1});
  CHECK(vocabulary.windows[7] == Box{0.5, 0.5, 1, 1});
}

TEST_CASE("a vocabulary's faults are named with their place") {
  const auto with = [](const std::string& more) { return vocabulary_with(R"("types": [{"name": "a"}], )" + more); };
  CHECK_REFUSED(parse_vocabulary("{}"), "not a vocabulary");
  CHECK_REFUSED(parse_vocabulary(" "), "empty");
  CHECK_REFUSED(parse_vocabulary(R"({"format": "sg-turing-vocabulary", "version": 2})"), "version 2");
  CHECK_REFUSED(parse_vocabulary(std::string(100'000, '[')), "nested");
  CHECK_REFUSED(vocabulary_with(R"("types": [])"), "`types` must list");
  CHECK_REFUSED(vocabulary_with(R"("types": [{"name": "a"}, {"name": "A"}])"), "`types[1].name` repeats");
  CHECK_REFUSED(vocabulary_with(R"("types": [{"name": "a"}, {"name": "b", "labels": "a"}])"), "shares the label");
  CHECK_REFUSED(vocabulary_with(R"("types": [{"name": "a\u001b"}])"), "control characters");
  CHECK_REFUSED(with(R"("atributes": [])"), "`atributes` is unknown");
  CHECK_REFUSED(with(R"("attributes": [{"name": "x", "types": "b"}])"), "not a type of the vocabulary");
  CHECK_REFUSED(with(R"("attributes": [{"name": "x", "group": "g"}])"), "no other attribute");
  CHECK_REFUSED(with(R"("relationships": [{"name": "x", "parent": "P"}])"), "`relationships[0].children` is missing");
  CHECK_REFUSED(with(R"("windows": [{"size": 64}])"), "must be from 0.001 to 1");
  CHECK_REFUSED(with(R"("windows": [{"size": 0.001}])"), "limit of 4096");
}

TEST_CASE("JSON lines give types, attributes and relations") {
  const Vocabulary vocabulary = street();
  const auto scenes = parse_annotations(vocabulary, R"(
    {"video": "v", "frame": 3, "width": 200, "height": 100, "objects": [
      {"class": "hat", "box": [0, 0, 5, 5]},
      {"class": "Man", "box": [20, 10, 60, 90], "action": "still"},
      {"class": "bike", "box": [100, 50, 300, 100], "attributes": []},
      {"class": "car", "box": [0, 0, 1, 1]},
      {"class": "people", "box": [0, 0, 50, 50]}],
     "relations": [[0, "on", 1], [2, "carries", 1], [3, "near", 2], [3, "on", 2], [1, "likes", 2]]}

    {"image": "b.jpg", "objects": [{"class": "sky", "box": [10, 0, 90, 30]}, {"class": "man", "box": [50, 30, 75, 60]}]})");
  REQUIRE(scenes.size() == 2);
  const auto& things = scenes[0].things;
  CHECK(scenes[0].photo.name == "v/3");
  CHECK(scenes[0].photo.group == "v");
  REQUIRE(things.size() == 4);
  CHECK(things[0].attributes == TermSet().set(Standing).set(Hatted));
  CHECK(things[0].unknown.none());
  CHECK(things[1].box == Box{0.5, 0.5, 1, 1});
  CHECK(things[1].unknown.none());
  CHECK(things[2].unknown == TermSet().set(Red));
  CHECK(things[3].crowd);
  CHECK(scenes[0].relations == Relations{{0, Riding, 1}, {1, Near, 2}, {2, Near, 1}});
  CHECK(scenes[1].things[0].box == Box{0.5, 0.5, 0.75, 1});  // The size comes from the boxes.
  CHECK(scenes[1].things[0].unknown == TermSet().set(Walking).set(Standing));
}

TEST_CASE("faults in annotations are named with their line") {
  const Vocabulary vocabulary = street();
  const auto second = [&](const std::string& line) {
    return parse_annotations(vocabulary, "{\"image\": \"a\", \"objects\": []}\r\n\r\n" + line);
  };
  CHECK_REFUSED(second(R"({"objects": [{"class": "man"}]})"), "on line 3: `objects[0].box` is missing");
  CHECK_REFUSED(second(R"({"objects": [{"class": "man", "box": [9, 9, 2, 2]}]})"), "left, top, right, bottom");
  CHECK_REFUSED(second(R"({"objects": [], "relations": [[0, "on", 1]]})"), "`relations[0][");
  CHECK_REFUSED(second(R"({"image": "a", "objects": []})"), "comes twice");
  CHECK_REFUSED(second(R"({"objects": [)"), "not valid JSON");
  CHECK_REFUSED(parse_annotations(vocabulary, "[]"), "no scenes");
}

TEST_CASE_FIXTURE(Scratch, "Visual Genome's files add up, in any order") {
  const std::string man = R"({"object_id": 7, "names": ["man"], "synsets": [], "x": 80, "y": 60, "w": 320, "h": 240)";
  const std::string car = R"({"object_id": 8, "name": "car", "x": 0, "y": 0, "w": 10, "h": 10)";
  const std::string sizes =
      write("image_data.json", R"([{"image_id": 1, "width": 800, "height": 600, "coco_id": null}])");
  const std::string relationships =
      write("relationships.json", R"([{"relationships": [{"predicate": "ON", "subject": )" + man + R"(}, "object": )" +
                                      car + R"(}}], "image_id": 1}])");
  const std::string attributes =
      write("attributes.json", R"([{"image_id": 1, "attributes": [)" + man + R"(, "attributes": ["Walking "]}]}])");
  const std::string graphs =
      write("scene_graphs.json", R"([{"image_id": 1, "objects": [)" + man + R"(, "attributes": ["walking"]}, )" + car +
                                     R"(}], "relationships": [
        {"predicate": "on", "subject_id": 7, "object_id": 8}, {"predicate": "on", "subject_id": 7, "object_id": 99}]}])");
  const Vocabulary vocabulary = street();
  for (const AnnotationFiles& files :
       {AnnotationFiles{{relationships, attributes, sizes}}, AnnotationFiles{{sizes, graphs}}}) {
    const auto scenes = read_annotations(vocabulary, files);
    REQUIRE(scenes.size() == 1);
    REQUIRE(scenes[0].things.size() == 2);
    CHECK(scenes[0].photo.name == "1.jpg");
    CHECK(scenes[0].things[0].box == Box{0.1F, 0.1F, 0.5, 0.5});
    CHECK(scenes[0].things[0].attributes == TermSet().set(Walking));
    CHECK(scenes[0].relations == Relations{{0, Riding, 1}});
  }
}

TEST_CASE_FIXTURE(Scratch, "Visual Genome's merged objects are one, and an image that is only listed is no scene") {
  const auto object = [](int id, const std::string& name, int x, const std::string& more) {
    return R"({"object_id": )" + std::to_string(id) + R"(, "name": ")" + name + R"(", "x": )" + std::to_string(x) +
           R"(, "y": 0, "w": 10, "h": 10, )" + more + "}";
  };
  const std::string sizes = write("image_data.json", R"([{"image_id": 2, "width": 9, "height": 9},
    {"image_id": 1, "width": 100, "height": 100}, {"image_id": 3, "width": 9, "height": 9}])");
  const std::string objects =
      write("objects.json", R"([{"image_id": 3, "objects": []}, {"image_id": 1, "objects": [)" +
                                object(7, "man", 50, R"("merged_object_ids": [5, 6, 7])") + "," +
                                object(8, "car", 0, R"("merged_object_ids": [9])") +
                                R"(], "relationships": [{"predicate": "on", "subject_id": 5, "object_id": 9}]}])");
  const std::string attributes =
      write("attributes.json",
            R"([{"image_id": 1, "attributes": [)" + object(5, "man", 52, R"("attributes": ["walking"])") + "]}]");
  const Vocabulary vocabulary = street();
  for (const AnnotationFiles& files :
       {AnnotationFiles{{sizes, objects, attributes}}, AnnotationFiles{{attributes, objects, sizes}}}) {
    const auto scenes = read_annotations(vocabulary, files);
    REQUIRE(scenes.size() == 2);
    REQUIRE(scenes[0].things.size() == 2);
    CHECK(scenes[0].things[0].box == Box{0.5, 0, 0.6F, 0.1F});
    CHECK(scenes[0].things[0].attributes == TermSet().set(Walking));
    CHECK(scenes[0].relations == Relations{{0, Riding, 1}});
  }
  CHECK_REFUSED(read_annotations(vocabulary, {{sizes}}), "only list images");
}

TEST_CASE_FIXTURE(Scratch, "COCO's panoptic segments are read, but not beside the same objects as instances") {
  const auto coco = [&](const std::string& name, const std::string& annotation) {
    return write(name, R"({"images": [{"id": 9, "file_name": "9.jpg", "width": 100, "height": 100}],
      "categories": [{"id": 1, "name": "person"}], "annotations": [{"image_id": 9, )" +
                           annotation + "}]}");
  };
  const std::string panoptic = coco("p.json", R"("segments_info": [{"category_id": 1, "bbox": [10, 20, 40, 30]}])");
  const std::string instances = coco("i.json", R"("category_id": 1, "bbox": [10.2, 20.4, 39.6, 29.9])");
  const Vocabulary vocabulary = street();
  CHECK(read_annotations(vocabulary, {{panoptic}}).at(0).things.at(0).box == Box{0.1F, 0.2F, 0.5, 0.5});
  CHECK_REFUSED(read_annotations(vocabulary, {{panoptic, instances}}), "count twice");
  CHECK_REFUSED(read_annotations(vocabulary, {{instances, panoptic}}), "count twice");
}

TEST_CASE_FIXTURE(Scratch, "a spreadsheet's TRUE gives its column's name, and an empty cell says nothing") {
  const Vocabulary vocabulary =
      vocabulary_with(R"("types": [{"name": "a"}], "attributes": [{"name": "hat", "needs": "hat"}])");
  const std::string photo = write("a.ppm", "P6 8 8 255\n" + std::string(192, 'x'));
  const std::string labels = write("a.csv", "image,symbol,x,y,Hat\na,A,1,4,TRUE\na,A,3,4,FALSE\na,A,5,4,\n");
  const auto things = read_annotations(vocabulary, {{labels}, {photo}}).at(0).things;
  REQUIRE(things.size() == 3);
  CHECK(things[0].attributes[0]);
  CHECK((things[1].attributes | things[1].unknown).none());
  CHECK(things[2].unknown[0]);
}

TEST_CASE("boxes that are shares of an image with a size are refused") {
  const std::string objects = R"("objects": [{"class": "man", "box": [0.25, 0.5, 0.75, 1]}]})";
  CHECK_REFUSED(parse_annotations(street(), R"({"width": 640, "height": 480, )" + objects), "not as shares");
  CHECK(parse_annotations(street(), R"({"width": 1, "height": 1, )" + objects).at(0).things.at(0).box.x0 == 0.25);
}

TEST_CASE("tests refuse a path that JSON would change") {
  TestSet set{street()};
  set.tests.push_back({{.name = "a", .path = "caf\xE9.jpg", .width = 1, .height = 1}});
  CHECK_REFUSED(format_tests(set), "not UTF-8");
}

TEST_CASE_FIXTURE(Scratch, "COCO's instances, saved with a byte order mark") {
  const std::string file = write("coco.json",
                                 "\xEF\xBB\xBF"
                                 R"({
    "info": {"url": "a, b: [c"},
    "annotations": [
      {"id": 1, "image_id": 9, "category_id": 8, "bbox": [10, 20, 40, 30], "iscrowd": 0, "segmentation": [[1, 2]]},
      {"id": 2, "image_id": 9, "category_id": 1, "bbox": [0, 0, 9, 9], "iscrowd": 1, "segmentation": {"counts": [1]}}],
    "images": [{"id": 9, "file_name": "9.jpg", "width": 100, "height": 100, "license": 3},
               {"id": 4, "file_name": "4.jpg", "width": 10, "height": 10, "license": 1}],
    "categories": [{"id": 1, "name": "person"}, {"id": 8, "name": "truck", "supercategory": "vehicle"}]})");
  const Vocabulary vocabulary = street();
  const auto scenes = read_annotations(vocabulary, {{file}});
  REQUIRE(scenes.size() == 2);
  REQUIRE(scenes[0].things.size() == 2);
  CHECK(scenes[0].things[0].type == Vehicle);
  CHECK(scenes[0].things[0].box == Box{0.1F, 0.2F, 0.5, 0.5});
  CHECK(scenes[0].things[1].crowd);
  CHECK(scenes[1].things.empty());
  CHECK(read_annotations(vocabulary, {{file, file}}).at(0).things.size() == 2);
  CHECK(read_annotations(vocabulary, {{file}, {}, {{"license", {"1"}}}}).at(0).photo.name == "4.jpg");
  CHECK_REFUSED(read_annotations(vocabulary, {{file}, {}, {{"split", {"train"}}}}),
                "none of the 2 scenes has split=train");
}

TEST_CASE("scenes, engines and tests read back as they were written") {
  TrainedEngine engine{street(), {0.2, 20}};
  engine.scenes = random_scenes(engine.vocabulary, 500, 1);
  const std::string stored = format_engine(engine);
  CHECK(format_engine(parse_engine(stored)) == stored);
  CHECK_REFUSED(parse_engine(stored.substr(0, stored.size() / 2)), "damaged");

  for (const AnnotatedScene& scene : std::span(engine.scenes).first(50)) {
    const AnnotatedScene again = parse_annotations(engine.vocabulary, scene_line(engine.vocabulary, scene)).at(0);
    CHECK(again.relations == scene.relations);
    for (std::size_t i = 0; i < scene.things.size(); i++)
      if (!scene.things[i].crowd) CHECK(again.things.at(i).attributes == scene.things[i].attributes);
  }

  const Population population(engine.vocabulary, engine.scenes);
  TestSet set{engine.vocabulary, UINT64_MAX};
  for (const AnnotatedScene& scene : random_scenes(engine.vocabulary, 20, 2))
    set.tests.push_back({scene.photo, interview_scene(population, engine.settings, scene, 0)});
  std::string text = format_tests(set);
  CHECK(format_tests(parse_tests(text)) == text);
  CHECK_REFUSED(parse_tests(stored), "not a file of tests");
  CHECK_REFUSED(parse_engine(text), "not an engine");
  text.replace(text.find(R"("object":")") + 10, 1, "?");
  CHECK_REFUSED(parse_tests(text), "no earlier answer has instantiated");
}

}  // namespace
}  // namespace sg::turing::testing
