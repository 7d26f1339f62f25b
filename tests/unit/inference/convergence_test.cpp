#include "runtime/inference/convergence.h"

#include <doctest/doctest.h>

#include <cmath>

namespace sg::bp {
namespace {

/// The damping after rounds in which one symbol's expected count takes these values.
Damping damping_after(std::initializer_list<double> masses) {
  Convergence convergence;
  for (double last = 0; const double mass : masses) {
    convergence.record(std::array{Movement{std::abs(mass - last), mass, 1e5}});
    last = mass;
  }
  return convergence.damping();
}

TEST_CASE("one flood drains undamped, and a second is answered by damping every edge") {
  CHECK(damping_after({5e4, 1e4, 500, 100}) == Damping{});
  CHECK(damping_after({5e4, 1e4, 500, 4e4, 1e4, 500}) == Damping{1, true, false});
}

TEST_CASE("swings in a few of the bricks are an ordinary stall") {
  CHECK(damping_after({900, 9, 900, 9}) == Damping{1, true, true});
}

}  // namespace
}  // namespace sg::bp
