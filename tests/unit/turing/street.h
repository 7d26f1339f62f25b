#pragma once

#include "runtime/turing/annotations.h"
#include "runtime/turing/random.h"
#include "runtime/turing/stored.h"
#include "tests/support/scratch.h"

namespace sg::turing::testing {

inline Vocabulary vocabulary_with(const std::string& members) {
  return parse_vocabulary(R"({"format": "sg-turing-vocabulary", "version": 1, )" + members + "}");
}

enum Types { Person, Vehicle };
enum Attributes { Walking, Standing, Hatted, Red };
enum Relationships { Riding, Near };

inline Vocabulary street(const std::string& more = "") {
  return vocabulary_with(more + R"(
    "types": [{"name": "person", "labels": "man", "crowds": "people"}, {"name": "vehicle", "labels": ["car", "bike"]}],
    "attributes": [
      {"name": "walking", "types": "person", "group": "action"},
      {"name": "standing", "types": "person", "group": "action", "labels": "action=still"},
      {"name": "hatted", "types": "person", "linked": "hat", "by": ["wears", "on"]},
      {"name": "red", "types": "vehicle", "needs": "attributes"}],
    "relationships": [
      {"name": "riding", "subjects": "person", "objects": "vehicle", "labels": "on", "inverse": "carries"},
      {"name": "near", "symmetric": true}])");
}

/// Some scenes are crowded and others not, so that answers about different places depend on each other.
inline std::vector<AnnotatedScene> random_scenes(const Vocabulary& vocabulary, int count, std::uint64_t seed) {
  Random random(seed);
  std::vector<AnnotatedScene> scenes;
  for (int i = 0; i < count; i++) {
    const std::string name = std::to_string(seed) + "/" + std::to_string(i);
    AnnotatedScene scene{.photo = {name, name, "", 100, 100}};
    for (std::uint64_t left = random.next() % 8; left > 0; left--) {
      const double x = 90 * random.uniform();
      const double y = 80 * random.uniform();
      AnnotatedScene::Thing thing{random.uniform() < 0.6 ? Person : Vehicle,
                                  box_in(scene.photo, {x, y, x + 10, y + 20})};
      thing.crowd = random.uniform() < 0.02;
      if (thing.type == Vehicle) {
        thing.attributes[Red] = random.uniform() < 0.5;
      } else if (random.uniform() < 0.1) {
        thing.unknown.set(Walking).set(Standing);
      } else {
        thing.attributes.set(random.uniform() < 0.5 ? Walking : Standing).set(Hatted, random.uniform() < 0.2);
      }
      scene.things.push_back(thing);
      const auto newest = static_cast<int>(scene.things.size()) - 1;
      for (int other = 0; other < newest; other++)
        if (random.uniform() < 0.5) scene.relate(vocabulary, {newest, static_cast<int>(random.next() % 8 > 0), other});
    }
    scene.sort_relations();
    scenes.push_back(std::move(scene));
  }
  return scenes;
}

}  // namespace sg::turing::testing
