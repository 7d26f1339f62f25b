#include "compiler/sgc/workbench/flat_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sgc {

FlatMap flat_map(const sg::Session& session, int symbol) {
  auto [grid, values] = session.at_least_one(symbol);
  const std::size_t area = static_cast<std::size_t>(grid.size[0]) * grid.size[1];
  for (std::size_t i = area; i < values.size(); i++) values[i % area] = std::max(values[i % area], values[i]);
  values.resize(area);
  FlatMap map{grid.size[0], grid.size[1], grid.step, std::ranges::max(values), std::vector<std::uint8_t>(area)};
  if (const float peak = map.peak; peak > 0)
    std::ranges::transform(values, map.levels.begin(),
                           [peak](float value) { return static_cast<std::uint8_t>(255.5F * std::sqrt(value / peak)); });
  return map;
}

double expected_count(const sg::Session& session, int symbol) {
  const sg::SymbolPlanes& planes = session.model().symbols[symbol];
  double count = 0;
  for (int plane = planes.first; plane < planes.first + planes.count; plane++) {
    const std::span<const float> marginal = session.marginal(plane);
    count += std::reduce(marginal.begin(), marginal.end(), 0.0);
  }
  return count;
}

}  // namespace sgc
