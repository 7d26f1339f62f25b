#include "runtime/data_models/log_ratios.h"

#include <fmt/core.h>

#include <cmath>

#include "runtime/data_models/pixel_model.h"

namespace sg {

void add_log_ratios(std::span<float> sum, std::span<const float> more, const Symbol& symbol) {
  for (std::size_t i = 0; i < sum.size(); i++) {
    if (std::isnan(more[i])) continue;
    if (std::isinf(more[i]) && sum[i] == -more[i])
      throw ImpossibleEvidence(fmt::format("the evidence forces a brick of {} both on and off", symbol.name));
    const double total = (std::isnan(sum[i]) ? 0.0 : sum[i]) + more[i];
    sum[i] = std::isinf(total) ? static_cast<float>(total) : finite_ratio(total);
  }
}

}  // namespace sg
