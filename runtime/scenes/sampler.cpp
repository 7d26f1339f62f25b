#include "runtime/scenes/sampler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <unordered_map>
#include <unordered_set>

namespace sg {
namespace {

class Sampler {
 public:
  Sampler(const Model& model, const Extent& extent, std::uint64_t seed)
      : model_(&model), grids_(grids_of(model, extent)), bits_(seed) {}

  Scene run() {
    double expected_roots = 0;
    for (std::size_t plane = 0; plane < grids_.size(); plane++)
      expected_roots += model_->planes[plane].root * static_cast<double>(grids_[plane].count());
    check_size(expected_roots);
    for (int plane = 0; plane < static_cast<int>(grids_.size()); plane++) add_roots(plane);
    for (int entry = 0; entry < static_cast<int>(scene_.bricks.size()); entry++) expand(entry);
    return std::move(scene_);
  }

 private:
  /// In [0, 1). The standard fixes its engines' output but not its distributions'.
  double uniform() { return static_cast<double>(bits_() >> 11U) * 0x1p-53; }

  static void check_size(double bricks) {
    if (bricks > max_scene_bricks)
      throw Error(
          fmt::format("the scene passes the limit of {} bricks that are on; use a smaller size or smaller roots",
                      max_scene_bricks));
  }

  void turn_on(const Brick& brick, int parent) {
    if (!on_.insert(brick).second) return;
    scene_.bricks.push_back({.brick = brick, .parent = parent});
    check_size(static_cast<double>(scene_.bricks.size()));
  }

  /// The gaps between roots are geometric.
  void add_roots(int plane) {
    const double root = model_->planes[plane].root;
    if (root == 0) return;
    const auto gap = [&, log_off = std::log1p(-root)] {
      return static_cast<std::int64_t>(std::min(std::log1p(-uniform()) / log_off, 1e18));
    };
    for (std::int64_t index = gap(); index < grids_[plane].count(); index += 1 + gap()) turn_on({plane, index}, -1);
  }

  void expand(int entry) {
    const Plane& plane = model_->planes[scene_.bricks[entry].brick.plane];
    const Expansion* chosen = nullptr;
    double rest = plane.expansions.size() > 1 ? uniform() : 0;
    for (const Expansion& expansion : plane.expansions) {
      if (expansion.probability > 0 && rest >= 0) chosen = &expansion;
      rest -= expansion.probability;
    }
    if (chosen == nullptr) return;
    scene_.bricks[entry].rule = chosen->rule;
    for (const Slot& slot : plane.shared) fill(entry, slot);
    for (const Slot& slot : chosen->slots) fill(entry, slot);
  }

  void fill(int entry, const Slot& slot) {
    double rest = uniform();
    for (const Patch& patch : slot.patches)
      for (const Patch::Target& target : patch.targets) {
        rest -= slot.keep * target.probability;
        if (rest >= 0) continue;
        place(entry, target.plane, *patch.stencil);
        return;
      }
  }

  void place(int entry, int plane, const Stencil& stencil) {
    const Grid& grid = grids_[plane];
    if (stencil.anywhere) {
      turn_on({plane, static_cast<std::int64_t>(uniform() * static_cast<double>(grid.count()))}, entry);
      return;
    }
    const std::vector<double>& totals = running_totals(stencil);
    const auto tap = static_cast<std::size_t>(std::ranges::upper_bound(totals, uniform()) - totals.begin());
    if (tap == totals.size()) return;
    const Brick parent = scene_.bricks[entry].brick;
    Offset at = anchor(grids_[parent.plane], grids_[parent.plane].position(parent.index), grid);
    for (int axis = 0; axis < 3; axis++) at[axis] += stencil.taps[tap].offset[axis];
    if (grid.contains(at)) turn_on({plane, grid.index(at)}, entry);
  }

  const std::vector<double>& running_totals(const Stencil& stencil) {
    std::vector<double>& totals = totals_[&stencil];
    if (totals.empty())
      for (const Stencil::Tap& tap : stencil.taps)
        totals.push_back((totals.empty() ? 0 : totals.back()) + tap.probability);
    return totals;
  }

  const Model* model_;
  std::vector<Grid> grids_;
  std::mt19937_64 bits_;
  std::unordered_set<Brick, BrickHash> on_;
  std::unordered_map<const Stencil*, std::vector<double>> totals_;
  Scene scene_;
};

}  // namespace

Scene sample_scene(const Model& model, const Extent& extent, std::uint64_t seed) {
  return Sampler(model, extent, seed).run();
}

}  // namespace sg
