#include "runtime/learning/objective.h"

#include <cmath>
#include <limits>

#include "runtime/grammar/checks.h"
#include "runtime/grammar/links.h"

namespace sg::em {
namespace {

constexpr double impossible = -std::numeric_limits<double>::infinity();
constexpr int most_cycles = 30;
constexpr int most_probes = 40;
constexpr double precision = 1e-3;    ///< Of the first step.
constexpr double least_gain = 1e-10;  ///< In nats an event.

double total(std::span<const Term* const> terms) {
  double sum = 0;
  for (const Term* term : terms) sum += value_of(*term);
  return sum;
}

/// Moves to a nearby maximum of the terms along a direction, whose length is the first step. Returns the gain.
double search_line(Unknowns& unknowns, const std::map<int, double>& direction, std::span<const Term* const> terms) {
  std::map<int, double> origin;
  for (const auto& [unknown, length] : direction) origin[unknown] = unknowns.value(unknown);
  const auto move_to = [&](double at) {
    for (const auto& [unknown, length] : direction) unknowns.set(unknown, origin[unknown] + (at * length));
  };
  const double first = total(terms);
  double at = 0;
  double best = first;
  const auto probe = [&](double candidate) {
    move_to(candidate);
    const double value = total(terms);
    // Rounding noise must not move a number that the counts say nothing about.
    if (value > best + (1e-14 * std::abs(value))) std::tie(at, best) = std::pair(candidate, value);
    return value;
  };
  double step = 1;
  for (int i = 0; i < most_probes && step > precision; i++) {
    const double centre = at;
    const double middle = best;
    const double above = probe(centre + step);
    const double below = at == centre ? probe(centre - step) : impossible;
    if (at != centre) {
      step *= 2;
      continue;
    }
    const double bend = (2 * middle) - above - below;
    if (std::isfinite(bend) && bend > 0) probe(centre + (step * (above - below) / (2 * bend)));
    step /= 12;
  }
  move_to(at);
  return best > first ? best - first : 0;
}

void climb_together(Unknowns& unknowns, std::span<const Term* const> terms) {
  std::map<int, std::vector<const Term*>> terms_of;
  double events = 0;
  for (const Term* term : terms) {
    events += term->count;
    for (const int unknown : term->unknowns)
      if (!unknowns.all()[unknown].share) terms_of[unknown].push_back(term);
  }
  for (int cycle = 0; cycle < most_cycles; cycle++) {
    std::map<int, double> moved;
    double gain = 0;
    for (const auto& [unknown, own] : terms_of) {
      const double before = unknowns.value(unknown);
      const double size = std::max(std::abs(before), std::abs(unknowns.all()[unknown].start) / 10);
      gain += search_line(unknowns, {{unknown, size > 0 ? size / 10 : 0.01}}, own);
      moved[unknown] = unknowns.value(unknown) - before;
    }
    if (terms_of.size() == 1 || gain <= least_gain * events) return;
    // Numbers that trade off zigzag along a ridge, and a whole cycle's move points along it.
    search_line(unknowns, moved, terms);
  }
}

}  // namespace

double value_of(const Term& term) try {
  const double value = term.value();
  return std::isnan(value) ? impossible : value;
} catch (const Refusal&) {
  return impossible;
}

std::vector<int> linked_sets(std::span<const std::set<int>> sets) {
  Links links(sets.size());
  std::map<int, int> first_with;
  for (int i = 0; i < std::ssize(sets); i++)
    for (const int element : sets[i]) {
      const int first = first_with.try_emplace(element, i).first->second;
      links[first].push_back(i);
      links[i].push_back(first);
    }
  return cycle_groups(links);
}

void climb(Unknowns& unknowns, std::span<const Term> terms) {
  std::vector<std::set<int>> sets;
  for (const Term& term : terms) sets.push_back(term.unknowns);
  const std::vector<int> labels = linked_sets(sets);
  std::map<int, std::vector<const Term*>> groups;
  for (std::size_t i = 0; i < terms.size(); i++) groups[labels[i]].push_back(&terms[i]);
  for (const auto& [label, group] : groups) climb_together(unknowns, group);
}

}  // namespace sg::em
