#include "runtime/tiles/plan.h"

#include <fmt/core.h>

#include "runtime/inference/arena.h"
#include "runtime/inference/engine.h"

namespace sg::tiles {
namespace {

constexpr double ample_bytes = 0x1p31;  ///< Larger tiles are used only to keep the redundancy low.
constexpr double low_redundancy = 1.5;
constexpr double high_redundancy = 4;  ///< Past it, chains are followed less far.
constexpr double most_redundancy = 16;
constexpr double fewest_links = 8;
constexpr double one_octave = 2.05;
constexpr double two_octaves = 4.1;
constexpr int largest_quantum = 64;
constexpr double allocator_share = 0.03;

double total_of(const Footprint& footprint) {
  double bytes = 0;
  for (const Footprint::Share& share : footprint.symbols) bytes += share.bytes;
  return bytes;
}

class Fitter {
 public:
  Fitter(Band& band, const Workload& work, const Budget& budget) : band_(band), work_(work), budget_(budget) {}

  /// Returns false if it had to shorten the chains.
  bool fit(std::optional<double> overlap) {
    if (overlap) band_.own.chain.fill(*overlap);
    double allowed = std::min(budget_.limit, ample_bytes);
    while (allowed < budget_.limit && !attempt(1, allowed, low_redundancy)) allowed *= 2;
    if (allowed < budget_.limit) return true;
    double share = 1;
    for (; !overlap && margins(share / 2) != margins(share); share /= 2)
      if (attempt(share, budget_.limit, high_redundancy)) return share == 1;
    if (!attempt(share, budget_.limit, most_redundancy)) refuse();
    return share == 1;
  }

  [[nodiscard]] double engine_bytes(const Area::Point& window) const { return total_of(footprint(window)); }

 private:
  [[nodiscard]] Footprint footprint(const Area::Point& window) const {
    return estimate_footprint(*band_.model, ImageLayout{.size = window, .spacing = work_.layout.spacing}.extent());
  }

  /// Starting on every grid makes the overlaps end exactly where the windows do.
  [[nodiscard]] int quantum(int axis) const {
    std::vector<double> periods;
    for (const int plane : band_.planes) periods.push_back(band_.periods[plane]);
    const double sample = work_.layout.spacing[axis];
    return static_cast<int>(std::lround(common_multiple(sample, periods, largest_quantum).value_or(sample) / sample));
  }

  [[nodiscard]] Area::Point margins(double share_of_chains) const {
    const Family& own = band_.own;
    Area::Point margin{};
    for (int axis = 0; axis < 3; axis++) {
      const double chain = std::max(share_of_chains * own.chain[axis], fewest_links * own.stride[axis]);
      margin[axis] = round_up((own.reach[axis] + chain + (2 * own.period)) / work_.layout.spacing[axis], quantum(axis));
    }
    return margin;
  }

  [[nodiscard]] double other_bytes(const Area::Point& window) const {
    const ImageLayout& image = work_.layout;
    Workload tile = work_;
    tile.has_image = false;
    tile.tile = window;
    constexpr int derived_images = 2;  // Its brightness, and what a plane's ratios are first written to.
    const double per_sample = std::ldexp((image.channels + derived_images) * sizeof(float), -2 * band_.halvings);
    double looking = 0;
    for (const Band::Look& look : band_.looks) {
      double samples = 1;
      for (int axis = 0; axis < 3; axis++)
        samples *= std::min<double>(image.size[axis],
                                    window[axis] + (2 * ((look.reach / image.spacing[axis]) + look.alignment)));
      looking = std::max(looking, samples * (per_sample + look.feature_bytes));
    }
    return command_bytes(*band_.model, tile) + looking + budget_.held + (budget_.picture_values() * sizeof(float));
  }

  [[nodiscard]] double bytes(const Area::Point& window) const {
    return ((1 + allocator_share) * engine_bytes(window)) + other_bytes(window);
  }

  bool attempt(double share_of_chains, double allowed, double redundancy) {
    const auto fits = [&](const Area::Point& window) { return bytes(window) <= allowed; };
    const Cut whole{margins(share_of_chains), {quantum(0), quantum(1), quantum(2)}};
    band_.cut = whole.fitted(work_.layout.size, redundancy, fits);
    const Area::Point window = band_.cut.largest_window(work_.layout.size);
    band_.engine_bytes = static_cast<std::int64_t>(budget_.limit - other_bytes(window));
    return fits(window);
  }

  [[noreturn]] void refuse() const {
    const Area::Point window = band_.cut.largest_window(work_.layout.size);
    const std::vector<Footprint::Share> shares = footprint(window).symbols;
    const auto largest = std::ranges::max_element(shares, {}, &Footprint::Share::bytes);
    std::string size = std::to_string(window[0]);
    for (int axis = 1; axis < band_.model->planes[0].axes; axis++) size += fmt::format("x{}", window[axis]);
    throw Error(
        fmt::format("the smallest tile that holds the reach of the grammar{} is {}, and needs about {}; {} takes {}, "
                    "and the program "
                    "with its input and results {}",
                    work_.givens.empty() ? "" : " and of the givens", size, bp::describe_bytes(bytes(window)),
                    band_.model->grammar->symbols[largest - shares.begin()].name, bp::describe_bytes(largest->bytes),
                    bp::describe_bytes(other_bytes(window))));
  }

  Band& band_;
  const Workload& work_;
  const Budget& budget_;
};

Plan plan_for(std::vector<Band> bands, const Workload& work, const Budget& budget, std::optional<double> overlap) {
  Plan plan{std::move(bands)};
  const Area::Point& size = work.layout.size;
  bool shortened = false;
  bool aligned = true;
  std::array<double, 2> cost{};
  for (Band& band : plan.bands) {
    Fitter fitter(band, work, budget);
    shortened |= !fitter.fit(overlap);
    aligned &= band.own.aligned;
    const Area window{.high = band.cut.largest_window(size)};
    const double per_sample = fitter.engine_bytes(window.high) / static_cast<double>(window.count());
    for (const int overlaps : {0, 1}) cost[overlaps] += per_sample * band.cut.redundancy(size, overlaps == 1);
  }
  plan.finds_log_evidence = cost[1] <= 2 * cost[0];
  if (shortened)
    plan.warnings.emplace_back(
        "to fit in memory, the tiles overlap by less than the grammar's chains are long, so faint ones may break at "
        "a seam; allow more --memory, or set --overlap");
  if (!aligned)
    plan.warnings.emplace_back(
        "the steps of linked bricks have no common multiple, so in a tile a child may count from a neighbour of the "
        "grid point that it would in the whole image");
  return plan;
}

}  // namespace

Plan plan_tiles(const std::shared_ptr<const Model>& model, const Observer* observer, const Workload& work,
                std::span<const Tie> ties, const Budget& budget, std::optional<double> overlap) try {
  const std::vector<Family> families = families_of(*model, ties);
  try {
    return plan_for(bands_of(model, families, observer, work.layout, two_octaves), work, budget, overlap);
  } catch (const Error&) {
    // Narrower bands repeat more work, but have smaller tiles.
    return plan_for(bands_of(model, families, observer, work.layout, one_octave), work, budget, overlap);
  }
} catch (const Error& error) {
  const double whole = total_of(estimate_footprint(*model, work.layout.extent())) + command_bytes(*model, work);
  throw Error(fmt::format(
      "this run does not fit the memory limit of {1}: whole, it needs at least {0}, and tiles do not help, since {2}",
      bp::describe_bytes(whole), bp::describe_bytes(budget.limit), error.what()));
}

}  // namespace sg::tiles
