#include "runtime/data_models/windows/stored_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/support/error.h"

namespace sg::windows {

const std::vector<double>& stored_table(const Weights& weights, const std::string& name, std::size_t size,
                                        double limit) {
  const auto found = weights.tables.find(name);
  if (found == weights.tables.end() || found->second.size() != size ||
      std::ranges::any_of(found->second, [&](double value) { return !(std::abs(value) <= limit); }))
    throw Error(
        fmt::format("its weights are damaged: the table `{}` should hold {} numbers within ±{:g}", name, size, limit));
  return found->second;
}

}  // namespace sg::windows
