#pragma once

#include "runtime/data_models/weberized/reading.h"

namespace sg::weberized {

/// The joint log ratio of some bricks: equation (3) of the report.
///
/// The covariance of bricks on one lattice is known, and their ratio is exact. That between lattices is not, so where
/// the bricks of n lattices overlap, each lattice's log ratio counts 1/n. By Hölder's inequality the mean under the
/// null is then at most 1.
class ParseRatio {
 public:
  /// The reading must outlive this.
  void add(Reading& reading, const std::array<int, 2>& point);
  /// What log_ratio() would be with one more brick, at each of these points in turn.
  void try_each(Reading& reading, std::span<const std::array<int, 2>> points, std::span<double> log_ratios) const;
  [[nodiscard]] double log_ratio() const;

 private:
  using Bounds = std::array<double, 4>;  ///< Left, top, right and bottom in the image.
  struct Member {
    const Look* look = nullptr;
    std::array<int, 2> point{};
  };
  struct Group {
    const Reading* first = nullptr;
    const Tails* tails = nullptr;  ///< The heaviest of its members'.
    Bounds bounds{};
    std::vector<Member> members;
    Joint joint;
  };

  /// Calls visit(index of a point) while a brick there is in its group's joint, and leaves the last one in.
  template <class Visit>
  Group& place(Reading& reading, std::span<const std::array<int, 2>> points, const Visit& visit);

  std::vector<Group> groups_;
};

}  // namespace sg::weberized
