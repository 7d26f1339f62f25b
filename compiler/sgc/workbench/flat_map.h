#pragma once

#include "runtime/scenes/session.h"

namespace sgc {

/// How probable a symbol is at each position, as levels to draw. A volume shows its largest value along z.
struct FlatMap {
  int width = 1;
  int height = 1;
  double step = 1;
  float peak = 0;
  std::vector<std::uint8_t> levels;  ///< [y, x]: 255 times the square root of the share of the peak.
};

FlatMap flat_map(const sg::Session& session, int symbol);

/// How many of a symbol's bricks are expected to be on.
double expected_count(const sg::Session& session, int symbol);

}  // namespace sgc
