#pragma once

#include "runtime/data_models/training.h"
#include "runtime/data_models/weberized/design.h"

namespace sg::weberized {

/// A place where a brick may be, in cells from the middle of its site.
struct Shift {
  int x = 0;
  int y = 0;
  double probability = 1;
};

/// Where an example of a symbol is in a training image.
struct Site {
  int plane = 0;
  int label = 0;             ///< The image's labels are numbered. One may give several sites.
  windows::Lattice lattice;  ///< From its point, a cell apart.
  double weight = 1;         ///< The probability that it is there at all.
  std::vector<Shift> shifts = {{}};
};

/// A symbol with labels is where they say. One without is wherever the rules of a labelled symbol may put it, in
/// that symbol's mirror image too.
class SiteFinder {
 public:
  /// No shift is longer along an axis.
  static constexpr int most_play = 4;

  explicit SiteFinder(Training& training);

  /// Of a subject's plane.
  [[nodiscard]] const Design& design(int plane) const { return designs_.at(plane); }
  /// Throws Error if the labels do not say how large an object is.
  [[nodiscard]] std::vector<Site> sites(std::size_t entry) const;

 private:
  struct Stance;
  [[nodiscard]] std::optional<Stance> stance_of(int plane, const windows::Point& position,
                                                const std::optional<std::array<double, 2>>& box, bool reflected) const;
  void add(const Stance& stance, int label, std::vector<Site>& sites, int& room) const;

  Training& training_;
  std::map<int, Design> designs_;
  std::vector<int> recursions_;
};

}  // namespace sg::weberized
