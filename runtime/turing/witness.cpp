#include "runtime/turing/witness.h"

#include <algorithm>

namespace sg::turing {
namespace {

Truth truth_of(bool yes, bool no) {
  if (yes) return Truth::Yes;
  return no ? Truth::No : Truth::Ambiguous;
}

}  // namespace

Witness::Matches Witness::matches(const Question& question) const {
  Matches found;
  for (int i = 0; i < std::ssize(scene_->things); i++) {
    const AnnotatedScene::Thing& thing = scene_->things[i];
    if (thing.type != question.type || !thing.box.overlaps(vocabulary_->windows[question.window]) ||
        std::ranges::count(instances_, i) > 0)
      continue;
    const bool fits = question.attribute < 0 || thing.attributes[question.attribute];
    if (fits || thing.unknown[question.attribute]) found.possible++;
    if (!fits || thing.crowd) continue;
    found.certain++;
    found.last = i;
  }
  return found;
}

Truth Witness::answer(const Question& question) const {
  if (question.locates()) {
    const auto [certain, possible, last] = matches(question);
    if (question.kind == Kind::Existence) return truth_of(certain > 0, possible == 0);
    return truth_of(certain == 1 && possible == 1, certain > 1 || possible == 0);
  }
  const int object = instances_[question.object];
  if (object < 0) return Truth::Ambiguous;
  if (question.kind == Kind::Relationship) {
    const AnnotatedScene::Relation relation{object, question.relationship, instances_[question.other]};
    return truth_of(std::binary_search(scene_->relations.begin(), scene_->relations.end(), relation),
                    relation.object >= 0);
  }
  const auto either = [&](const TermSet& set) {
    return set[question.attribute] || (question.alternative >= 0 && set[question.alternative]);
  };
  return truth_of(either(scene_->things[object].attributes), !either(scene_->things[object].unknown));
}

void Witness::add(const Entry& entry) {
  if (entry.instantiates())
    instances_.push_back(answer(entry.question) == Truth::Yes ? matches(entry.question).last : -1);
}

}  // namespace sg::turing
