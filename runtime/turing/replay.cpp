#include "runtime/turing/replay.h"

#include <algorithm>

namespace sg::turing {

Replay::Replay(const Population& population) : population_(&population), everything_{.scenes = population.all()} {
  for (std::uint32_t block = 0; block < population.all().size(); block++) everything_.blocks.push_back(block);
  for (int type = 0; type < std::ssize(population.vocabulary().types); type++)
    free_.push_back(population.objects(type).possible[0]);
}

void Replay::add(const Entry& entry) {
  if (entry.answer == Truth::Ambiguous) return;
  Answers given = answers(entry.question, everything_);
  if (entry.instantiates()) instantiate(entry.question, given.yes);
  agreeing_.push_back(std::move(entry.answer == Truth::Yes ? given.yes : given.no));
  entries_.push_back(entry);
}

void Replay::instantiate(const Question& question, const Bits& scenes) {
  const Population::Objects& objects = population_->objects(question.type);
  const Bits& across = population_->across(question.type, question.window);
  const Bits& down = population_->down(question.type, question.window);
  Bits& free = free_[question.type];
  Bits chosen(free.size());
  for (std::size_t block = 0; block < scenes.size(); block++) {
    for (std::size_t i = objects.first[block]; i < objects.first[block + 1]; i++) {
      chosen[i] = scenes[block] & across[i] & down[i] & free[i] & objects.certain[question.attribute + 1][i];
      free[i] &= ~chosen[i];
    }
  }
  instances_.push_back({entries_.size(), std::move(chosen)});
}

bool Replay::is_essential(std::size_t entry, const Question& question) const {
  const Vocabulary& vocabulary = population_->vocabulary();
  const Question& earlier = entries_[entry].question;
  const auto meets = [&](const Question& place) {
    return earlier.type == place.type && vocabulary.windows[earlier.window].overlaps(vocabulary.windows[place.window]);
  };
  if (question.locates()) return meets(question);
  if (entry == instances_[question.object].entry) return true;
  if (question.kind == Kind::Attribute)
    return (earlier.object == question.object || meets(origin(question.object))) &&
           share_attributes(vocabulary, earlier, question);
  return entry == instances_[question.other].entry ||
         std::minmax(earlier.object, earlier.other) == std::minmax(question.object, question.other);
}

Selection Replay::matching(const Question& question) const {
  Selection selection = everything_;
  for (std::size_t entry = entries_.size(); entry-- > 0;) {
    if (!is_essential(entry, question)) continue;
    const Word* agree = agreeing_[entry].data();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < selection.blocks.size(); i++) {
      const std::uint32_t block = selection.blocks[i];
      const Word left = selection.scenes[i] & agree[block];
      selection.blocks[kept] = block;
      selection.scenes[kept] = left;
      kept += left != 0 ? 1 : 0;
    }
    selection.blocks.resize(kept);
    selection.scenes.resize(kept);
  }
  return selection;
}

Answers Replay::answers(const Question& question, const Selection& selection) const {
  if (question.kind == Kind::Attribute) return describe(question, selection);
  if (question.kind == Kind::Relationship) return relate(question, selection);
  Answers existence;
  Answers uniqueness;
  locate(question, selection, existence, uniqueness);
  return std::move(question.kind == Kind::Existence ? existence : uniqueness);
}

void Replay::locate(const Question& question, const Selection& selection, Answers& existence,
                    Answers& uniqueness) const {
  const Population::Objects& objects = population_->objects(question.type);
  const Word* across = population_->across(question.type, question.window).data();
  const Word* down = population_->down(question.type, question.window).data();
  const Word* free = free_[question.type].data();
  const Word* certain = objects.certain[question.attribute + 1].data();
  const Word* possible = objects.possible[question.attribute + 1].data();
  for (Bits* bits : {&existence.yes, &existence.no, &uniqueness.yes, &uniqueness.no})
    bits->resize(selection.blocks.size());
  for (std::size_t i = 0; i < selection.blocks.size(); i++) {
    Word one = 0;
    Word two = 0;
    Word maybe_one = 0;
    Word maybe_two = 0;
    const std::size_t end = objects.first[selection.blocks[i] + 1];
    for (std::size_t at = objects.first[selection.blocks[i]]; at < end; at++) {
      const Word visible = across[at] & down[at] & free[at];
      two |= one & visible & certain[at];
      one |= visible & certain[at];
      maybe_two |= maybe_one & visible & possible[at];
      maybe_one |= visible & possible[at];
    }
    const Word scenes = selection.scenes[i];
    existence.yes[i] = scenes & one;
    existence.no[i] = scenes & ~maybe_one;
    uniqueness.yes[i] = scenes & one & ~maybe_two;
    uniqueness.no[i] = scenes & (two | ~maybe_one);
  }
}

Answers Replay::describe(const Question& question, const Selection& selection) const {
  const Population::Objects& objects = population_->objects(origin(question.object).type);
  const Bits& chosen = instances_[question.object].objects;
  const int first = question.attribute + 1;
  const int second = question.alternative < 0 ? first : question.alternative + 1;
  Answers given{Bits(selection.blocks.size()), Bits(selection.blocks.size())};
  for (std::size_t i = 0; i < selection.blocks.size(); i++) {
    Word yes = 0;
    Word no = 0;
    for (std::size_t at = objects.first[selection.blocks[i]]; at < objects.first[selection.blocks[i] + 1]; at++) {
      yes |= chosen[at] & (objects.certain[first][at] | objects.certain[second][at]);
      no |= chosen[at] & ~(objects.possible[first][at] | objects.possible[second][at]);
    }
    given.yes[i] = yes & selection.scenes[i];
    given.no[i] = no & selection.scenes[i];
  }
  return given;
}

Answers Replay::relate(const Question& question, const Selection& selection) const {
  const Instance& subject = instances_[question.object];
  const Instance& object = instances_[question.other];
  Bits related(population_->all().size());
  for (const Population::Pair& pair :
       population_->pairs(question.relationship, origin(question.object).type, origin(question.other).type))
    if (has_bit(subject.objects, pair.subject) && has_bit(object.objects, pair.object)) set_bit(related, pair.scene);
  Answers given;
  for (std::size_t i = 0; i < selection.blocks.size(); i++) {
    const std::uint32_t block = selection.blocks[i];
    const Word both = selection.scenes[i] & agreeing_[subject.entry][block] & agreeing_[object.entry][block];
    given.yes.push_back(both & related[block]);
    given.no.push_back(both & ~related[block]);
  }
  return given;
}

}  // namespace sg::turing
