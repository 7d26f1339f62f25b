#include "runtime/scenes/clusters.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/grammar/pose.h"
#include "runtime/scenes/neighbourhoods.h"

namespace sg {
namespace {

using Pose = Cluster::Pose;

constexpr double whole_object = 0.95;
constexpr double one_object = 1.5;     ///< An expected number of bricks below this rounds to one.
constexpr double nearby_sizes = 2.01;  ///< A ratio of scales, taken again while the belief runs on.
constexpr double negligible = 1e-3;    ///< Of the peak's probability.
constexpr double bridging = 0.02;      ///< Of the peak's probability: a pose that carries the object further out.
constexpr double leading_share = 0.1;  ///< Of the peak's probability.
constexpr std::size_t most_leading = 6;
constexpr int too_light = Owners::nobody - 1;  ///< The owner of poses that were gathered, but make no object.

struct Bounds {
  double radius = 0;
  double size_ratio = 1;
};

struct Nearby {
  Pose pose;
  Vector3 position{};
  double distance = 0;
};

class Gatherer {
 public:
  Gatherer(const Model& model, std::span<const Grid> grids, const Beliefs& beliefs, const ParseOptions& options)
      : model_(&model),
        grids_(grids),
        origins_(options.origins),
        neighbourhoods_(neighbourhoods_of(model)),
        least_mass_(options.min_probability),
        keeps_poses_(beliefs.scorer != nullptr),
        result_{.owners = Owners(grids)} {
    for (int plane = 0; plane < static_cast<int>(grids.size()); plane++) {
      marginals_.push_back(beliefs.marginal(plane));
      scales_.push_back(frame_of(model, plane).scale);
    }
  }

  Clustering run() {
    for (const SymbolPlanes& symbol : model_->symbols)
      for (const Pose& peak : possible_peaks(symbol))
        if (is_free(peak.brick)) grow(symbol, peak);
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_free(const Brick& brick) const { return result_.owners.of(brick) == Owners::nobody; }

  /// The peak of an object holds at least an even share of its mass, and stands out from the prior.
  [[nodiscard]] float least_peak(const SymbolPlanes& symbol, int plane) const {
    const Neighbourhood& around = neighbourhoods_[plane];
    const double points =
        around.steps.empty() ? std::pow(1 + (2 * around.reach / grids_[plane].step), grids_[plane].axes) : 1;
    const double even_share = least_mass_ / (points * std::min(symbol.count, 8));
    return static_cast<float>(std::max({even_share, std::min(2 * model_->planes[plane].root, least_mass_), 1e-6}));
  }

  /// A link of a chain spans little more than a point, so most of the faint trails round a curve can be passed over.
  [[nodiscard]] bool may_be_link(const SymbolPlanes& symbol, int plane, std::size_t index) const {
    if (neighbourhoods_[plane].steps.empty()) return true;
    double mass = 0;
    for (int other = symbol.first; other < symbol.first + symbol.count && mass < least_mass_ / 2; other++)
      mass += grids_[other].step == grids_[plane].step ? marginals_[other][index] : 1;
    return mass >= least_mass_ / 2;
  }

  [[nodiscard]] std::vector<Pose> possible_peaks(const SymbolPlanes& symbol) const {
    constexpr std::size_t run = 32;  // Nearly every run is empty, and one of fixed length is tested in vectors.
    std::vector<Pose> peaks;
    for (int plane = symbol.first; plane < symbol.first + symbol.count; plane++) {
      const float least = least_peak(symbol, plane);
      const std::span<const float> marginal = marginals_[plane];
      for (std::size_t start = 0; start < marginal.size(); start += run) {
        int found = 0;
        if (start + run <= marginal.size()) {
          for (std::size_t i = 0; i < run; i++) found += static_cast<int>(marginal[start + i] >= least);
          if (found == 0) continue;
        }
        for (std::size_t i = start; i < std::min(start + run, marginal.size()); i++)
          if (marginal[i] >= least && may_be_link(symbol, plane, i))
            peaks.push_back({{plane, static_cast<std::int64_t>(i)}, marginal[i]});
      }
    }
    std::ranges::stable_sort(peaks, std::greater{}, &Pose::probability);
    return peaks;
  }

  [[nodiscard]] Vector3 origin(int plane) const { return origins_.empty() ? Vector3{} : origins_[plane]; }

  /// Adds to nearby_ the free poses of a plane within a radius of the peak.
  void look_in(int plane, const Pose& peak, double radius) {
    const Grid& grid = grids_[plane];
    const double peak_step = grids_[peak.brick.plane].step;
    const Offset at = grids_[peak.brick.plane].position(peak.brick.index);
    const Vector3 first = origin(plane);
    Vector3 centre = origin(peak.brick.plane);
    for (int axis = 0; axis < 3; axis++) centre[axis] = (at[axis] * peak_step) + (centre[axis] - first[axis]);
    if (grid.step != peak_step) radius = std::max(radius, touching / 2 * std::max(grid.step, peak_step));
    Offset low{};
    Offset high{};
    for (int axis = 0; axis < grid.axes; axis++) {
      low[axis] = static_cast<int>(std::max(0.0, ((centre[axis] - radius) / grid.step) + 0.999));
      high[axis] = static_cast<int>(std::min(grid.size[axis] - 1.0, ((centre[axis] + radius) / grid.step) + 0.001));
    }
    const auto least = static_cast<float>(negligible * peak.probability);
    const std::span<const float> marginal = marginals_[plane];
    for (int z = low[2]; z <= high[2]; z++)
      for (int y = low[1]; y <= high[1]; y++) {
        const std::int64_t row = grid.index({0, y, z});
        for (int x = low[0]; x <= high[0]; x++) {
          const Pose pose{{plane, row + x}, marginal[row + x]};
          if (!(pose.probability >= least) || !is_free(pose.brick)) continue;  // Nearly all, so this comes first.
          const Vector3 own{x * grid.step, y * grid.step, z * grid.step};
          const Vector3 position{first[0] + own[0], first[1] + own[1], first[2] + own[2]};
          const Vector3 between{own[0] - centre[0], own[1] - centre[1], own[2] - centre[2]};
          const double distance = std::sqrt(dot(between, between));
          const Offset offset = grid.step == peak_step ? Offset{x - at[0], y - at[1], z - at[2]} : Offset{};
          if (distance <= radius && !neighbourhoods_[peak.brick.plane].steps.contains(offset) &&
              !neighbourhoods_[plane].steps.contains(offset))
            nearby_.push_back({pose, position, distance});
        }
      }
  }

  /// Lists in nearby_ the free poses within a radius and a ratio of scales of the peak.
  void look_round(const SymbolPlanes& symbol, const Pose& peak, const Bounds& bounds) {
    nearby_.clear();
    for (int plane = symbol.first; plane < symbol.first + symbol.count; plane++)
      if (size_ratio(plane, peak.brick.plane) <= bounds.size_ratio) look_in(plane, peak, bounds.radius);
  }

  [[nodiscard]] double size_ratio(int a, int b) const {
    return std::max(scales_[a], scales_[b]) / std::min(scales_[a], scales_[b]);
  }

  /// Leaves in nearby_ the poses of the peak's object within some bounds, and returns how far it might stretch.
  Bounds gather(const SymbolPlanes& symbol, const Pose& peak, const Bounds& bounds) {
    const int own = peak.brick.plane;
    look_round(symbol, peak, bounds);
    std::ranges::sort(nearby_, {},
                      [](const Nearby& n) { return std::tuple(n.distance, -n.pose.probability, n.pose.brick); });

    const double gap = touching * grids_[own].step;
    Bounds stretch{std::max(neighbourhoods_[own].core, gap), 1};
    double mass = 0;
    std::size_t kept = 0;
    for (const Nearby& each : nearby_) {
      if (each.distance > stretch.radius) break;
      const bool bridges = each.pose.probability >= bridging * peak.probability;
      if (neighbourhoods_[own].crowded && bridges && mass + each.pose.probability > one_object) continue;
      if (bridges)
        stretch = {std::max(stretch.radius, each.distance + gap),
                   std::max(stretch.size_ratio, nearby_sizes * size_ratio(own, each.pose.brick.plane))};
      mass += each.pose.probability;
      nearby_[kept++] = each;
    }
    nearby_.resize(kept);
    if (mass >= whole_object) stretch.size_ratio = 1;  // What lies at other scales is another object.
    return stretch;
  }

  void grow(const SymbolPlanes& symbol, const Pose& peak) {
    const Neighbourhood& around = neighbourhoods_[peak.brick.plane];
    Bounds bounds{std::min(around.reach, around.core + (2 * touching * grids_[peak.brick.plane].step)), nearby_sizes};
    while (true) {
      const Bounds stretch = gather(symbol, peak, bounds);
      if (stretch.radius > bounds.radius && bounds.radius < around.reach) {
        bounds.radius = std::min(2 * bounds.radius, around.reach);
      } else if (stretch.size_ratio > bounds.size_ratio) {
        bounds.size_ratio = stretch.size_ratio;
      } else {
        break;
      }
    }

    Cluster cluster;
    for (const Nearby& each : nearby_) {
      cluster.mass += each.pose.probability;
      for (int axis = 0; axis < 3; axis++) cluster.position[axis] += each.pose.probability * each.position[axis];
    }
    const bool heavy = cluster.mass >= least_mass_;
    for (const Nearby& each : nearby_)
      result_.owners.set(each.pose.brick, heavy ? static_cast<int>(result_.clusters.size()) : too_light);
    if (!heavy) return;
    for (double& coordinate : cluster.position) coordinate /= cluster.mass;
    // The poses of one link of a chain disagree about which way it runs; any other object's peak speaks for it.
    cluster.leading.push_back(peak);
    for (const Nearby& each : nearby_)
      if (around.crowded && each.pose.brick != peak.brick &&
          each.pose.probability >= leading_share * peak.probability && cluster.leading.size() < most_leading)
        cluster.leading.push_back(each.pose);
    for (std::size_t i = 0; keeps_poses_ && i < nearby_.size(); i++) cluster.poses.push_back(nearby_[i].pose);
    result_.clusters.push_back(std::move(cluster));
  }

  const Model* model_;
  std::span<const Grid> grids_;
  std::span<const Vector3> origins_;
  std::vector<Neighbourhood> neighbourhoods_;
  double least_mass_;
  bool keeps_poses_;
  std::vector<std::span<const float>> marginals_;
  std::vector<double> scales_;
  std::vector<Nearby> nearby_;
  Clustering result_;
};

}  // namespace

Clustering find_clusters(const Model& model, std::span<const Grid> grids, const Beliefs& beliefs,
                         const ParseOptions& options) {
  return Gatherer(model, grids, beliefs, options).run();
}

}  // namespace sg
