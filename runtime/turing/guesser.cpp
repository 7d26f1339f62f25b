#include "runtime/turing/guesser.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/turing/boosting.h"
#include "runtime/turing/clues.h"

namespace sg::turing {
namespace {

using Examples = std::vector<BoostedTrees::Example>;

constexpr int folds = 5;
constexpr std::size_t games_at_once = 16;

Examples play(const Population& population, const EngineSettings& settings, const AnnotatedScene& scene,
              std::uint64_t seed) {
  Examples examples;
  Clues clues(population, settings.min_scenes);
  for (const Entry& entry : interview_scene(population, settings, scene, seed)) {
    if (entry.answer != Truth::Ambiguous) examples.push_back({clues.about(entry.question), entry.answer == Truth::Yes});
    clues.add(entry);
  }
  return examples;
}

/// Tests on the scenes of one fold, from an engine that knows only the others.
Examples practise(const TrainedEngine& engine, int fold, const GuesserOptions& options) {
  std::vector<const AnnotatedScene*> known;
  std::vector<const AnnotatedScene*> unseen;
  for (const AnnotatedScene& scene : engine.scenes)
    (static_cast<int>(Random(options.seed, scene.photo.group).next() % folds) == fold ? unseen : known)
        .push_back(&scene);
  if (known.empty() || unseen.empty()) return {};
  const Population population(engine.vocabulary, std::move(known));
  Random random(options.seed + fold);
  random.shuffle(unseen);
  const std::uint64_t first_seed = random.next();

  const auto games = static_cast<std::size_t>((options.games + folds - 1 - fold) / folds);
  Examples examples;
  for (std::size_t done = 0; done < games; done += games_at_once) {
    if (options.status)
      options.status([&] { return fmt::format("practice test {} of {}", (fold * games) + done + 1, options.games); });
    std::vector<Examples> batch(std::min(games_at_once, games - done));
    options.parallel_for(batch.size(), [&](std::size_t i) {
      batch[i] = play(population, engine.settings, *unseen[(done + i) % unseen.size()], first_seed + done + i);
    });
    for (const Examples& game : batch) examples.insert(examples.end(), game.begin(), game.end());
  }
  return examples;
}

class Guesser : public Respondent {
 public:
  Guesser(const TrainedEngine& engine, const GuesserOptions& options)
      : population_(engine.vocabulary, engine.scenes),
        min_scenes_(engine.settings.min_scenes),
        clues_(population_, min_scenes_),
        models_(folds) {
    std::vector<Examples> practice;
    practice.reserve(folds);
    for (int fold = 0; fold < folds; fold++) practice.push_back(practise(engine, fold, options));
    options.parallel_for(folds, [&](std::size_t held_out) {
      Examples training;
      for (std::size_t fold = 0; fold < folds; fold++)
        if (fold != held_out) training.insert(training.end(), practice[fold].begin(), practice[fold].end());
      models_[held_out] = BoostedTrees(training, practice[held_out]);
    });
  }

  void begin(const Photo& /*photo*/) override { clues_ = Clues(population_, min_scenes_); }

  bool answer(const Question& question) override {
    const std::vector<float> features = clues_.about(question);
    double log_odds = 0;
    for (const BoostedTrees& model : models_) log_odds += model.log_odds(features);
    return log_odds > 0;
  }

  void learn(const Entry& entry) override { clues_.add(entry); }

 private:
  Population population_;
  int min_scenes_;
  Clues clues_;
  std::vector<BoostedTrees> models_;
};

}  // namespace

std::unique_ptr<Respondent> train_guesser(const TrainedEngine& engine, const GuesserOptions& options) {
  return std::make_unique<Guesser>(engine, options);
}

}  // namespace sg::turing
