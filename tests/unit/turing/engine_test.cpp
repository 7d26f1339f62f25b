#include <algorithm>
#include <cmath>

#include "runtime/turing/boosting.h"
#include "runtime/turing/estimate.h"
#include "runtime/turing/guesser.h"
#include "runtime/turing/results.h"
#include "runtime/turing/witness.h"
#include "tests/unit/turing/street.h"

namespace sg::turing::testing {
namespace {

using doctest::Approx;

const char* const halves = R"("windows": [{"size": 1}, {"size": [0.5, 1], "step": 0.5}],)";
enum Windows { Whole, Left, Right };

Question place(Kind kind, int window, int attribute = -1) { return {kind, Person, window, attribute}; }

TEST_CASE("questions are about objects that are partly visible and not yet instantiated") {
  const Vocabulary vocabulary = street(halves);
  const AnnotatedScene scene = parse_annotations(vocabulary, R"({"width": 100, "height": 100, "objects": [
    {"class": "man", "box": [30, 0, 51, 9], "action": "walking"}, {"class": "man", "box": [50, 0, 60, 9]}],
    "relations": [[1, "near", 0]]})")
                                   .at(0);
  Witness witness(vocabulary, scene);
  Wording wording(vocabulary, scene.photo);
  const auto ask = [&](const Question& question, Truth truth, const std::string& english) {
    CHECK(witness.answer(question) == truth);
    CHECK(wording.english(question) == english);
    witness.add({question, truth});
    wording.add({question, truth});
  };
  ask(place(Kind::Uniqueness, Right), Truth::No, "Is there exactly one person in the region?");
  ask(place(Kind::Existence, Right, Walking), Truth::Yes, "Is there a person in the region that is walking?");
  CHECK(witness.answer(place(Kind::Uniqueness, Right, Walking)) == Truth::Ambiguous);
  ask(place(Kind::Uniqueness, Left), Truth::Yes, "Is there exactly one person in the region?");
  ask(place(Kind::Existence, Left), Truth::No, "Apart from person 1, is there a person in the region?");
  ask(place(Kind::Uniqueness, Right), Truth::Yes, "Apart from person 1, is there exactly one person in the region?");
  ask({.kind = Kind::Attribute, .attribute = Hatted, .alternative = Walking, .object = 0}, Truth::Yes,
      "Is person 1 hatted or walking?");
  ask({.kind = Kind::Attribute, .attribute = Walking, .object = 1}, Truth::Ambiguous, "Is person 2 walking?");
  ask({.kind = Kind::Relationship, .object = 0, .relationship = Near, .other = 1}, Truth::Yes,
      "Is person 1 near person 2?");
}

TEST_CASE("a mirrored copy has the mirrored places and attributes") {
  const Vocabulary vocabulary = vocabulary_with(std::string(halves) + R"("mirror": true, "types": [{"name": "man"}],
    "attributes": [{"name": "left", "mirror": "right"}, {"name": "right"}])");
  const auto scenes = parse_annotations(
      vocabulary, R"({"width": 10, "height": 10, "objects": [{"class": "man", "box": [1, 1, 2, 2], "side": "left"}]})");
  const Population population(vocabulary, scenes);
  const Replay replay(population);
  const auto frequency = [&](int window, int attribute) {
    return frequency_of(population, replay.answers(place(Kind::Existence, window, attribute), replay.everything()));
  };
  CHECK(frequency(Right, 1).yes == 0.5);
  CHECK(frequency(Right, 0).yes == 0);
  CHECK(frequency(Right, 0).scenes == 1);
}

TEST_CASE("annotations without a size answer in the pixels of the test") {
  const Vocabulary vocabulary = street(halves);
  const auto respondent = make_voter(vocabulary, accounts_from(parse_annotations(vocabulary, R"(
    {"image": "a", "objects": [{"class": "man", "box": [3, 0, 512, 9]}]})")));
  respondent->begin({.name = "a", .width = 1024, .height = 768});
  CHECK(respondent->answer(place(Kind::Existence, Left)));
  CHECK_FALSE(respondent->answer(place(Kind::Existence, Right)));
}

struct Trained {
  Trained() { engine.scenes = random_scenes(engine.vocabulary, 3000, 1); }
  TrainedEngine engine{street()};
};

struct Prepared : Trained {
  Prepared() {
    for (const AnnotatedScene& scene : held_out)
      set.tests.push_back({scene.photo, interview_scene(population, engine.settings, scene, 0)});
  }
  Population population{engine.vocabulary, engine.scenes};
  std::vector<AnnotatedScene> held_out = random_scenes(engine.vocabulary, 200, 2);
  TestSet set{engine.vocabulary};
};

TEST_CASE_FIXTURE(Prepared, "the bits count what each scene would answer alone") {
  for (const Test& test : std::span(set.tests).first(10)) {
    Replay replay(population);
    std::vector<Witness> witnesses;
    for (const AnnotatedScene& scene : engine.scenes) witnesses.emplace_back(engine.vocabulary, scene);
    for (const Entry& entry : test.entries) {
      std::array<int, 3> counts{};
      for (Witness& witness : witnesses) {
        counts[static_cast<int>(witness.answer(entry.question))]++;
        witness.add(entry);
      }
      const Frequency frequency = frequency_of(population, replay.answers(entry.question, replay.everything()));
      CHECK(frequency.scenes == counts[0] + counts[1]);
      CHECK(frequency.yes * frequency.scenes == Approx(counts[1]));
      replay.add(entry);
    }
  }
}

TEST_CASE_FIXTURE(Trained, "an estimate keeps the entries that matter") {
  const Vocabulary vocabulary = street(halves);
  const Population population(vocabulary, engine.scenes);
  Replay replay(population);
  const Question left = place(Kind::Existence, Left);
  const double before = estimate(replay, left, 40).kept.yes;
  replay.add({{Kind::Existence, Vehicle, Whole}, Truth::No});  // The scene is then seldom crowded.
  CHECK(estimate(replay, left, 40).kept.yes < before - 0.1);
  CHECK(estimate(replay, left, 2000).kept.yes == before);
  CHECK(estimate(replay, left, 2000).beyond > 0);
  replay.add({place(Kind::Existence, Whole), Truth::No});
  CHECK(estimate(replay, left, 2000).kept.yes == 0);
}

TEST_CASE_FIXTURE(Prepared, "tests follow stories, stay near one half, and repeat with their seed") {
  std::size_t repeated = 0;
  for (std::size_t i = 0; i < 40; i++) {
    const std::vector<Entry>& entries = set.tests[i].entries;
    int newest = -1;
    for (const Entry& entry : entries) {
      CHECK(std::abs(entry.probability - 0.5) <= engine.settings.tolerance);
      if (!entry.question.locates()) CHECK(std::max(entry.question.object, entry.question.other) == newest);
      newest += entry.instantiates() ? 1 : 0;
    }
    CHECK(entries.at(0).question.attribute == -1);
    const auto same = [&](std::uint64_t seed) {
      return std::ranges::equal(interview_scene(population, engine.settings, held_out[i], seed), entries, {},
                                &Entry::question, &Entry::question);
    };
    CHECK(same(0));
    repeated += same(1) ? 1 : 0;
  }
  CHECK(repeated <= 1);
}

TEST_CASE_FIXTURE(Prepared, "the annotations score 1, and the guesser little more than a coin") {
  const std::vector<Score> scores = scores_of(administer(set, *make_voter(set.vocabulary, accounts_from(held_out))));
  REQUIRE(scores.size() == kind_names.size() + 1);
  CHECK(scores.back().right == scores.back().questions);
  CHECK(std::abs(scores.back().share(scores.back().yes) - 0.5) < 0.05);
  const Score coin = scores_of(administer(set, *make_coin(1))).back();
  CHECK((coin.low < 0.5 && 0.5 < coin.high));
  const auto guesser = train_guesser(engine, {.games = 100});
  const Score blind = scores_of(administer(set, *guesser)).back();
  CHECK(blind.share(blind.right) < 0.6);

  // It does use the history: told that a window holds nobody, it knows the same of every other.
  guesser->begin({});
  CHECK(guesser->answer(place(Kind::Existence, 1)));
  guesser->learn({place(Kind::Existence, Whole), Truth::No});
  CHECK_FALSE(guesser->answer(place(Kind::Existence, 1)));
}

TEST_CASE("a large population, which is screened in part, gives longer tests") {
  const Vocabulary vocabulary = street();
  const auto questions_from = [&](int scenes) {
    const Population population(vocabulary, random_scenes(vocabulary, scenes, 1));
    std::size_t questions = 0;
    for (const AnnotatedScene& scene : random_scenes(vocabulary, 20, 2))
      questions += interview_scene(population, {}, scene, 0).size();
    return questions;
  };
  CHECK(questions_from(20'000) > questions_from(1000));
}

TEST_CASE("boosted trees learn what no sum of features can") {
  Random random(1);
  std::vector<BoostedTrees::Example> examples;
  for (int i = 0; i < 2000; i++) {
    const auto a = static_cast<float>(random.uniform());
    const auto b = static_cast<float>(random.uniform());
    examples.push_back({{0, a, b}, (a < 0.3) != (b < 0.6)});
  }
  const std::span<const BoostedTrees::Example> all = examples;
  const BoostedTrees trees(all.first(1000), all.subspan(1000, 500));
  CHECK(std::count_if(examples.begin() + 1500, examples.end(), [&](const auto& example) {
          return (trees.log_odds(example.features) > 0) == example.yes;
        }) > 475);
}

TEST_CASE("an interval is Wilson's, and wider where a group's replies go together") {
  const Entry entry{.answer = Truth::Yes};
  std::vector<Test> tests(10);
  Results apart;
  Results together;
  for (int i = 0; i < 100; i++) {
    tests[i % 10].photo.group = std::to_string(i % 10);
    apart.replies.push_back({&tests[i % 10], &entry, 1, i < 80});
    together.replies.push_back({&tests[i / 10], &entry, 1, i < 80});
  }
  CHECK(scores_of(apart).back().low == Approx(0.7112).epsilon(1e-4));
  CHECK(scores_of(apart).back().high == Approx(0.8666).epsilon(1e-4));
  CHECK(scores_of(together).back().low < 0.5);
}

}  // namespace
}  // namespace sg::turing::testing
