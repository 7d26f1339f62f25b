#pragma once

#include <vector>

#include "compiler/ir/builder.h"

namespace sgc::lower {

using Join = ir::Value (*)(ir::Value, ir::Value);

/// Whether a brick has so many parents that its odds must saturate. Code that several bricks share may not know.
enum class Crowd { No, Perhaps, Yes };

Join join_for(Crowd crowd);

/// A brick's odds from above, gathered one parent at a time. A crowd is dealt out to several chains, since one would
/// keep the processor waiting for each step.
class Parents {
 public:
  Parents(Crowd crowd, ir::Value first);

  /// Returns the earlier parents of the same chain, for leave_out().
  ir::Value add(ir::Value pi) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] ir::Value total() const;

  /// Gets ready for leave_out().
  void turn_back() const;
  /// The odds without one parent. Parents must come in the reverse of their order, starting with the last.
  [[nodiscard]] ir::Value leave_out(ir::Value pi, ir::Value earlier) const;

 private:
  Join join_;
  std::vector<ir::Variable> chains_;  ///< The next to grow comes first, so that this works in a loop too.
};

}  // namespace sgc::lower
