#include "runtime/turing/scene_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/support/error.h"

namespace sg::turing {

Glossary::Glossary(const Vocabulary& terms) : vocabulary(terms) {
  for (int i = 0; i < std::ssize(terms.types); i++) {
    for (const std::string& label : terms.types[i].labels) meanings[label].type = i;
    for (const std::string& label : terms.types[i].crowds) {
      meanings[label].type = i;
      meanings[label].crowd = true;
    }
  }
  for (int i = 0; i < std::ssize(terms.attributes); i++) {
    const Vocabulary::Attribute& attribute = terms.attributes[i];
    for (const std::string& label : attribute.labels) meanings[label].attributes.set(i);
    for (const std::string& label : attribute.linked) meanings[label].linked.set(i);
    for (const std::string& label : attribute.by) meanings[label].linked_by.set(i);
    meanings[label_of(attribute.name)].denied.set(i);
    if (!attribute.needs.empty()) meanings[attribute.needs].needed_by.set(i);
    linked_by_any[i] = !attribute.linked.empty() && attribute.by.empty();
  }
  for (int i = 0; i < std::ssize(terms.relationships); i++) {
    for (const std::string& label : terms.relationships[i].labels) meanings[label].relationships.push_back(i);
    for (const std::string& label : terms.relationships[i].inverse) meanings[label].inverses.push_back(i);
  }
}

const Glossary::Meaning* Glossary::find(std::string_view text) const {
  const auto found = meanings.find(label_of(text));
  return found == meanings.end() ? nullptr : &found->second;
}

void SceneBuilder::add(const RawObject& object) {
  const auto& [x0, y0, x1, y1] = object.edges;
  if (!std::ranges::all_of(object.edges, [](double edge) { return std::abs(edge) <= max_pixels; }) || x1 < x0 ||
      y1 < y0)
    throw Error(fmt::format("the box [{}] is not left, top, right, bottom", fmt::join(object.edges, ", ")));
  const std::array<double, 4> bounds = bounds_.value_or(object.edges);
  bounds_ = {std::min(bounds[0], x0), std::min(bounds[1], y0), std::max(bounds[2], x1), std::max(bounds[3], y1)};

  const auto known = ids_.find(object.id);
  Draft draft = known == ids_.end() ? Draft{.crowd = object.crowd, .edges = object.edges} : drafts_[known->second];
  for (const std::string& name : object.classes) {
    const Glossary::Meaning* meaning = glossary_->find(name);
    if (meaning == nullptr) continue;
    if (draft.type < 0) draft.type = meaning->type;
    draft.crowd |= meaning->crowd;
    draft.attributes |= meaning->attributes;
    draft.lends |= meaning->linked;
  }
  if (draft.type < 0 && draft.lends.none()) return;
  for (const auto& [field, value] : object.fields) {
    if (const auto* meaning = glossary_->find(field)) {
      draft.has_needs |= meaning->needed_by;
      if (label_of(value) == "true") draft.attributes |= meaning->attributes;
    }
    if (const auto* meaning = glossary_->find(label_of(field) + '=' + label_of(value)))
      draft.attributes |= meaning->attributes;
    if (const auto* meaning = glossary_->find(value)) {
      if (field == "absent") draft.denied |= meaning->denied;
      if (field != "absent") draft.attributes |= meaning->attributes;
    }
  }
  for (const std::string& other : object.merged) merges_.emplace_back(object.id, other);
  if (known != ids_.end()) {
    drafts_[known->second] = draft;
    return;
  }
  if (drafts_.size() == max_scene_objects)
    throw Error(fmt::format("the image has more than the limit of {} objects", max_scene_objects));
  ids_[object.id] = static_cast<int>(drafts_.size());
  drafts_.push_back(draft);
}

void SceneBuilder::relate(std::string subject, std::string_view predicate, std::string object) {
  const Glossary::Meaning* meaning = glossary_->find(predicate);
  if (meaning != nullptr || glossary_->linked_by_any.any())
    links_.push_back({std::move(subject), std::move(object), meaning});
}

void SceneBuilder::Draft::absorb(Draft& other) {
  const Draft taken = std::exchange(other, {});
  if (type < 0) type = taken.type;
  crowd |= taken.crowd;
  attributes |= taken.attributes;
  denied |= taken.denied;
  has_needs |= taken.has_needs;
  lends |= taken.lends;
}

std::map<std::string, int> SceneBuilder::merge(std::vector<Draft>& drafts) const {
  std::vector<int> keepers(drafts.size());
  std::iota(keepers.begin(), keepers.end(), 0);
  const auto keeper_of = [&](int draft) {
    while (keepers[draft] != draft) draft = keepers[draft] = keepers[keepers[draft]];
    return draft;
  };
  std::map<std::string, int> ids = ids_;
  for (const auto& [id, other] : merges_) {
    const int keeper = keeper_of(ids.at(id));
    const int copy = keeper_of(ids.emplace(other, keeper).first->second);
    if (copy != keeper) drafts[keeper].absorb(drafts[copy]);
    keepers[copy] = keeper;
  }
  for (auto& [id, draft] : ids) draft = keeper_of(draft);
  return ids;
}

AnnotatedScene::Thing SceneBuilder::thing_of(const Draft& draft, const TermSet& linked, const Photo& frame) const {
  AnnotatedScene::Thing thing{.type = draft.type, .box = box_in(frame, draft.edges), .crowd = draft.crowd};
  const std::vector<Vocabulary::Attribute>& attributes = glossary_->vocabulary.attributes;
  TermSet said = (draft.attributes | linked) & ~draft.denied;
  for (std::size_t i = 0; i < attributes.size(); i++) said[i] = said[i] && attributes[i].types[draft.type];
  for (std::size_t i = 0; i < attributes.size(); i++) {
    if (!attributes[i].types[draft.type] || draft.denied[i]) continue;
    const bool grouped = attributes[i].rivals.any();
    const std::size_t chosen = grouped ? (said & attributes[i].rivals).count() : 0;
    const bool unlabelled = !said[i] && !attributes[i].needs.empty() && !draft.has_needs[i];
    thing.unknown[i] = draft.crowd || (grouped ? chosen == 0 || (chosen > 1 && said[i]) : unlabelled);
    thing.attributes[i] = said[i] && !thing.unknown[i];
  }
  return thing;
}

AnnotatedScene SceneBuilder::finish() const {
  AnnotatedScene scene{.photo = photo};
  const std::array<double, 4> bounds = bounds_.value_or(std::array<double, 4>{});
  if (photo.width == 0) {
    scene.photo.width = std::clamp(bounds[2] + std::max(bounds[0], 0.0), 1.0, max_pixels);
    scene.photo.height = std::clamp(bounds[3] + std::max(bounds[1], 0.0), 1.0, max_pixels);
  }
  if (photo.group.empty()) scene.photo.group = photo.name;

  std::vector<Draft> drafts = drafts_;
  const std::map<std::string, int> ids = merge(drafts);
  std::vector<TermSet> linked(drafts.size());
  std::vector<AnnotatedScene::Relation> relations;
  for (const Link& link : links_) {
    if (!ids.contains(link.subject) || !ids.contains(link.object)) continue;
    const int subject = ids.at(link.subject);
    const int object = ids.at(link.object);
    const TermSet allowed =
        glossary_->linked_by_any | (link.predicate != nullptr ? link.predicate->linked_by : TermSet());
    linked[subject] |= drafts[object].lends & allowed;
    linked[object] |= drafts[subject].lends & allowed;
    if (link.predicate == nullptr) continue;
    for (const int relationship : link.predicate->relationships) relations.push_back({subject, relationship, object});
    for (const int relationship : link.predicate->inverses) relations.push_back({object, relationship, subject});
  }
  std::vector<int> things(drafts.size(), -1);
  for (std::size_t i = 0; i < drafts.size(); i++) {
    if (drafts[i].type < 0) continue;
    things[i] = static_cast<int>(scene.things.size());
    scene.things.push_back(thing_of(drafts[i], linked[i], scene.photo));
  }
  for (const auto& [subject, relationship, object] : relations)
    if (things[subject] >= 0 && things[object] >= 0)
      scene.relate(glossary_->vocabulary, {things[subject], relationship, things[object]});
  scene.sort_relations();
  return scene;
}

}  // namespace sg::turing
