#include "runtime/turing/interview.h"

#include <algorithm>
#include <cmath>

#include "runtime/turing/estimate.h"
#include "runtime/turing/screen.h"
#include "runtime/turing/witness.h"

namespace sg::turing {
namespace {

/// Questions are equals if their distances from the aim differ by less than this share of the tolerance.
constexpr double equal_share = 1.0 / 3;

double shared_area(const Box& a, const Box& b) {
  const Box both{std::max(a.x0, b.x0), std::max(a.y0, b.y0), std::min(a.x1, b.x1), std::min(a.y1, b.y1)};
  return a.overlaps(b) ? both.area() : 0;
}

}  // namespace

Interview::Interview(const Population& population, const EngineSettings& settings, std::uint64_t seed)
    : settings_(settings), seed_(seed), replay_(population), open_(population.vocabulary().types.size()) {}

void Interview::add(const Entry& entry) {
  history_.push_back(entry);
  replay_.add(entry);
  if (entry.question.locates() && entry.answer != Truth::Ambiguous) open_[entry.question.type] = {};
}

std::optional<Entry> Interview::next() {
  if (history_.size() >= max_questions) return std::nullopt;
  Random random(seed_ + history_.size());
  const std::optional<Entry> entry = continue_story(random);
  return entry ? entry : look_for_objects(random);
}

std::optional<Entry> Interview::continue_story(Random& random) const {
  if (history_.empty() || (history_.back().question.locates() && !history_.back().instantiates())) return std::nullopt;
  const int newest = replay_.instance_count() - 1;
  if (auto entry = choose(attribute_questions(newest, false), random)) return entry;
  if (auto entry = choose(relationship_questions(newest), random)) return entry;
  return choose(attribute_questions(newest, true), random);
}

Interview::Questions Interview::attribute_questions(int object, bool with_alternative) const {
  const std::vector<Vocabulary::Attribute>& attributes = vocabulary().attributes;
  Questions singles;
  for (int i = 0; i < std::ssize(attributes); i++)
    if (attributes[i].types[replay_.origin(object).type])
      singles.push_back({.kind = Kind::Attribute, .attribute = i, .object = object});
  if (!with_alternative) return singles;

  // Two are joined if they are of one group or of none, each too rare, and together common enough.
  std::vector<double> shares;
  for (const Question& single : singles)
    shares.push_back(frequency_of(replay_.population(), replay_.answers(single, replay_.matching(single))).yes);
  const auto adds = [&](std::size_t i) { return shares[i] > settings_.tolerance * equal_share && shares[i] < 0.5; };
  Questions pairs;
  for (std::size_t i = 0; i < singles.size(); i++) {
    for (std::size_t j = i + 1; j < singles.size(); j++) {
      const bool akin = attributes[singles[i].attribute].rivals == attributes[singles[j].attribute].rivals;
      if (!akin || !adds(i) || !adds(j) || shares[i] + shares[j] < 0.5 - settings_.tolerance) continue;
      pairs.push_back(singles[i]);
      pairs.back().alternative = singles[j].attribute;
    }
  }
  return pairs;
}

Interview::Questions Interview::relationship_questions(int object) const {
  Questions questions;
  for (int i = 0; i < std::ssize(vocabulary().relationships); i++) {
    const Vocabulary::Relationship& relationship = vocabulary().relationships[i];
    const auto offer = [&](int from, int to) {
      if (!relationship.subjects[replay_.origin(from).type] || !relationship.objects[replay_.origin(to).type])
        return false;
      questions.push_back({.kind = Kind::Relationship, .object = from, .relationship = i, .other = to});
      return true;
    };
    for (int earlier = 0; earlier < object; earlier++)
      if (!offer(earlier, object) || !relationship.symmetric) offer(object, earlier);
  }
  return questions;
}

std::optional<Entry> Interview::look_for_objects(Random& random) {
  // The last window that is known to hold an object, unless one has been instantiated since.
  const Question* lead = nullptr;
  for (const Entry& entry : history_) {
    if (entry.question.kind == Kind::Existence && entry.answer == Truth::Yes) lead = &entry.question;
    if (entry.instantiates()) lead = nullptr;
  }
  struct Tier {
    Kind kind;
    bool with_attribute;
    bool follows_lead;
  };
  constexpr std::array<Tier, 6> tiers{{{Kind::Uniqueness, false, false},
                                       {Kind::Existence, false, true},
                                       {Kind::Uniqueness, true, true},
                                       {Kind::Existence, false, false},
                                       {Kind::Uniqueness, true, false},
                                       {Kind::Existence, true, false}}};
  const std::vector<Box>& windows = vocabulary().windows;
  for (const Tier& tier : tiers) {
    Questions questions;
    for (int type = 0; type < std::ssize(open_); type++) {
      if (tier.follows_lead && (lead == nullptr || lead->type != type)) continue;
      for (const Question& question : open_questions(type, tier.with_attribute))
        if (question.kind == tier.kind &&
            (!tier.follows_lead || windows[lead->window].contains(windows[question.window])))
          questions.push_back(question);
    }
    if (auto entry = choose(std::move(questions), random)) return entry;
  }
  return std::nullopt;
}

const Interview::Questions& Interview::open_questions(int type, bool with_attribute) {
  std::optional<Questions>& open = open_[type][with_attribute ? 1 : 0];
  if (open) return *open;
  return open.emplace(screen(replay_, settings_, type, with_attribute));
}

/// What made a question ambiguous would do the same to one that is much like it.
bool Interview::is_spent(const Question& question) const {
  return std::ranges::any_of(history_, [&](const Entry& entry) {
    const Question& earlier = entry.question;
    if (entry.answer != Truth::Ambiguous || earlier.kind != question.kind) return false;
    if (question.kind == Kind::Attribute)
      return earlier.object == question.object && share_attributes(vocabulary(), earlier, question);
    if (!question.locates() || earlier.type != question.type || earlier.attribute != question.attribute)
      return earlier == question;
    const Box& a = vocabulary().windows[earlier.window];
    const Box& b = vocabulary().windows[question.window];
    return shared_area(a, b) >= std::max(a.area(), b.area()) / 2;
  });
}

std::optional<Entry> Interview::choose(Questions questions, Random& random) const {
  random.shuffle(questions);
  const double margin = settings_.tolerance * equal_share;
  // Most questions near one half are just below it. Leaning against the drift so far keeps yes as common as no.
  double drift = 0;
  for (const Entry& entry : replay_.entries()) drift += entry.probability - 0.5;
  const double aim = 0.5 - std::clamp(drift, -margin, margin);
  std::vector<std::pair<double, Entry>> fair;
  double least = 1;
  for (const Question& question : questions) {
    if (is_spent(question) || is_hopeless(replay_, settings_, question)) continue;
    const auto [kept, beyond] = estimate(replay_, question, settings_.min_scenes);
    if (kept.scenes < settings_.min_scenes || std::max(std::abs(kept.yes - 0.5), beyond) > settings_.tolerance)
      continue;
    const double probability = tempered(replay_, question, kept);
    if (std::abs(probability - 0.5) + kept.error() > settings_.tolerance) continue;
    // Rounded as files store it, so that a test that is read back goes on the same way.
    const Entry entry{.question = question, .probability = std::round(probability * 1000) / 1000};
    if (std::abs(probability - aim) <= margin) return entry;  // None could be clearly better.
    fair.emplace_back(std::abs(probability - aim), entry);
    least = std::min(least, fair.back().first);
  }
  for (const auto& [distance, entry] : fair)
    if (distance <= least + margin) return entry;
  return std::nullopt;
}

std::vector<Entry> interview_scene(const Population& population, const EngineSettings& settings,
                                   const AnnotatedScene& scene, std::uint64_t seed) {
  Interview interview(population, settings, seed_for(seed, scene.photo));
  Witness witness(population.vocabulary(), scene);
  while (std::optional<Entry> entry = interview.next()) {
    entry->answer = witness.answer(entry->question);
    witness.add(*entry);
    interview.add(*entry);
  }
  return interview.history();
}

}  // namespace sg::turing
