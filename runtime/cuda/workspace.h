#pragma once

#include "runtime/cuda/queue.h"
#include "runtime/cuda/wavefront.h"
#include "runtime/inference/cell_program.h"

namespace sg::cuda {

/// Where one group's messages and working rows lie.
struct GroupArrays {
  Wavefront front;
  Word messages = 0;  ///< A row for each vector of a cell, then one of π for each edge between cells.
  Word statistics = 0;
  Word totals = 0;
  Word layout = 0;  ///< Its Layout, once the tables are written.
};

/// What the groups and stages of one solver share. An array's address is that of its index 0, after the margin.
struct Workspace {
  /// Throws Error, with the amount needed, if the device lacks the memory.
  Workspace(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers, Device& device,
            bp::MemoryBudget& budget);

  const Model* model;
  const Schedule* schedule;
  Numbers numbers;
  Device& device;
  bp::MemoryBudget& budget;
  Buffer memory;
  std::vector<GroupArrays> groups;
  std::vector<PlanePorts> planes;
  std::vector<Word> likelihoods;  ///< By plane, whether it is observed or not.
  static constexpr Word flag_bytes = round_up(Flag::Fields * sizeof(float), sizeof(Word));
  Word flags = 0;   ///< See Flag.
  Word raster = 0;  ///< A word for each brick of the largest plane, for whatever comes or goes.
  Word tape = 0;
  Word scratch = 0;
  Queue queue;  ///< Last, so that its work ends before the memory goes.

  [[nodiscard]] const GroupArrays& group_of(int plane) const { return groups[schedule->nodes[plane].group]; }
  [[nodiscard]] const Grid& grid(int plane) const { return group_of(plane).front.grid; }
  [[nodiscard]] Word number(double value) const { return encode(numbers, value); }
  [[nodiscard]] Word bytes(Word count) const { return count * number_bytes(numbers); }

  /// Sets `rows` arrays of a group's layout, margins and all.
  void fill(Fills& fills, const Wavefront& front, Word address, double value, Word rows = 1) const;

 private:
  void place(Cursor& cursor);
};

}  // namespace sg::cuda
