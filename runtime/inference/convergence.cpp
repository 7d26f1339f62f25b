#include "runtime/inference/convergence.h"

#include <array>
#include <cmath>
#include <utility>

#include "runtime/inference/cell_records.h"

namespace sg::bp {
namespace {

struct Level {
  Damping damping;
  int patience;  ///< Rounds without progress before the next level. A large residual counts for several.
};

constexpr auto levels =
    std::to_array<Level>({{{0, false}, 12}, {{1, true, true}, 48}, {{1, true}, 64}, {{2, true}, 0}});
constexpr int fully_damped = 2;
constexpr double progress = 0.9;
constexpr double large_residual = 0.1;
// Where more of the bricks are on, more would be left unsettled by the same share of the expected count.
constexpr double largest_density = 0.015;
constexpr double least_mass = 1e-6;
constexpr double rounding_noise = 1e-6;

/// Overlapping parents can count the same evidence so often that much of the image turns on. That drains fastest
/// without damping, but if it comes back, only damping every edge stops it.
bool flood_has_drained(const Movement& now, double peak) {
  constexpr double least_flood = 1000;
  return peak > std::max(least_flood, now.bricks / 10) && now.mass < peak / 30;
}

}  // namespace

double Convergence::record(std::span<const Movement> symbols) {
  trends_.resize(symbols.size());
  double residual = 0;
  bool advancing = false;
  for (std::size_t symbol = 0; symbol < symbols.size(); symbol++) {
    const auto [change, mass, bricks] = symbols[symbol];
    const double own = change / std::clamp(mass, least_mass, std::max(100.0, bricks * largest_density));
    const Trend last = std::exchange(trends_[symbol], {mass, mass - trends_[symbol].mass,
                                                       std::max(mass, trends_[symbol].peak), trends_[symbol].floods});
    if (flood_has_drained(symbols[symbol], last.peak)) {
      trends_[symbol].peak = 0;
      floods_ = std::max(floods_, ++trends_[symbol].floods);
    }
    const double gain = trends_[symbol].gain;
    // Messages on their way along a chain move the beliefs one way, round after round. That is no stall.
    const bool one_way =
        change >= cell::newly_reached ? gain >= 0 : std::abs(gain) > change / 2 && gain * last.gain > 0;
    if (own > residual) advancing = one_way;
    residual = std::max(residual, own);
  }
  const bool noise = residual < rounding_noise;
  if (!noise) residual *= 1 << damping().halvings;

  if (residual < best_ * progress || noise) {
    best_ = residual;
    stalled_rounds_ = 0;
  } else if (!advancing) {
    stalled_rounds_ += residual > large_residual ? 4 : 1;
  }
  const bool stalled = level_ + 1 < std::ssize(levels) && stalled_rounds_ >= levels[level_].patience;
  if (stalled || (floods_ > 1 && level_ < fully_damped)) {
    level_ = std::max(level_ + 1, floods_ > 0 ? fully_damped : 0);
    stalled_rounds_ = 0;
    best_ = std::numeric_limits<double>::infinity();
  }
  return std::min(residual, 1.0);
}

Damping Convergence::damping() const { return levels[level_].damping; }

}  // namespace sg::bp
