#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "runtime/grammar/checks.h"
#include "runtime/grammar/limits.h"
#include "runtime/grammar/pose.h"

namespace sg {

using SharedStencil = std::shared_ptr<const Stencil>;

inline constexpr double normal_reach = 3;  ///< In sigmas.

/// Turns PLACEs into stencils. Equal stencils are one object, so their addresses can be compared.
class StencilMaker {
 public:
  explicit StencilMaker(Allowance& candidates) : candidates_(&candidates) {}

  /// The place's offsets on a child's grid, for a parent in `scope`. For `each`, the taps are the region's points.
  /// Throws Refusal.
  SharedStencil make(const Scope& scope, const Frame& frame, const Place& place, int axes, double step);
  SharedStencil single(const Offset& offset, const SourceSpan& span);
  /// Null if no tap is left.
  SharedStencil without_origin(const SharedStencil& stencil, const SourceSpan& span);

  /// A spread or a region, in the child's grid points.
  struct Region {
    enum class Shape { Box, Bell, Ball };
    Shape shape = Shape::Box;
    int axes = 0;
    Vector3 centre{};
    Vector3 reach{};  ///< Along each of `directions`.
    std::array<Vector3, 3> directions{};
    auto operator<=>(const Region&) const = default;
    /// 0 outside.
    [[nodiscard]] double weight(const Offset& at) const;
  };
  /// Throws Refusal.
  static Region region_of(const Scope& scope, const Frame& frame, const Place& place, int axes, double step);

 private:
  struct ByContent {
    bool operator()(const SharedStencil& a, const SharedStencil& b) const;
  };

  Stencil fill(const Scope& scope, const Region& region, const SourceSpan& span);
  SharedStencil share(Stencil stencil, const SourceSpan& span);

  Allowance* candidates_;
  Allowance taps_{limits::taps, "offsets in its spreads"};
  std::set<SharedStencil, ByContent> stencils_;
  std::map<Region, SharedStencil> regions_;
  std::map<SharedStencil, SharedStencil> without_origin_;
};

}  // namespace sg
