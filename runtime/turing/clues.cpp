#include "runtime/turing/clues.h"

#include <algorithm>
#include <cmath>

#include "runtime/turing/estimate.h"
#include "runtime/turing/regression.h"

namespace sg::turing {
namespace {

float log_odds(double probability) {
  const double held = std::clamp(probability, 0.02, 0.98);
  return static_cast<float>(std::log(held / (1 - held)));
}

void for_each_bit(Word word, const auto& visit) {
  for (; word != 0; word &= word - 1) visit(std::countr_zero(word));
}

}  // namespace

void Clues::add(const Entry& entry) {
  if (entry.answer == Truth::Ambiguous) return;
  replay_.add(entry);
  const Bits& agreeing = replay_.agreeing(replay_.entries().size() - 1);
  for (std::size_t block = 0; block < agreeing.size(); block++)
    for_each_bit(~agreeing[block], [&](int bit) { disagreements_[(block * word_bits) + bit]++; });
}

std::vector<double> Clues::neighbours(const Selection& selection, const Answers& answers) const {
  std::vector<std::array<int, 2>> counts(replay_.entries().size() + 1);
  for (std::size_t i = 0; i < selection.blocks.size(); i++) {
    const std::uint16_t* distances = &disagreements_[std::size_t{selection.blocks[i]} * word_bits];
    for_each_bit(answers.no[i], [&](int bit) { counts[distances[bit]][0]++; });
    for_each_bit(answers.yes[i], [&](int bit) { counts[distances[bit]][1]++; });
  }
  std::vector<double> shares;
  for (const double factor : {0.75, 0.5, 0.25}) {
    double weight = 1;
    std::array<double, 2> sums{1, 1};
    for (const auto& [no, yes] : counts) {
      sums = {sums[0] + (weight * no), sums[1] + (weight * yes)};
      if (weight < 1 || no + yes > 0) weight *= factor;
    }
    shares.push_back(sums[1] / (sums[0] + sums[1]));
  }
  return shares;
}

std::vector<float> Clues::about(const Question& question) const {
  const Selection matching = replay_.matching(question);
  const Answers close = replay_.answers(question, matching);
  const Answers all = replay_.answers(question, replay_.everything());
  const Frequency essential = frequency_of(replay_.population(), close);
  const Frequency kept = estimate(replay_, question, min_scenes_).kept;
  const std::vector<double> near = neighbours(matching, close);
  const double fit = regress_on_history(replay_, matching, close);
  const double wide_fit = regress_on_history(replay_, replay_.everything(), all);

  std::vector<float> features{log_odds((kept.yes + near[0] + fit + wide_fit) / 4)};
  for (const double share : {essential.yes, kept.yes, fit, wide_fit, frequency_of(replay_.population(), all).yes,
                             estimate(replay_, question, min_scenes_ / 4).kept.yes})
    features.push_back(log_odds(share));
  for (const double share : near) features.push_back(log_odds(share));
  for (const double share : neighbours(replay_.everything(), all)) features.push_back(log_odds(share));
  for (const int scenes : {essential.scenes, kept.scenes}) features.push_back(static_cast<float>(scenes));
  describe(question, features);
  return features;
}

void Clues::describe(const Question& question, std::vector<float>& features) const {
  const Question& place = question.locates() ? question : replay_.origin(question.object);
  const Box& window = replay_.population().vocabulary().windows[place.window];
  features.insert(features.end(), {window.x0, window.y0, window.x1, window.y1, window.area()});

  // Each is a count of yes less one of no.
  int overall = 0;
  int same_type = 0;
  int same_kind = 0;
  int same_attribute = 0;
  int essential = 0;
  int instances = 0;
  int last = 0;
  for (std::size_t i = 0; i < replay_.entries().size(); i++) {
    const Entry& entry = replay_.entries()[i];
    last = entry.answer == Truth::Yes ? 1 : -1;
    overall += last;
    same_type += entry.question.type == place.type ? last : 0;
    same_kind += entry.question.kind == question.kind ? last : 0;
    same_attribute += entry.question.attribute == question.attribute ? last : 0;
    essential += replay_.is_essential(i, question) ? last : 0;
    instances += entry.instantiates() && entry.question.type == place.type ? 1 : 0;
  }
  for (const int number : {static_cast<int>(question.kind), place.type, question.attribute, question.alternative,
                           question.relationship, static_cast<int>(replay_.entries().size()), overall, same_type,
                           same_kind, same_attribute, essential, instances, last})
    features.push_back(static_cast<float>(number));
}

}  // namespace sg::turing
