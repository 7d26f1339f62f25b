#pragma once

#include <unordered_map>

#include "runtime/grammar/pose.h"

namespace sg {

/// Where a stencil's taps lie, in grid points. All 0 for `anywhere`.
struct Moments {
  Vector3 mean{};
  Vector3 variance{};
  double distance = 0;  ///< The mean length of an offset.
  double spread = 0;    ///< The largest standard deviation along an axis.
};

/// Works out each shared stencil's moments once.
class StencilMoments {
 public:
  const Moments& of(const Stencil& stencil);

 private:
  std::unordered_map<const Stencil*, Moments> known_;
};

/// Null if the stencil has no tap there.
const Stencil::Tap* find_tap(const Stencil& stencil, const Offset& offset);

}  // namespace sg
