#pragma once

#include <map>
#include <memory>

#include "runtime/inference/counts.h"
#include "runtime/inference/filter.h"

namespace sg::bp {

/// A stencil in the forms that the kernels take.
struct StencilForms {
  /// Up to `lanes` neighbouring taps.
  struct Chunk {
    Offset offset{};
    Word mask = 0;
    std::size_t first_tap = 0;
    std::array<double, lanes> probabilities{};
    std::array<Word, lanes> encoded{};  ///< One vector of numbers.
  };

  StencilForms(const Stencil& stencil, Numbers numbers);

  [[nodiscard]] Word count_vectors() const { return std::max<Word>(std::ssize(chunks), 1); }

  Filter up;
  Filter down;
  std::vector<Chunk> chunks;
  double heaviest = 0;
};

using StencilCache = std::map<const Stencil*, StencilForms>;

/// One patch of a wide slot on actual grids: from a parent plane to child planes that share a grid.
class Route {
 public:
  Route(const Workspace& workspace, int stage, const Schedule::Link& link, const Patch& patch, StencilCache& stencils);

  [[nodiscard]] const Patch& patch() const { return patch_; }
  [[nodiscard]] const StencilForms& forms() const { return forms_; }
  [[nodiscard]] const Grid& child_grid() const { return child_; }
  [[nodiscard]] bool anywhere() const { return patch_.stencil->anywhere; }

  /// The weight of a target's edges, apart from the stencil's.
  [[nodiscard]] double weight(std::size_t target) const;
  /// The address of a link::Target.
  [[nodiscard]] Word target_record(std::size_t target) const;

  [[nodiscard]] Offset anchor_of(const Offset& parent) const;
  /// The parents whose anchors lie in a box of the child's grid.
  [[nodiscard]] Box parents_of(const Box& anchors) const;

  /// Adds Σ g λ to the sums of a band of parents.
  void pull(const Box& parents, std::byte* sums) const;

  /// Adds the π of the parents without true edges to a band of children. `total` is the sum of `odds`.
  void push(const Box& children, const std::byte* odds, double total) const;

  /// Adds the expected counts of a band of parents without true edges. `total` is the sum of their `odds`.
  void count(const Box& parents, const std::byte* odds, double total, Counts::Patch& counts) const;

 private:
  /// Some of the patch's targets.
  struct Targets {
    std::size_t first;
    Word count;
  };

  void describe_target(int stage, std::size_t target);
  [[nodiscard]] Box anchors_of(const Box& parents) const;
  /// The targets' λ, mixed, over a box that may leave the image.
  [[nodiscard]] Canvas offer(const Box& children, Targets targets) const;
  [[nodiscard]] Word pull_anywhere(Targets targets) const;
  void add_at_anchors(const Box& parents, const std::byte* odds, const Canvas& canvas, const Offset& shift) const;

  const Workspace& workspace_;
  const Patch& patch_;
  const StencilForms& forms_;
  double keep_;
  Grid parent_;
  Grid child_;
  bool aligned_ = true;  ///< Along x, each parent's anchor is its own coordinate.
  std::array<std::vector<int>, 3> anchors_;
  std::vector<Word> targets_;
  std::vector<std::vector<Word>> other_inflows_;
  std::vector<std::array<Word, lanes>> roots_;
  std::vector<std::byte*> rests_;
};

}  // namespace sg::bp
