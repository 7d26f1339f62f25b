#pragma once

#include "runtime/learning/objective.h"
#include "runtime/learning/tally.h"

namespace sg::em {

/// A normal place for one plane and one grid of the child, without its cut at 3 sigma.
class Bell {
 public:
  /// Throws Refusal.
  Bell(const Model& model, int plane, const Child& child, double step);

  /// An offset from the mean along the frame's axes, in grid points.
  [[nodiscard]] Vector3 from_mean(const Vector3& offset) const;
  /// In sigmas, squared.
  [[nodiscard]] double distance(const Vector3& offset) const;

  /// Weighted sums over offsets, from the mean of one bell.
  struct Moments {
    double count = 0;
    Vector3 first{};
    Vector3 second{};
    void add(const Vector3& from_mean, double weight);
    void add(const Moments& more, double weight);
  };
  /// Over every grid point, weighted by exp(-distance / 2).
  [[nodiscard]] Moments moments() const;
  /// Of counts whose moments are from the mean of `base`.
  [[nodiscard]] double log_likelihood(const Moments& counts, const Bell& base) const;

 private:
  int axes_;
  Vector3 mean_{};
  Vector3 sigma_{};
  std::array<Vector3, 3> directions_{};
};

/// The likelihood of a normal place. Counts from inference lack whatever lies past the cut, so with `censored` they are
/// completed by what the present numbers expect there: then the cut neither stops the numbers nor shrinks sigma.
Term spread_term(const Unknowns& unknowns, int plane, const Child& child, double step, const OffsetCounts& counts,
                 bool censored);

/// Likewise for the normals in the value of a child's attribute.
Term value_term(const Unknowns& unknowns, int plane, const Child& child, int attribute, const ValueCounts& counts);

}  // namespace sg::em
