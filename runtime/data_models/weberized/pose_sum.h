#pragma once

#include "runtime/data_models/weberized/parse_ratio.h"

namespace sg::weberized {

/// The log of the joint ratio of a brick and its parts, summed over their rules and poses: equation (2) of the report.
///
/// Parts are placed one at a time. Whenever there are more partial parses than the beam holds, the heavy ones stay and
/// an even sample of the light ones takes over the weight of the rest. So the sum is exact for few poses, and has the
/// right total for many.
class PoseSum {
 public:
  static constexpr std::size_t usual_beam = 8;
  /// Further parts are left out, as are recursive children and those that may be `anywhere`. The ratio of the rest is
  /// still normalised.
  static constexpr std::size_t most_bricks = 48;

  /// The arguments must outlive this.
  PoseSum(const Model& model, std::span<const Grid> grids, const Readings& readings, std::size_t beam = usual_beam);

  /// Whether the symbol or any of its parts has a reading.
  [[nodiscard]] bool sees(int symbol) const { return seen_[symbol]; }
  [[nodiscard]] double with_parts(const Brick& root) const;
  [[nodiscard]] double alone(const Brick& root) const;

 private:
  struct Placed;
  struct Parse;
  struct Option;
  [[nodiscard]] Parse begin(const Brick& root) const;
  void add_brick(Parse& parse, const Placed& placed) const;
  void add_slots(Parse& parse, const Placed& parent, std::span<const Slot> slots) const;
  void list_options(const Parse& parse, std::size_t index, std::vector<Option>& options) const;
  void list_poses(const Parse& parse, std::size_t index, std::vector<Option>& options) const;
  [[nodiscard]] bool is_last(const Parse& parse, const Option& option) const;

  const Model& model_;
  std::span<const Grid> grids_;
  const Readings& readings_;
  std::size_t beam_;
  std::vector<int> recursions_;
  std::vector<bool> seen_;
};

}  // namespace sg::weberized
