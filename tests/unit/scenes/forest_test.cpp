#include "runtime/scenes/forest.h"

#include <doctest/doctest.h>

#include <random>

namespace {

constexpr int nodes = 6;
constexpr int votes_each = 3;

/// -1 if the choices make a cycle.
double weight_of(const std::vector<sg::Vote>& votes, const std::vector<int>& chosen) {
  double total = 0;
  for (int node = 0; node < nodes; node++) {
    int ancestor = node;
    for (int i = 0; i < nodes && ancestor >= 0; i++) ancestor = votes[chosen[ancestor]].parent;
    if (ancestor >= 0 || votes[chosen[node]].child != node) return -1;
    total += votes[chosen[node]].weight;
  }
  return total;
}

}  // namespace

TEST_CASE("the forest is the heaviest of all") {
  std::mt19937 bits(1);
  for (int trial = 0; trial < 300; trial++) {
    std::vector<sg::Vote> votes;
    for (int i = 0; i < nodes * votes_each; i++)
      votes.push_back(i % votes_each == 0 ? sg::Vote{i / votes_each, -1, static_cast<double>(bits() % 5)}
                                          : sg::Vote{i / votes_each, static_cast<int>(bits() % nodes),
                                                     static_cast<double>(bits() % 20)});
    double best = 0;
    for (int code = 0; code < 729; code++) {
      std::vector<int> chosen;
      for (int node = 0, rest = code; node < nodes; node++, rest /= votes_each)
        chosen.push_back((node * votes_each) + (rest % votes_each));
      best = std::max(best, weight_of(votes, chosen));
    }
    CHECK(weight_of(votes, sg::heaviest_forest(nodes, votes)) == best);
  }
}
