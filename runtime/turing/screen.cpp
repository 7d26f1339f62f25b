#include "runtime/turing/screen.h"

#include <algorithm>
#include <cmath>

#include "runtime/turing/estimate.h"

namespace sg::turing {
namespace {

constexpr int scenes_to_screen = 1500;
constexpr int scenes_to_try = 400;
constexpr int scenes_to_glance_at = 120;
constexpr std::size_t many_blocks = 200;  ///< A smaller population is quick without a glance.
constexpr double glance_errors = 2;       ///< How far out of range a glance may seem, in standard errors.

/// The middle one of every so many blocks.
Selection thinned(const Selection& selection, std::size_t stride, std::size_t fewest_blocks) {
  stride = std::max<std::size_t>(std::min(stride, selection.blocks.size() / fewest_blocks), 1);
  Selection part;
  for (std::size_t i = stride / 2; i < selection.blocks.size(); i += stride) {
    part.blocks.push_back(selection.blocks[i]);
    part.scenes.push_back(selection.scenes[i]);
  }
  return part;
}

bool is_out_of_range(const Frequency& glance, const EngineSettings& settings) {
  return std::abs(glance.yes - 0.5) > settings.tolerance + (glance_errors * glance.error());
}

class Screen {
 public:
  Screen(const Replay& replay, const EngineSettings& settings) : replay_(replay), settings_(settings) {}

  void look_in_window(Question question, bool with_attribute) {
    const Population& population = replay_.population();
    const Selection matching = replay_.matching(question);
    const int scenes = count_scenes(population, matching);
    if (scenes < settings_.min_scenes) return;
    const Selection selection =
        thinned(matching, std::min(scenes / scenes_to_screen, scenes / 8 / settings_.min_scenes), 48);
    const std::array<Frequency, 2> plain = count(question, selection);
    if (plain[0].yes < 0.5 - settings_.tolerance) return;  // Uniqueness or an attribute can only be rarer.
    if (!with_attribute) return offer(question, plain);

    const Selection glance = thinned(matching, scenes / scenes_to_glance_at, 16);
    const bool glances =
        population.all().size() > many_blocks && 2 * glance.blocks.size() <= selection.blocks.size() + 1;
    const auto fails = [&](const Frequency& frequency) { return is_out_of_range(frequency, settings_); };
    const std::vector<Vocabulary::Attribute>& attributes = population.vocabulary().attributes;
    for (question.attribute = 0; question.attribute < std::ssize(attributes); question.attribute++) {
      if (!attributes[question.attribute].types[question.type]) continue;
      if (glances && std::ranges::all_of(count(question, glance), fails)) continue;
      offer(question, count(question, selection));
    }
  }

  std::vector<Question> passed;

 private:
  /// For existence and for uniqueness.
  std::array<Frequency, 2> count(const Question& question, const Selection& selection) {
    replay_.locate(question, selection, existence_, uniqueness_);
    return {frequency_of(replay_.population(), existence_), frequency_of(replay_.population(), uniqueness_)};
  }

  void offer(Question question, const std::array<Frequency, 2>& frequencies) {
    for (const Kind kind : {Kind::Existence, Kind::Uniqueness}) {
      question.kind = kind;
      const Frequency& frequency = frequencies[static_cast<int>(kind)];
      if (frequency.scenes >= settings_.min_scenes && std::abs(frequency.yes - 0.5) <= settings_.tolerance)
        passed.push_back(question);
    }
  }

  const Replay& replay_;
  const EngineSettings& settings_;
  Answers existence_, uniqueness_;
};

}  // namespace

std::vector<Question> screen(const Replay& replay, const EngineSettings& settings, int type, bool with_attribute) {
  Screen sieve(replay, settings);
  for (int window = 0; window < std::ssize(replay.population().vocabulary().windows); window++)
    sieve.look_in_window({.type = type, .window = window}, with_attribute);
  return std::move(sieve.passed);
}

bool is_hopeless(const Replay& replay, const EngineSettings& settings, const Question& question) {
  if (replay.population().all().size() <= many_blocks) return false;
  const Selection matching = replay.matching(question);
  const int stride = count_scenes(replay.population(), matching) / scenes_to_try;
  return stride > 2 &&
         is_out_of_range(estimate(replay, question, thinned(matching, stride, 24), settings.min_scenes).kept, settings);
}

}  // namespace sg::turing
