#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "tests/oracle/oracle.h"
#include "tests/oracle/shape.h"

namespace sg::oracle {

double distance(const Answer& a, const Answer& b) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (a.possible != b.possible || a.marginals.size() != b.marginals.size()) return infinity;
  double largest = 0;
  for (std::size_t node = 0; node < a.marginals.size(); node++) {
    const double difference = std::abs(a.marginals[node] - b.marginals[node]);
    largest = std::max(largest, std::isnan(difference) ? infinity : difference);
  }
  return largest;
}

std::optional<Answer> only_fixed_point(const Graph& graph, std::span<const float> evidence) {
  std::optional<Answer> from_empty = propagate(graph, evidence);
  if (!from_empty || is_forest(graph)) return from_empty;
  const std::vector<double> full(graph.nodes.size(), 1);
  std::vector<double> patchy(graph.nodes.size());
  std::mt19937 random(1);
  std::ranges::generate(patchy, [&] { return random() % 3 == 0 ? 1 : 0; });
  for (const std::vector<double>& guess : {full, patchy}) {
    const std::optional<Answer> other = propagate(graph, evidence, guess);
    if (!other || distance(*from_empty, *other) > 1e-6) return std::nullopt;
  }
  return from_empty;
}

}  // namespace sg::oracle
