#pragma once

#include "runtime/cuda/code.h"
#include "runtime/cuda/reduction.h"
#include "runtime/cuda/workspace.h"
#include "runtime/inference/propagation.h"

namespace sg::cuda {

/// The launches that sweep one group of planes. They last until the tables are written again.
class Group {
 public:
  using Kernels = std::array<Word, sweep_passes>;  ///< Count's is 0 unless it will run.

  Group(Workspace& workspace, int index, const RecordShape& shape, const Kernels& kernels);

  /// Adds what a cold start sets, or what a read-out starts from.
  void describe_reset(Fills& fills) const;
  void describe_totals(Fills& fills) const;

  /// For each of symbols(), a row for each cell::Statistic; and a row for each SweepTask::Total.
  void describe_statistics(std::vector<Reduction::Row>& rows) const;
  void describe_totals(std::vector<Reduction::Row>& rows) const;
  [[nodiscard]] const std::vector<int>& symbols() const { return symbols_; }

  /// Adds rows for what a Count pass sums, and later reads their sums and returns those that follow.
  void describe_counts(std::vector<Reduction::Row>& rows) const;
  std::span<const double> take_counts(std::span<const double> sums, Counts& counts) const;

  void set_damping(bp::Damping damping);
  void sweep(SweepPass pass);
  void note_collected() { mass_taken_ = true; }
  [[nodiscard]] bool flat() const { return front().flat; }
  /// The address of one of a cell's vectors.
  [[nodiscard]] Word row(Word vector) const { return arrays().messages + workspace_.bytes(vector * front().numbers()); }

 private:
  [[nodiscard]] const Schedule::Group& plan() const { return workspace_.schedule->groups[index_]; }
  [[nodiscard]] const GroupArrays& arrays() const { return workspace_.groups[index_]; }
  [[nodiscard]] const Wavefront& front() const { return arrays().front; }
  [[nodiscard]] Word statistic(std::size_t symbol, int which) const;
  [[nodiscard]] std::vector<Word> task(Word step, const RecordShape& shape) const;
  [[nodiscard]] Word count_rows() const;
  void prepare_damping();

  Workspace& workspace_;
  int index_;
  std::vector<int> symbols_;
  Kernels kernels_;
  Buffer counts_;
  Word halvings_;  ///< The address of the damping that the steps read.
  std::vector<Launch> steps_;
  std::vector<Launch> clear_mass_;
  bool mass_taken_ = true;

  bp::Damping damping_;
  Buffer copy_;  ///< The last π of each edge between cells, once a run has stalled.
  std::vector<Launch> clear_copy_;
  std::array<std::vector<Launch>, 2> damp_;  ///< For each step: the edges ahead, and those behind.
};

}  // namespace sg::cuda
