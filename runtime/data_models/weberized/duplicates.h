#pragma once

#include "runtime/grammar/parse_scorer.h"

namespace sg::weberized {

/// An object's box, or else its window.
struct Footprint {
  int proposal = 0;
  std::array<double, 2> middle{};
  std::array<double, 2> size{};
  double most_overlap = 1;
};

/// Marks each of these scored proposals that overlaps a better one by more than it may, and sorts the
/// footprints, best first.
void mark_duplicates(std::vector<Footprint>& footprints, std::span<Proposal> proposals);

}  // namespace sg::weberized
