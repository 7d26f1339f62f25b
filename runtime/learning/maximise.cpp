#include "runtime/learning/maximise.h"

#include <cmath>
#include <list>

#include "runtime/grammar/stencils.h"
#include "runtime/learning/shares.h"
#include "runtime/learning/spread.h"

namespace sg::em {
namespace {

using Op = Expression::Op;

/// Shares out the counts of results among alternatives, where several may give the same result.
template <class Result>
void credit(Draw& draw, const Model& model, const std::vector<std::map<Result, double>>& given_alternative,
            const std::map<Result, double>& counts) {
  std::map<Result, double> overall;
  std::vector<double> prior;
  for (std::size_t i = 0; i < given_alternative.size(); i++) {
    prior.push_back(evaluate(model, draw.plane, *draw.outcomes[i].probability));
    for (const auto& [result, probability] : given_alternative[i]) overall[result] += prior[i] * probability;
  }
  for (std::size_t i = 0; i < given_alternative.size(); i++)
    for (const auto& [result, probability] : given_alternative[i])
      if (overall[result] > 0 && counts.contains(result))
        draw.outcomes[i].count += counts.at(result) * prior[i] * probability / overall[result];
}

/// Turns counts into draws and terms, whose expressions are those of the unknowns' grammar.
class Likelihood {
 public:
  Likelihood(Unknowns& unknowns, std::vector<Term> terms) : unknowns_(unknowns), terms_(std::move(terms)) {}

  void add_plane(int index, const Plane& plane, const Counts::Plane& counts) {
    const Symbol& symbol = unknowns_.grammar().symbols[plane.symbol];
    add({index, {{&symbol.root, counts.rooted}, {nullptr, counts.bricks - counts.rooted}}});
    Draw rules{index};
    std::optional<double> omitted;
    for (std::size_t i = 0; i < plane.expansions.size(); i++) {
      if (const std::optional<Expression>& probability = symbol.rules[plane.expansions[i].rule].probability)
        rules.outcomes.push_back({&*probability, counts.expansions[i].picked});
      else
        omitted = omitted.value_or(0) + counts.expansions[i].picked;
    }
    if (omitted) rules.outcomes.push_back({nullptr, *omitted});
    add(std::move(rules));
  }

  void add_child(const ChildTally& tally) {
    const Child& child = child_at(unknowns_.scope(), tally.plane, tally.origin);
    add({tally.plane, {{&child.keep, tally.kept}, {nullptr, tally.dropped}}});
    for (int i = 0; i < std::ssize(tally.values); i++) {
      Child copy = child;
      add_value_choices(tally, i, child.attributes[i], copy, copy.attributes[i]);
      terms_.push_back(value_term(unknowns_, tally.plane, child, i, tally.values[i]));
    }
    if (child.place.kind == Place::Kind::Choice) add_place_choice(tally, child);
    if (child.place.kind == Place::Kind::Normal)
      for (const auto& [step, counts] : tally.offsets)
        terms_.push_back(spread_term(unknowns_, tally.plane, child, step, counts, true));
  }

  double solve() {
    std::erase_if(terms_, [](const Term& term) { return term.unknowns.empty() || !(term.count > 0); });
    std::vector<double> before;
    for (const Term& term : terms_) before.push_back(value_of(term));
    const std::list<Shares> shares = add_share_terms();
    const std::span<const Term> share_terms = std::span(terms_).subspan(before.size());
    for (const Term& term : share_terms) value_of(term);
    climb(unknowns_, terms_);
    // The last numbers that the climb tried are not the ones that it chose.
    for (const Term& term : share_terms) value_of(term);

    double change = 0;
    for (const Shares& group : shares) change = std::max(change, group.change());
    std::map<std::set<int>, std::pair<double, double>> gain_and_count;
    for (std::size_t i = 0; i < before.size(); i++) {
      gain_and_count[terms_[i].unknowns].first += value_of(terms_[i]) - before[i];
      gain_and_count[terms_[i].unknowns].second += terms_[i].count;
    }
    for (const auto& [unknowns, sums] : gain_and_count)
      change = std::max(change, std::sqrt(2 * std::abs(sums.first) / (sums.second + negligible_events)));
    return change;
  }

 private:
  void add(Draw draw) {
    std::set<int> found;
    for (const Draw::Outcome& outcome : draw.outcomes)
      if (outcome.probability != nullptr) unknowns_.collect(*outcome.probability, found);
    if (found.empty()) return;
    draws_.push_back(std::move(draw));
    unknowns_of_draws_.push_back(std::move(found));
  }

  /// `twin` is the same part of the value in `copy`, where each alternative in turn is made certain.
  void add_value_choices(const ChildTally& tally, int attribute, const Expression& part, const Child& copy,
                         Expression& twin) {
    for (std::size_t i = 0; i < part.operands.size(); i++)
      add_value_choices(tally, attribute, part.operands[i], copy, twin.operands[i]);
    if (part.op != Op::Choice) return;
    Draw draw{tally.plane};
    std::vector<ValueCounts> given_alternative;
    for (std::size_t chosen = 1; chosen < part.operands.size(); chosen += 2) {
      for (std::size_t i = 1; i < part.operands.size(); i += 2) twin.operands[i] = {.value = i == chosen ? 1.0 : 0.0};
      given_alternative.push_back(value_probabilities(unknowns_.scope(), tally.plane, copy, attribute));
      draw.outcomes.push_back({&part.operands[chosen]});
    }
    for (std::size_t i = 1; i < part.operands.size(); i += 2) twin.operands[i] = part.operands[i];
    credit(draw, unknowns_.scope(), given_alternative, tally.values[attribute]);
    add(std::move(draw));
  }

  void add_place_choice(const ChildTally& tally, const Child& child) {
    const Model& model = unknowns_.scope();
    Allowance candidates(limits::candidates, "places that its children could take");
    StencilMaker maker(candidates);
    Draw draw{tally.plane};
    for (const Expression& probability : child.place.numbers) draw.outcomes.push_back({&probability});
    for (const auto& [step, counts] : tally.offsets) {
      std::vector<OffsetCounts> given_alternative;
      for (const Place::Vector& vector : child.place.vectors) {
        const SharedStencil stencil = maker.make({&model, tally.plane}, frame_of(model, tally.plane),
                                                 {.vectors = {vector}}, static_cast<int>(vector.size()), step);
        given_alternative.push_back({{stencil->taps[0].offset, 1}});
      }
      credit(draw, model, given_alternative, counts);
    }
    add(std::move(draw));
  }

  std::list<Shares> add_share_terms() {
    const std::vector<int> labels = linked_sets(unknowns_of_draws_);
    std::map<int, std::pair<std::set<int>, std::vector<Draw>>> groups;
    for (std::size_t i = 0; i < draws_.size(); i++) {
      groups[labels[i]].first.merge(unknowns_of_draws_[i]);
      groups[labels[i]].second.push_back(std::move(draws_[i]));
    }
    std::list<Shares> all;
    for (auto& [label, group] : groups) {
      Shares& shares = all.emplace_back(unknowns_, std::move(group.second));
      terms_.push_back({group.first, shares.count(), [&shares] { return shares.solve(); }});
    }
    return all;
  }

  Unknowns& unknowns_;
  std::vector<Term> terms_;
  std::vector<Draw> draws_;
  std::vector<std::set<int>> unknowns_of_draws_;
};

}  // namespace

double maximise(Unknowns& unknowns, const Model& model, const Counts& counts, std::vector<Term> further) {
  Likelihood likelihood(unknowns, std::move(further));
  for (int plane = 0; plane < std::ssize(model.planes); plane++)
    likelihood.add_plane(plane, model.planes[plane], counts.planes[plane]);
  for (const ChildTally& tally : tally_children(model, counts)) likelihood.add_child(tally);
  return likelihood.solve();
}

}  // namespace sg::em
