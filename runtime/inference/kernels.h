#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "runtime/inference/record.h"

namespace sg {

namespace bp {
class Accelerator;
}

/// Generated code. Its argument is one of the tasks of cell_records.h or link_records.h.
using Kernel = void (*)(const Word* task);

/// Backward also measures the beliefs. Readout goes forwards, and leaves beliefs, parents and the Bethe terms.
/// Count is a read-out that also sums the expected counts.
enum class SweepPass { Forward, Backward, Readout, Count };
constexpr int sweep_passes = 4;
constexpr std::array<const char*, sweep_passes> sweep_names{"forward", "backward", "readout", "count"};
constexpr bool reads_out(SweepPass pass) { return pass == SweepPass::Readout || pass == SweepPass::Count; }

enum class LinkPass { Offer, Convolve, Choose, Compound, TrueUp, TrueDown, Scatter, Settle, Correlate, TrueCount };
constexpr int link_passes = 10;

struct SweepKernel {
  std::shared_ptr<const RecordShape> shape;
  Kernel run = nullptr;
};

/// Where an engine gets its code: the JIT, or a grammar compiled ahead of time. Safe to call from several threads.
class KernelSource {
 public:
  virtual ~KernelSource() = default;

  /// For each of a grammar's cell programs, a kernel whose shape it matches.
  virtual std::vector<SweepKernel> sweep_kernels(std::span<const Record> programs, SweepPass pass, Numbers numbers) = 0;

  /// Indexed by LinkPass.
  virtual std::vector<Kernel> link_kernels(Numbers numbers) = 0;

  /// Null if it has no code for a GPU.
  virtual std::shared_ptr<bp::Accelerator> gpu() { return nullptr; }
};

}  // namespace sg
