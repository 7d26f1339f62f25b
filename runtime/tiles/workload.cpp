#include "runtime/tiles/workload.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/data_models/observer.h"

namespace sg {
namespace {

constexpr double bytes_per_point = 20;  ///< A symbol's picture, and objects at a few points in a hundred.
constexpr double bytes_per_pixel = 3;   ///< The overlay.
constexpr double owner_bytes_per_brick = 0.25;

/// Each region that is given in part holds a posterior, its rounding errors and the posterior without the region.
double posterior_copies(const Model& model, const Workload& work) {
  const auto is_partial = [&](const Region& region) {
    const std::vector<Block> blocks = blocks_of(model, work.layout.extent(), region);
    return blocks.size() > 1 || blocks[0].count() > 1;
  };
  const auto partial =
      std::ranges::count_if(work.givens, [&](const Given& given) { return given.on && is_partial(given.region); });
  const double for_givens = std::clamp((3.0 * static_cast<double>(partial)) - 1, 0.0, 8.0);
  return for_givens + (std::ranges::any_of(work.questions, is_partial) ? (partial > 0 ? 3 : 1) : 0);
}

std::set<int> planes_with_added_evidence(const Model& model, const Workload& work) {
  std::set<int> planes;
  for (const int symbol : work.symbols_with_evidence)
    for (int i = 0; i < model.symbols[symbol].count; i++) planes.insert(model.symbols[symbol].first + i);
  for (const Given& given : work.givens) planes.insert(given.region.planes.begin(), given.region.planes.end());
  for (const Region& region : work.questions) planes.insert(region.planes.begin(), region.planes.end());
  return planes;
}

}  // namespace

void within_memory(const std::function<void()>& work) try { work(); } catch (const Cancelled&) {
  throw;
} catch (const ImpossibleEvidence&) {
  throw;
} catch (const Error& error) {
  throw TooLarge(error.what());
}

double command_bytes(const Model& model, const Workload& work) {
  ImageLayout layout = work.layout;
  layout.size = work.tile.value_or(layout.size);
  const std::vector<Grid> grids = grids_of(model, layout.extent());
  double bricks = 0;
  double points = 0;
  for (const Grid& grid : grids) {
    bricks += static_cast<double>(grid.count());
    points = std::max(points, static_cast<double>(grid.count()));
  }
  double floats = work.has_image
                      ? static_cast<double>(layout.samples()) * (layout.channels + (work.feature_bytes / sizeof(float)))
                      : 0;
  floats += bricks * posterior_copies(model, work);
  // The log ratios, and the engine's own form of them.
  for (const int plane : planes_with_added_evidence(model, work))
    floats += 2 * static_cast<double>(grids[plane].count());
  return program_bytes + (floats * sizeof(float)) + (bricks * owner_bytes_per_brick) + (points * bytes_per_point) +
         (bytes_per_pixel * std::min(1.0 * layout.size[0] * layout.size[1], 0x1p26));
}

double feature_bytes(const Observer& observer, std::span<const int> planes, const ImageLayout& layout) {
  std::map<std::string, double> shared;
  for (const int plane : planes) {
    if (!observer.observes(plane)) continue;
    const Needs needs = observer.data_model(plane).needs(layout);
    shared[needs.features] = needs.feature_bytes;
  }
  double bytes = 0;
  for (const auto& [name, own] : shared) bytes += own;
  return bytes;
}

}  // namespace sg
