#pragma once

#include <vector>

#include "runtime/inference/box.h"
#include "runtime/inference/workspace.h"

namespace sg::bp {

/// Numbers over a box, in the calling thread's scratch memory. It lasts until that thread makes another.
class Canvas {
 public:
  Canvas(const Workspace& workspace, const Box& box, Word encoded_fill);

  [[nodiscard]] std::byte* at(const Offset& point) const;
  [[nodiscard]] Word pitch() const { return pitch_[1]; }

  /// Zeros over the same box, in the memory that filtering this canvas would use.
  [[nodiscard]] Canvas twin() const;

  /// For each tap, the sum over the box of the twin's value times this one's at the tap's offset from the first tap.
  /// The twin must be zero outside `twin_support`, from which no tap may leave the box.
  [[nodiscard]] std::vector<double> correlate(const Box& twin_support, std::span<const Stencil::Tap> taps) const;

 private:
  friend class Filter;

  [[nodiscard]] Word distance(const Offset& offset) const {
    return offset[0] + offset[1] * pitch_[1] + offset[2] * pitch_[2];
  }

  const Workspace& workspace_;
  Offset origin_;
  std::array<Word, 3> pitch_{};
  Word length_;
  std::byte* values_;
  std::byte* spare_;
};

/// A stencil as a convolution: one pass for each axis where it is separable, else one pass over all its taps.
class Filter {
 public:
  /// Mirrored, it carries messages from parents to children.
  Filter(const Stencil& stencil, bool mirrored, Numbers numbers);

  /// The points that the results over `box` depend on.
  [[nodiscard]] Box support(const Box& box) const;
  [[nodiscard]] Offset halo() const { return high_ - low_; }

  /// Replaces a canvas over support(box) by one that is valid over `box`.
  void apply(Canvas& canvas) const;

 private:
  struct Tap {
    Offset offset;  ///< From the lowest corner.
    Word weight;
  };

  Offset low_{};
  Offset high_{};
  std::vector<std::vector<Tap>> passes_;
};

}  // namespace sg::bp
