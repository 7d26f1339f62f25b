#include "runtime/turing/scene.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/turing/json.h"

namespace sg::turing {

void AnnotatedScene::relate(const Vocabulary& vocabulary, const Relation& relation) {
  const auto& [subject, index, object] = relation;
  const Vocabulary::Relationship& relationship = vocabulary.relationships[index];
  const auto allowed = [&](int from, int to) {
    return from != to && relationship.subjects[things[from].type] && relationship.objects[things[to].type];
  };
  if (!allowed(subject, object) && !(relationship.symmetric && allowed(object, subject))) return;
  relations.push_back(relation);
  if (relationship.symmetric) relations.push_back({object, index, subject});
}

void AnnotatedScene::sort_relations() {
  std::sort(relations.begin(), relations.end());
  relations.erase(std::unique(relations.begin(), relations.end()), relations.end());
}

Box box_in(const Photo& photo, const std::array<double, 4>& edges) {
  const auto share = [](double pixels, double size) { return static_cast<float>(std::clamp(pixels / size, 0.0, 1.0)); };
  const double wider = edges[2] > edges[0] ? 0 : 0.5;
  const double taller = edges[3] > edges[1] ? 0 : 0.5;
  return {share(edges[0] - wider, photo.width), share(edges[1] - taller, photo.height),
          share(edges[2] + wider, photo.width), share(edges[3] + taller, photo.height)};
}

std::array<double, 4> edges_about(double x, double y, double width, double height) {
  return {x + 0.5 - (width / 2), y + 0.5 - (height / 2), x + 0.5 + (width / 2), y + 0.5 + (height / 2)};
}

std::string scene_line(const Vocabulary& vocabulary, const AnnotatedScene& scene) {
  const Photo& photo = scene.photo;
  Words things;
  for (const AnnotatedScene::Thing& thing : scene.things) {
    Words present;
    Words absent;
    for (std::size_t i = 0; i < vocabulary.attributes.size(); i++)
      if (vocabulary.attributes[i].types[thing.type] && !thing.unknown[i])
        (thing.attributes[i] ? present : absent).push_back(json_text(vocabulary.attributes[i].name));
    things.push_back(
        fmt::format(R"({{"class":{},"box":[{:.8g},{:.8g},{:.8g},{:.8g}],{}"attributes":[{}],"absent":[{}]}})",
                    json_text(vocabulary.types[thing.type].name), thing.box.x0 * photo.width,
                    thing.box.y0 * photo.height, thing.box.x1 * photo.width, thing.box.y1 * photo.height,
                    thing.crowd ? R"("iscrowd":1,)" : "", fmt::join(present, ","), fmt::join(absent, ",")));
  }
  Words relations;
  for (const auto& [subject, relationship, object] : scene.relations)
    relations.push_back(
        fmt::format("[{},{},{}]", subject, json_text(vocabulary.relationships[relationship].name), object));
  return fmt::format(R"({{"image":{},"width":{},"height":{},"objects":[{}],"relations":[{}]}})", json_text(photo.name),
                     photo.width, photo.height, fmt::join(things, ","), fmt::join(relations, ",")) +
         '\n';
}

}  // namespace sg::turing
