#include "runtime/turing/grammar_terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runtime/scenes/region.h"
#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

void in_term(std::string_view noun, const std::string& name, const auto& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(fmt::format("the vocabulary's {} {} does not fit the grammar: {}", noun, shown(name), error.what()));
  }
}

}  // namespace

GrammarTerms::GrammarTerms(const Vocabulary& vocabulary, std::shared_ptr<const Model> model)
    : vocabulary_(&vocabulary),
      model_(std::move(model)),
      used_(model_->symbols.size()),
      types_(model_->planes.size(), -1) {
  for (int type = 0; type < std::ssize(vocabulary.types); type++)
    in_term("type", vocabulary.types[type].name, [&] { map_type(type); });
  for (const Vocabulary::Attribute& attribute : vocabulary.attributes)
    in_term("attribute", attribute.name, [&] { map_attribute(attribute); });
  for (const Vocabulary::Relationship& relationship : vocabulary.relationships)
    in_term("relationship", relationship.name, [&] { map_relationship(relationship); });
}

int GrammarTerms::mark(const std::string& pose, Planes& planes) {
  const Region region = parse_region(*model_, pose);
  if (region.position[0] || region.position[1] || region.position[2])
    throw Error(fmt::format("{} may give attributes, but no position", shown(pose)));
  planes.resize(model_->planes.size());
  for (const int plane : region.planes) planes[plane] = true;
  used_[region.symbol] = true;
  return region.symbol;
}

void GrammarTerms::map_type(int type) {
  const Words& symbols = vocabulary_->types[type].symbols;
  if (symbols.empty()) throw Error("it has no `symbol`");
  Planes planes;
  for (const std::string& pose : symbols)
    if (model_->grammar->symbols[mark(pose, planes)].axes != 2)
      throw Error(fmt::format("{} must have the two position axes of an image", shown(pose)));
  for (std::size_t plane = 0; plane < planes.size(); plane++) {
    if (!planes[plane]) continue;
    if (types_[plane] >= 0)
      throw Error(
          fmt::format("some of its bricks are also of the type {}", shown(vocabulary_->types[types_[plane]].name)));
    types_[plane] = type;
  }
}

void GrammarTerms::map_attribute(const Vocabulary::Attribute& attribute) {
  if (attribute.poses.empty() && attribute.rules.empty()) throw Error("it has neither a `pose` nor a `rule`");
  std::set<int> symbols;
  for (std::size_t plane = 0; plane < types_.size(); plane++)
    if (types_[plane] >= 0 && attribute.types[types_[plane]]) symbols.insert(model_->planes[plane].symbol);
  Planes& planes = attributes_.emplace_back(types_.size(), attribute.poses.empty());
  for (const int index : symbols) {
    const Symbol& symbol = model_->grammar->symbols[index];
    for (const std::string& pose : attribute.poses) mark(fmt::format("{}({})", symbol.name, pose), planes);
    for (const int rule : attribute.rules)
      if (rule >= std::ssize(symbol.rules)) throw Error(fmt::format("{} has no rule {}", symbol.name, rule + 1));
  }
}

void GrammarTerms::map_relationship(const Vocabulary::Relationship& relationship) {
  if (relationship.parent.empty()) throw Error("it has no `parent` and `children`");
  Family& family = families_.emplace_back();
  const Symbol& parent = model_->grammar->symbols[mark(relationship.parent, family.parents)];
  std::array<int, 2> children{};
  for (const int side : {0, 1}) {
    children[side] = mark(relationship.children[side], family.children[side]);
    const TermSet& allowed = side == 0 ? relationship.subjects : relationship.objects;
    bool typed = false;
    for (std::size_t plane = 0; plane < types_.size(); plane++)
      typed |= family.children[side][plane] && types_[plane] >= 0 && allowed[types_[plane]];
    if (!typed)
      throw Error(fmt::format("{} is not the symbol of any of its {}", shown(relationship.children[side]),
                              side == 0 ? "subjects" : "objects"));
  }
  const auto has_both = [&](const Rule& rule) {
    return std::ranges::count(rule.children, children[0], &Child::symbol) > 0 &&
           std::ranges::count(rule.children, children[1], &Child::symbol) > 0;
  };
  if (std::ranges::none_of(parent.rules, has_both))
    throw Error(fmt::format("no rule of {} has both of its children", parent.name));
}

AnnotatedScene GrammarTerms::scene_of(std::span<const Object> objects, std::span<const int> rules,
                                      const ImageLayout& layout) const {
  AnnotatedScene scene;
  scene.photo.width = layout.size[0];
  scene.photo.height = layout.size[1];
  std::map<int, std::vector<std::pair<int, int>>> children;  // By parent, the plane and the thing of each.
  for (std::size_t i = 0; i < objects.size(); i++) {
    const Object& object = objects[i];
    if (types_[object.plane] < 0) continue;
    if (scene.things.size() == max_scene_objects)
      throw Error(fmt::format("a scene has more than the limit of {} objects of the vocabulary", max_scene_objects));
    if (object.parent) children[*object.parent].emplace_back(object.plane, scene.things.size());
    const auto [width, height] = object.box.value_or(std::array{0.0, 0.0});
    AnnotatedScene::Thing& thing = scene.things.emplace_back();
    thing.type = types_[object.plane];
    thing.box =
        box_in(scene.photo, edges_about(object.position[0] / layout.spacing[0], object.position[1] / layout.spacing[1],
                                        width / layout.spacing[0], height / layout.spacing[1]));
    for (std::size_t index = 0; index < attributes_.size(); index++) {
      const Vocabulary::Attribute& attribute = vocabulary_->attributes[index];
      thing.attributes[index] = attribute.types[thing.type] && attributes_[index][object.plane] &&
                                (attribute.rules.empty() || std::ranges::count(attribute.rules, rules[i]) > 0);
    }
  }
  for (const auto& [parent, siblings] : children) {
    for (int index = 0; index < std::ssize(families_); index++) {
      const Family& family = families_[index];
      if (!family.parents[objects[parent].plane]) continue;
      for (const auto& [subject_plane, subject] : siblings)
        for (const auto& [object_plane, object] : siblings)
          if (family.children[0][subject_plane] && family.children[1][object_plane])
            scene.relate(*vocabulary_, {subject, index, object});
    }
  }
  scene.sort_relations();
  return scene;
}

AnnotatedScene GrammarTerms::scene_of(const Scene& scene, const ImageLayout& layout) const {
  std::vector<int> rules;
  for (const Scene::Entry& entry : scene.bricks) rules.push_back(entry.rule);
  return scene_of(objects_of(*model_, layout.extent(), scene), rules, layout);
}

}  // namespace sg::turing
