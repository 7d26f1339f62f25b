#include "runtime/turing/stored.h"

#include <fmt/format.h>

#include <charconv>

#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

namespace fs = std::filesystem;

constexpr int version = 1;
constexpr const char* engine_format = "sg-turing-engine";
constexpr const char* tests_format = "sg-turing-tests";

std::string indices_of(const TermSet& set, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; i++)
    if (set[i]) text.append(text.empty() ? "" : ",").append(std::to_string(i));
  return text;
}

int index_in(const auto& list, const Json& json) { return json.integer(0, static_cast<int>(list.size()) - 1); }

AnnotatedScene scene_from(const Vocabulary& vocabulary, const Json& json) {
  const std::vector<Json> parts = json.items(3);
  AnnotatedScene scene{.photo = {.group = parts[0].text()}};
  for (const Json& item : parts[1].items()) {
    if (scene.things.size() == max_scene_objects) parts[1].fail("has too many objects");
    const std::vector<Json> cells = item.items(8);
    const auto edge = [&](int cell) { return static_cast<float>(cells[cell].number(0, 1)); };
    AnnotatedScene::Thing thing{
        index_in(vocabulary.types, cells[0]), {edge(1), edge(2), edge(3), edge(4)}, cells[5].flag()};
    for (const Json& index : cells[6].items()) thing.attributes.set(index_in(vocabulary.attributes, index));
    for (const Json& index : cells[7].items()) thing.unknown.set(index_in(vocabulary.attributes, index));
    scene.things.push_back(thing);
  }
  for (const Json& item : parts[2].items()) {
    const std::vector<Json> cells = item.items(3);
    scene.relate(vocabulary, {index_in(scene.things, cells[0]), index_in(vocabulary.relationships, cells[1]),
                              index_in(scene.things, cells[2])});
  }
  scene.sort_relations();
  return scene;
}

Test test_from(const Vocabulary& vocabulary, const Json& json, const fs::path& folder) {
  Test test{photo_from(json)};
  test.photo.group = json["group"].text_or(test.photo.name);
  if (!test.photo.path.empty()) test.photo.path = (folder / test.photo.path).lexically_normal();
  Wording wording(vocabulary, test.photo);
  for (const Json& item : json["questions"].items()) {
    if (test.entries.size() == max_questions) json["questions"].fail(fmt::format("has more than {}", max_questions));
    Entry entry{wording.question_from(item)};
    if (item["answer"]) entry.answer = item["answer"].flag() ? Truth::Yes : Truth::No;
    if (item["probability"]) entry.probability = item["probability"].number(0, 1);
    wording.add(entry);
    test.entries.push_back(entry);
  }
  return test;
}

fs::path folder_of(const fs::path& file) {
  std::error_code unreadable;
  return weakly_canonical(absolute(file), unreadable).parent_path();
}

}  // namespace

std::string format_engine(const TrainedEngine& engine) {
  std::string text = fmt::format(
      R"({{"format":"{}","version":{},"tolerance":{},"min_scenes":{},"scenes":{},"vocabulary":{}}})", engine_format,
      version, engine.settings.tolerance, engine.settings.min_scenes, engine.scenes.size(), engine.vocabulary.json);
  const std::size_t attributes = engine.vocabulary.attributes.size();
  for (const AnnotatedScene& scene : engine.scenes) {
    Words things;
    for (const auto& [type, box, crowd, present, unknown] : scene.things)
      things.push_back(fmt::format("[{},{},{},{},{},{},[{}],[{}]]", type, box.x0, box.y0, box.x1, box.y1, crowd,
                                   indices_of(present, attributes), indices_of(unknown, attributes)));
    Words relations;
    for (const auto& [subject, relationship, object] : scene.relations)
      relations.push_back(fmt::format("[{},{},{}]", subject, relationship, object));
    text += fmt::format("\n[{},[{}],[{}]]", json_text(scene.photo.group), fmt::join(things, ","),
                        fmt::join(relations, ","));
  }
  return text + '\n';
}

TrainedEngine parse_engine(std::string_view text) {
  const std::vector<std::string_view> lines = json_values(text);
  const Json head = Json::parse(lines.empty() ? text : lines[0]);
  head.require_format(engine_format, version, "an engine from `sgc turing train`");
  TrainedEngine engine{vocabulary_from(head["vocabulary"]),
                       {head["tolerance"].number(0, 0.5), head["min_scenes"].integer(1, INT32_MAX)}};
  if (const int scenes = head["scenes"].integer(1, INT32_MAX); scenes != std::ssize(lines) - 1)
    throw Error(fmt::format("it is damaged: it holds {} of its {} scenes", lines.size() - 1, scenes));
  for (std::size_t i = 1; i < lines.size(); i++) {
    try {
      engine.scenes.push_back(scene_from(engine.vocabulary, Json::parse(lines[i])));
    } catch (const Error& error) {
      throw Error(fmt::format("scene {} is damaged: {}", i, error.what()));
    }
  }
  return engine;
}

std::string photo_members(const Photo& photo) {
  return fmt::format(R"("name":{},"path":{},"width":{},"height":{})", json_text(photo.name),
                     photo.path.empty() ? "null" : json_text(photo.path), photo.width, photo.height);
}

Photo photo_from(const Json& json) {
  return {.name = json["name"].text(),
          .path = json["path"].text_or(""),
          .width = json["width"].number(1, max_pixels),
          .height = json["height"].number(1, max_pixels)};
}

std::string format_tests(const TestSet& set, const fs::path& folder) {
  constexpr std::array answers{"false", "true", "null"};
  Words tests;
  for (const Test& test : set.tests) {
    Photo photo = test.photo;
    if (!photo.path.empty() && !folder.empty()) photo.path = fs::path(photo.path).lexically_proximate(folder);
    if (Json::parse(json_text(photo.path)).text() != photo.path)
      throw Error(fmt::format("the path {} is not UTF-8, so a test cannot name it; rename it", shown(photo.path)));
    Wording wording(set.vocabulary, photo);
    Words questions;
    for (const Entry& entry : test.entries) {
      questions.push_back(fmt::format("\n  {{{},\"probability\":{:.3f},\"answer\":{}}}",
                                      wording.members(entry.question), entry.probability,
                                      answers[static_cast<int>(entry.answer)]));
      wording.add(entry);
    }
    tests.push_back(fmt::format("\n {{{},\"group\":{},\"questions\":[{}]}}", photo_members(photo),
                                json_text(photo.group), fmt::join(questions, ",")));
  }
  return fmt::format(
      "{{\"format\":\"{}\",\"version\":{},\"seed\":\"{}\",\"by_person\":{},\n\"vocabulary\":{},\n\"tests\":[{}]}}\n",
      tests_format, version, set.seed, set.by_person, set.vocabulary.json, fmt::join(tests, ","));
}

TestSet parse_tests(std::string_view text, const fs::path& folder) {
  const std::vector<std::string_view> values = json_values(text);
  const Json json = Json::parse(values.empty() ? text : values[0]);
  json.require_format(tests_format, version, "a file of tests from `sgc turing prepare`");
  if (values.size() > 1) throw Error("it goes on after the end of the tests");
  TestSet set{.vocabulary = vocabulary_from(json["vocabulary"]), .by_person = json["by_person"].flag()};
  const std::string seed = json["seed"].word();
  if (std::from_chars(seed.data(), seed.data() + seed.size(), set.seed).ec != std::errc())
    json["seed"].fail("must be a whole number");
  for (const Json& item : json["tests"].items()) set.tests.push_back(test_from(set.vocabulary, item, folder));
  return set;
}

TestSet read_tests(const fs::path& path) {
  return parse_file(path, [&](std::string_view text) { return parse_tests(text, folder_of(path)); });
}

void write_tests(const fs::path& path, const TestSet& set) { replace_file(path, format_tests(set, folder_of(path))); }

}  // namespace sg::turing
