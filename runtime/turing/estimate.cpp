#include "runtime/turing/estimate.h"

#include <algorithm>
#include <cmath>

namespace sg::turing {
namespace {

// In standard errors.
constexpr double relevant_change = 2;
constexpr double negligible_change = 0.5;

constexpr double prior_scenes = 30;  ///< The weight of the frequency without a history.

/// Some scenes that can answer, and those of them that say yes.
struct Sample {
  std::vector<std::uint32_t> blocks;
  Bits scenes, yes;
};

struct Tally {
  int copies = 0;
  int yes = 0;
  [[nodiscard]] double share() const { return copies > 0 ? static_cast<double>(yes) / copies : 0.5; }
};

SG_COUNTS_BITS Tally tally_within(const Sample& sample, const Word* agreeing) {
  Tally tally;
  for (std::size_t i = 0; i < sample.blocks.size(); i++) {
    tally.copies += std::popcount(sample.scenes[i] & agreeing[sample.blocks[i]]);
    tally.yes += std::popcount(sample.yes[i] & agreeing[sample.blocks[i]]);
  }
  return tally;
}

SG_COUNTS_BITS int originals_within(const Population& population, const std::vector<std::uint32_t>& blocks,
                                    const Bits& scenes, const Word* agreeing) {
  int count = 0;
  for (std::size_t i = 0; i < blocks.size(); i++)
    count += std::popcount(population.originals(scenes[i] & agreeing[blocks[i]]));
  return count;
}

SG_COUNTS_BITS Frequency count_answers(const Population& population, const Answers& answers) {
  Tally tally;
  int scenes = 0;
  for (std::size_t i = 0; i < answers.yes.size(); i++) {
    const Word either = answers.yes[i] | answers.no[i];
    tally.copies += std::popcount(either);
    tally.yes += std::popcount(answers.yes[i]);
    scenes += std::popcount(population.originals(either));
  }
  return {tally.share(), scenes};
}

void narrow(Sample& sample, const Bits& agreeing) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < sample.blocks.size(); i++) {
    const std::uint32_t block = sample.blocks[i];
    sample.blocks[kept] = block;
    sample.scenes[kept] = sample.scenes[i] & agreeing[block];
    sample.yes[kept] = sample.yes[i] & agreeing[block];
    kept += sample.scenes[kept] != 0 ? 1 : 0;
  }
  sample.blocks.resize(kept);
  sample.scenes.resize(kept);
  sample.yes.resize(kept);
}

/// How far a part's share lies from the whole's, in standard errors of a part drawn at random.
double change_in(const Tally& part, const Tally& whole, int scenes) {
  if (part.copies == 0 || part.copies == whole.copies) return 0;
  const double variance = whole.share() * (1 - whole.share()) * (whole.copies - part.copies) / part.copies / scenes;
  return variance > 0 ? std::abs(part.share() - whole.share()) / std::sqrt(variance) : 0;
}

}  // namespace

double Frequency::error() const { return 0.5 / std::sqrt(std::max(scenes, 1)); }

Frequency frequency_of(const Population& population, const Answers& answers) {
  return count_answers(population, answers);
}

int count_scenes(const Population& population, const Selection& selection) {
  return originals_within(population, selection.blocks, selection.scenes, population.all().data());
}

Estimate estimate(const Replay& replay, const Question& question, int min_scenes) {
  return estimate(replay, question, replay.matching(question), min_scenes);
}

Estimate estimate(const Replay& replay, const Question& question, Selection selection, int min_scenes) {
  const Population& population = replay.population();
  Answers answers = replay.answers(question, selection);
  Estimate result{frequency_of(population, answers)};
  Sample sample{std::move(selection.blocks), std::move(answers.no), std::move(answers.yes)};
  for (std::size_t i = 0; i < sample.yes.size(); i++) sample.scenes[i] |= sample.yes[i];
  Tally whole = tally_within(sample, population.all().data());

  struct Candidate {
    std::size_t entry = 0;
    Tally tally;
    double change = 0;
  };
  std::vector<Candidate> rest;
  for (std::size_t entry = 0; entry < replay.entries().size(); entry++)
    if (!replay.is_essential(entry, question)) rest.push_back({entry});
  for (bool narrowed = true; narrowed;) {
    for (Candidate& candidate : rest) {
      candidate.tally = tally_within(sample, replay.agreeing(candidate.entry).data());
      candidate.change = change_in(candidate.tally, whole, result.kept.scenes);
    }
    std::erase_if(rest, [](const Candidate& candidate) { return candidate.change < negligible_change; });
    std::sort(rest.begin(), rest.end(), [](const Candidate& a, const Candidate& b) {
      return std::pair(a.change, a.entry) > std::pair(b.change, b.entry);
    });
    narrowed = false;
    result.beyond = 0;
    for (std::size_t i = 0; i < rest.size() && rest[i].change >= relevant_change && !narrowed; i++) {
      const Bits& agreeing = replay.agreeing(rest[i].entry);
      const int scenes = population.has_copies()
                             ? originals_within(population, sample.blocks, sample.scenes, agreeing.data())
                             : rest[i].tally.copies;
      narrowed = scenes >= min_scenes;
      if (!narrowed) {
        result.beyond = std::max(result.beyond, std::abs(rest[i].tally.share() - 0.5));
        continue;
      }
      narrow(sample, agreeing);
      whole = rest[i].tally;
      result.kept = {whole.share(), scenes};
    }
  }
  return result;
}

double tempered(const Replay& replay, const Question& question, const Frequency& kept) {
  const double prior = frequency_of(replay.population(), replay.answers(question, replay.everything())).yes;
  return ((kept.scenes * kept.yes) + (prior_scenes * prior)) / (kept.scenes + prior_scenes);
}

}  // namespace sg::turing
