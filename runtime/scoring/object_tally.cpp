#include "runtime/scoring/object_tally.h"

#include <cmath>
#include <limits>

namespace sg {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

double distance(const Object& object, const Label& label) {
  const auto along = [&](int axis) { return object.position[axis] - label.position[axis]; };
  return std::hypot(along(0), along(1), along(2));
}

/// 0 unless both have a box.
double overlap(const Object& object, const Label& label) {
  if (!object.box || !label.box) return 0;
  const auto [a, b] = std::pair(*object.box, *label.box);
  double shared = 1;
  for (const int axis : {0, 1}) {
    const double apart = std::abs(object.position[axis] - label.position[axis]);
    shared *= std::max(0.0, std::min({((a[axis] + b[axis]) / 2) - apart, a[axis], b[axis]}));
  }
  return shared / ((a[0] * a[1]) + (b[0] * b[1]) - shared);
}

/// The labels that have no object yet, in the order of x so that a search stays local.
class FreeLabels {
 public:
  explicit FreeLabels(std::span<const Label> labels) {
    for (const Label& label : labels) by_x_.emplace(label.position[0], &label);
  }

  [[nodiscard]] double count() const { return static_cast<double>(by_x_.size()); }

  /// Removes the label of least cost within `reach` of x, unless all of them cost `never`.
  const Label* take(double x, double reach, const std::function<double(const Label&)>& cost) {
    auto best = by_x_.end();
    double least = never;
    for (auto at = by_x_.lower_bound(x - reach); at != by_x_.end() && at->first <= x + reach; ++at) {
      if (const double own = cost(*at->second); own < least) {
        least = own;
        best = at;
      }
    }
    return best == by_x_.end() ? nullptr : by_x_.extract(best).mapped();
  }

 private:
  std::multimap<double, const Label*> by_x_;
};

void tally_detections(std::span<const Object> objects, std::span<const Label> labels, const Matching& matching,
                      const Tally& tally) {
  FreeLabels free(labels);
  double widest = 0;
  for (const Label& label : labels) widest = std::max(widest, label.box ? (*label.box)[0] : 0);
  for (const Object& object : objects) {
    if (object.probability < least_detection) continue;
    const double reach = std::max(matching.within, object.box ? ((*object.box)[0] + widest) / 2 : 0);
    const Label* match = free.take(object.position[0], reach, [&](const Label& label) {
      if (!object.box || !label.box)
        return distance(object, label) <= matching.within ? distance(object, label) : never;
      const double iou = overlap(object, label);
      return iou > 0 && iou >= matching.iou ? -iou : never;
    });
    tally[match != nullptr ? Tally::On : Tally::Off]
         [Tally::bin_of_probability(static_cast<float>(object.probability))]++;
    if (object.score)
      tally[match != nullptr ? Tally::RankedOn : Tally::RankedOff][Tally::bin_of_score(*object.score)]++;
  }
  tally[Tally::Unfound] += free.count();
}

void tally_distances(std::span<const Object> objects, std::span<const Label> labels, const Tally& tally) {
  FreeLabels free(labels);
  std::vector<const Object*> waiting;
  for (const Object& object : objects.first(std::min(objects.size(), labels.size()))) waiting.push_back(&object);
  for (double reach = 0.25; !waiting.empty() && reach < never; reach *= 1.5) {
    std::erase_if(waiting, [&](const Object* object) {
      const Label* match = free.take(object->position[0], reach, [&](const Label& label) {
        return distance(*object, label) <= reach ? distance(*object, label) : never;
      });
      if (match == nullptr) return false;
      tally[Tally::Distance][Tally::bin_of(static_cast<float>(distance(*object, *match)))]++;
      tally[Tally::DistanceSum] += distance(*object, *match);
      return true;
    });
  }
  tally[Tally::Unplaced] += free.count();
}

}  // namespace

void tally_objects(std::span<const Object> objects, std::span<const Label> labels, const Matching& matching,
                   const Tally& tally) {
  tally_detections(objects, labels, matching, tally);
  tally_distances(objects, labels, tally);
}

}  // namespace sg
