#include "compiler/sgc/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/sgc/console.h"
#include "runtime/inference/footprint.h"

namespace sgc {
namespace {

constexpr double program_bytes = 96 * 0x1p20;  ///< Mostly LLVM.
constexpr double bytes_per_point = 20;         ///< A symbol's picture, and objects at a few points in a hundred.
constexpr double bytes_per_pixel = 3;          ///< The overlay.
constexpr double owner_bytes_per_brick = 0.25;

/// Each region that is given in part holds a posterior, its rounding errors and the posterior without the region.
double posterior_copies(const sg::Model& model, const Workload& work) {
  const auto is_partial = [&](const sg::Region& region) {
    const std::vector<sg::Block> blocks = sg::blocks_of(model, work.layout.extent(), region);
    return blocks.size() > 1 || blocks[0].count() > 1;
  };
  const auto partial =
      std::ranges::count_if(work.givens, [&](const sg::Given& given) { return given.on && is_partial(given.region); });
  const double for_givens = std::clamp((3.0 * static_cast<double>(partial)) - 1, 0.0, 8.0);
  return for_givens + (std::ranges::any_of(work.questions, is_partial) ? (partial > 0 ? 3 : 1) : 0);
}

std::set<int> planes_with_added_evidence(const sg::Model& model, const Workload& work) {
  std::set<int> planes;
  for (const int symbol : work.symbols_with_evidence)
    for (int i = 0; i < model.symbols[symbol].count; i++) planes.insert(model.symbols[symbol].first + i);
  for (const sg::Given& given : work.givens) planes.insert(given.region.planes.begin(), given.region.planes.end());
  for (const sg::Region& region : work.questions) planes.insert(region.planes.begin(), region.planes.end());
  return planes;
}

}  // namespace

double command_bytes(const sg::Model& model, const Workload& work) {
  const sg::ImageLayout& layout = work.layout;
  const std::vector<sg::Grid> grids = sg::grids_of(model, layout.extent());
  double bricks = 0;
  double points = 0;
  for (const sg::Grid& grid : grids) {
    bricks += static_cast<double>(grid.count());
    points = std::max(points, static_cast<double>(grid.count()));
  }
  double floats = work.has_image ? static_cast<double>(layout.samples()) * layout.channels : 0;
  floats += bricks * posterior_copies(model, work);
  // The log ratios, and the engine's own form of them.
  for (const int plane : planes_with_added_evidence(model, work))
    floats += 2 * static_cast<double>(grids[plane].count());
  return program_bytes + (floats * sizeof(float)) + (bricks * owner_bytes_per_brick) + (points * bytes_per_point) +
         (bytes_per_pixel * std::min(1.0 * layout.size[0] * layout.size[1], 0x1p26));
}

std::int64_t memory_for_engine(const sg::Model& model, const Workload& work, double limit) {
  if (limit == 0) limit = static_cast<double>(sg::bp::default_memory_limit());
  const sg::Footprint footprint = sg::estimate_footprint(model, work.layout.extent());
  const double command = command_bytes(model, work);
  double total = command;
  for (const sg::Footprint::Share& share : footprint.symbols) total += share.bytes;
  if (total <= limit) return static_cast<std::int64_t>(limit - command);
  const auto largest = std::ranges::max_element(footprint.symbols, {}, &sg::Footprint::Share::bytes);
  throw sg::Error(fmt::format(
      "this run needs about {}, and the memory limit is {}; {} takes {} for its {} bricks, and the program with its "
      "input and results {}",
      bytes_text(total), bytes_text(limit), model.grammar->symbols[largest - footprint.symbols.begin()].name,
      bytes_text(largest->bytes), count_text(largest->bricks), bytes_text(command)));
}

}  // namespace sgc
