#include <sstream>

#include "runtime/turing/annotations.h"
#include "runtime/turing/protocol.h"
#include "runtime/turing/results.h"
#include "tests/fuzz/targets/target.h"

namespace sg::fuzz {
namespace {

using namespace turing;

constexpr const char* street = R"({"format": "sg-turing-vocabulary", "version": 1,
"types": [{"name": "person", "labels": "man", "crowds": "people"}, {"name": "car"}],
"attributes": [{"name": "walking", "types": "person", "group": "g"}, {"name": "still", "types": "person", "group": "g"},
  {"name": "hatted", "linked": "hat", "by": "on", "needs": "attributes"}],
"relationships": [{"name": "near", "symmetric": true}, {"name": "riding", "labels": "on", "inverse": "carries"}],
"windows": [{"size": [0.5, 1], "step": 0.5}, {"box": [0, 0, 1, 1]}]})";

constexpr const char* lines = R"({"video": "v", "frame": 3, "width": 200, "height": 100, "objects": [
{"class": "hat", "box": [0, 0, 5, 5]}, {"class": "man", "box": [20, 10, 60, 90], "attributes": ["still"]},
{"class": "car", "box": [100, 50, 300, 100]}], "relations": [[0, "on", 1], [2, "carries", 1]]}
{"image": "b.jpg", "objects": [{"class": "people", "box": [10, 0, 90, 30]}]})";

constexpr const char* genome = R"([{"image_id": 1, "width": 800, "height": 600, "objects": [
{"object_id": 7, "names": ["man"], "x": 80, "y": 60, "w": 320, "h": 240, "attributes": ["walking"]},
{"object_id": 8, "name": "car", "x": 0, "y": 0, "w": 10, "h": 10}],
"relationships": [{"predicate": "on", "subject_id": 7, "object_id": 8}]}])";

constexpr const char* coco = R"({"images": [{"id": 9, "file_name": "9.jpg", "width": 100, "height": 100}],
"annotations": [{"id": 1, "image_id": 9, "category_id": 1, "bbox": [10, 20, 40, 30], "iscrowd": 0}],
"categories": [{"id": 1, "name": "person", "supercategory": "man"}]})";

std::string conversation(const Vocabulary& vocabulary, const Test& test) {
  std::string text = R"({"format":"sg-turing-protocol","version":1,"vocabulary":)" + vocabulary.json + "}\n";
  text.append(R"({"message":"image",)").append(photo_members(test.photo)).append("}\n");
  Wording wording(vocabulary, test.photo);
  for (const Entry& entry : test.entries) {
    text.append(R"({"message":"question",)").append(wording.members(entry.question)).append("}\n");
    text.append("{\"message\":\"answer\",\"answer\":true}\n");
    wording.add(entry);
  }
  return text;
}

Seeds turing_seeds(const Vocabulary& vocabulary) {
  const std::vector<AnnotatedScene> scenes = parse_annotations(vocabulary, lines);
  const Test test{scenes[0].photo,
                  {{{.kind = Kind::Uniqueness, .type = 0, .window = 0}, Truth::Yes},
                   {{.kind = Kind::Uniqueness, .type = 1, .window = 1, .attribute = 2}, Truth::Yes},
                   {{.kind = Kind::Attribute, .attribute = 0, .alternative = 1, .object = 0}, Truth::No},
                   {{.kind = Kind::Relationship, .object = 0, .relationship = 1, .other = 1}, Truth::Ambiguous}}};
  Seeds seeds = project_files("examples", ".vocabulary", 2000);
  seeds.insert(seeds.end(),
               {street, lines, genome, coco, R"({"answer": "yes", "number": 1})",
                format_engine({vocabulary, {.min_scenes = 1}, scenes}),
                format_tests({.vocabulary = vocabulary, .tests = {test}}), conversation(vocabulary, test)});
  return seeds;
}

void listen(const std::string& text) {
  std::istringstream in(text);
  std::ostringstream out;
  const auto next_line = [&]() -> std::optional<std::string> {
    std::string line;
    return std::getline(in, line) ? std::optional(line) : std::nullopt;
  };
  serve_respondent(next_line, out, [](const Vocabulary& /*vocabulary*/) { return make_coin(1); });
}

void use_tests(const TestSet& set) {
  require(accepts([&] { parse_tests(format_tests(set)); }), "tests read back");
  const Results results = administer(set, *make_coin(1));
  report_page(set.vocabulary, results);
  scores_json(results);
}

void use_engine(const TrainedEngine& engine) {
  require(accepts([&] { parse_engine(format_engine(engine)); }), "an engine reads back");
  const Population population(engine.vocabulary, engine.scenes);
  Interview(population, engine.settings, 1).next();
}

void use_scenes(const Vocabulary& vocabulary, const std::vector<AnnotatedScene>& scenes) {
  require(accepts([&] { parse_engine(format_engine({vocabulary, {}, scenes})); }), "annotations make an engine");
}

}  // namespace

Target turing_target(const std::filesystem::path& /*folder*/) {
  const Vocabulary vocabulary = parse_vocabulary(street);
  return {turing_seeds(vocabulary), [vocabulary](std::string_view bytes) {
            const auto has = [&](std::string_view part) { return bytes.find(part) != std::string_view::npos; };
            if (has("-protocol")) return listen(std::string(bytes));
            if (has("-tests")) return use_tests(parse_tests(bytes));
            if (has("-engine")) return use_engine(parse_engine(bytes));
            if (has("-vocabulary")) {
              const Vocabulary read = parse_vocabulary(bytes);
              require(accepts([&] { parse_vocabulary(read.json); }), "a vocabulary reads back");
            } else if (has("answer")) {
              parse_reply(bytes, 1);
            } else {
              use_scenes(vocabulary, parse_annotations(vocabulary, bytes));
            }
          }};
}

}  // namespace sg::fuzz
