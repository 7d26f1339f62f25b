#pragma once

#include "runtime/data_models/weberized/reading.h"

namespace sg::weberized {

/// The joint log ratio of some bricks: equation (3) of the report.
///
/// Their statistics S are N(0, K) under the null and N(K·a, K) on the object, so with normal tails the log ratio is
/// a·S - a·K·a / 2. K is that of the places where the bricks are, so the mean is 1 wherever that is. The weights a are
/// those that give the measured means when each brick is at its usual place.
///
/// K is known only for bricks on one lattice. Each lattice's log ratio is divided by 1 plus its correlations with the
/// others, as judged by the area that they share. If those are no greater, the mean is at most 1, by the inequality of
/// Brascamp and Lieb.
class ParseRatio {
 public:
  /// The reading must outlive this.
  void add(Reading& reading, const Cell& usual, const Cell& point);
  /// What log_ratio() would be with one more brick, at each of these points in turn.
  void try_each(Reading& reading, const Cell& usual, std::span<const Cell> points, std::span<double> log_ratios) const;
  [[nodiscard]] double log_ratio() const;

 private:
  using Bounds = std::array<double, 4>;  ///< Left, top, right and bottom in the image.
  struct Member {
    const Look* look = nullptr;
    Cell usual{};
    Cell point{};
  };
  struct Group {
    const Reading* first = nullptr;  ///< Its tails are the group's, whichever parts join it.
    Bounds bounds{};
    std::vector<Member> members;
    Weighing weighing;
    std::vector<double> values;       ///< S.
    std::vector<double> covariances;  ///< K up to its diagonal, row by row.
    double log_ratio = 0;
  };

  /// Adds a brick at each point in turn, leaving the last one in. Unless `log_ratios` is empty, it gets each result.
  void place(Reading& reading, const Cell& usual, std::span<const Cell> points, std::span<double> log_ratios);

  std::vector<Group> groups_;
};

}  // namespace sg::weberized
