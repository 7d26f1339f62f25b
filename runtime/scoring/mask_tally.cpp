#include "runtime/scoring/mask_tally.h"

#include <fmt/core.h>

#include <cmath>

#include "runtime/grammar/grid.h"
#include "runtime/support/error.h"

namespace sg {
namespace {

/// The part of a ball that lies in one row.
struct Chord {
  int y = 0, z = 0;
  int reach = 0;
};

std::vector<Chord> ball(const ImageLayout& layout, double radius) {
  constexpr double most_samples = 1e5;
  const auto reach = [&](int axis, double distance) {
    return static_cast<int>(std::min((distance / layout.spacing[axis]) + 1e-9, layout.size[axis] - 1.0));
  };
  if ((2.0 * reach(0, radius) + 1) * (2.0 * reach(1, radius) + 1) * (2.0 * reach(2, radius) + 1) > most_samples)
    throw Error(fmt::format("--within {:g} spans more than {:g} samples of a mask", radius, most_samples));
  std::vector<Chord> chords;
  for (int z = -reach(2, radius); z <= reach(2, radius); z++) {
    for (int y = -reach(1, radius); y <= reach(1, radius); y++) {
      const double left = (radius * radius) - std::pow(y * layout.spacing[1], 2) - std::pow(z * layout.spacing[2], 2);
      if (left > -1e-9 * radius * radius || left == 0)
        chords.push_back({y, z, reach(0, std::sqrt(std::max(left, 0.0)))});
    }
  }
  return chords;
}

}  // namespace

void tally_mask(const ImageLayout& layout, std::span<const float> probabilities, std::span<const float> mask,
                double within, const Tally& tally) {
  const Grid grid{.size = layout.size, .axes = 3};
  const std::vector<Chord> chords = ball(layout, within);
  std::vector<char> near(mask.size());
  for (std::int64_t sample = 0; sample < std::ssize(mask); sample++) {
    if (!(mask[sample] > 0)) continue;
    const auto [x, y, z] = grid.position(sample);
    float best = 0;
    for (const Chord& chord : chords) {
      const Offset first{std::max(x - chord.reach, 0), y + chord.y, z + chord.z};
      if (!grid.contains(first)) continue;
      const int count = std::min(x + chord.reach + 1, layout.size[0]) - first[0];
      best = std::max(best, std::ranges::max(probabilities.subspan(grid.index(first), count)));
      std::fill_n(&near[grid.index(first)], count, 1);
    }
    tally[Tally::Reached][Tally::bin_of_probability(best)]++;
  }
  for (std::size_t sample = 0; sample < mask.size(); sample++) {
    if (std::isnan(mask[sample])) continue;
    const int bin = Tally::bin_of_probability(probabilities[sample]);
    tally[mask[sample] > 0 ? Tally::On : Tally::Off][bin]++;
    if (near[sample] != 0) tally[Tally::Near][bin]++;
  }
}

}  // namespace sg
