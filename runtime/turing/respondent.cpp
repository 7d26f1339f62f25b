#include "runtime/turing/respondent.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/turing/json.h"
#include "runtime/turing/random.h"
#include "runtime/turing/witness.h"

namespace sg::turing {
namespace {

class Coin : public Respondent {
 public:
  explicit Coin(std::uint64_t seed) : random_(seed, "coin") {}
  void begin(const Photo& /*photo*/) override {}
  bool answer(const Question& /*question*/) override { return random_.uniform() < 0.5; }
  void learn(const Entry& /*entry*/) override {}

 private:
  Random random_;
};

class Voter : public Respondent {
 public:
  Voter(const Vocabulary& vocabulary, Accounts accounts) : vocabulary_(vocabulary), accounts_(std::move(accounts)) {}

  void begin(const Photo& photo) override {
    witnesses_.clear();
    scenes_ = accounts_(photo);
    for (const AnnotatedScene& scene : scenes_) witnesses_.emplace_back(vocabulary_, scene);
    mistakes_.assign(scenes_.size(), 0);
  }

  bool answer(const Question& question) override {
    constexpr double weight_of_mistake = 0.05;
    const int fewest = mistakes_.empty() ? 0 : std::ranges::min(mistakes_);
    double lead = 0;
    for (std::size_t i = 0; i < witnesses_.size(); i++)
      if (const Truth truth = witnesses_[i].answer(question); truth != Truth::Ambiguous)
        lead += std::pow(weight_of_mistake, mistakes_[i] - fewest) * (truth == Truth::Yes ? 1 : -1);
    return lead > 0;
  }

  void learn(const Entry& entry) override {
    for (std::size_t i = 0; i < witnesses_.size(); i++) {
      mistakes_[i] += witnesses_[i].answer(entry.question) != entry.answer ? 1 : 0;
      witnesses_[i].add(entry);
    }
  }

 private:
  const Vocabulary& vocabulary_;
  Accounts accounts_;
  std::vector<AnnotatedScene> scenes_;
  std::vector<Witness> witnesses_;
  std::vector<int> mistakes_;
};

/// Annotations without a size have a guessed one, which may not be the test's.
AnnotatedScene framed(AnnotatedScene scene, const Photo& photo) {
  if (scene.photo.width == photo.width && scene.photo.height == photo.height) return scene;
  const auto pixels = [](double share, double size) { return std::round(share * size * 100) / 100; };
  for (AnnotatedScene::Thing& thing : scene.things)
    thing.box = box_in(photo, {pixels(thing.box.x0, scene.photo.width), pixels(thing.box.y0, scene.photo.height),
                               pixels(thing.box.x1, scene.photo.width), pixels(thing.box.y1, scene.photo.height)});
  scene.photo = photo;
  return scene;
}

}  // namespace

std::unique_ptr<Respondent> make_coin(std::uint64_t seed) { return std::make_unique<Coin>(seed); }

std::unique_ptr<Respondent> make_voter(const Vocabulary& vocabulary, Accounts accounts) {
  return std::make_unique<Voter>(vocabulary, std::move(accounts));
}

Accounts accounts_from(std::vector<AnnotatedScene> scenes) {
  std::multimap<std::string, std::size_t> names;
  for (std::size_t i = 0; i < scenes.size(); i++) names.emplace(scenes[i].photo.name, i);
  return [all = std::move(scenes), named = std::move(names)](const Photo& photo) {
    const auto [first, last] = named.equal_range(photo.name);
    if (first == last) throw Error("the annotations do not hold the image " + shown(photo.name));
    const auto same_file =
        std::find_if(first, last, [&](auto& name) { return all[name.second].photo.path == photo.path; });
    return std::vector{framed(all[(same_file == last ? first : same_file)->second], photo)};
  };
}

}  // namespace sg::turing
