#include "runtime/inference/convergence.h"

#include <array>

namespace sg::bp {
namespace {

struct Level {
  Damping damping;
  int patience;  ///< Rounds without progress before the next level. A large residual counts for several.
};

constexpr auto levels = std::to_array<Level>({{{0, false}, 12}, {{1, false}, 24}, {{1, true}, 48}, {{2, true}, 0}});
constexpr double progress = 0.9;
constexpr double large_residual = 0.1;
// Where more of the bricks are on, more would be left unsettled by the same share of the expected count.
constexpr double largest_density = 0.015;
constexpr double least_mass = 1e-6;
constexpr double rounding_noise = 1e-6;

}  // namespace

double Convergence::record(std::span<const Movement> symbols) {
  double residual = 0;
  for (const auto& [change, mass, bricks] : symbols)
    residual = std::max(residual, change / std::clamp(mass, least_mass, std::max(100.0, bricks * largest_density)));
  const bool noise = residual < rounding_noise;
  if (!noise) residual *= 1 << damping().halvings;

  if (residual < best_ * progress || noise) {
    best_ = residual;
    stalled_rounds_ = 0;
  } else if (stalled_rounds_ += residual > large_residual ? 4 : 1;
             level_ + 1 < std::ssize(levels) && stalled_rounds_ >= levels[level_].patience) {
    level_++;
    stalled_rounds_ = 0;
    best_ = std::numeric_limits<double>::infinity();
  }
  return std::min(residual, 1.0);
}

Damping Convergence::damping() const { return levels[level_].damping; }

}  // namespace sg::bp
