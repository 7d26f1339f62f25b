#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/cuda/tasks.h"
#include "runtime/inference/kernels.h"

namespace sg::cuda {

/// Kernels, named as their passes are, that share one shape.
struct SweepCode {
  std::shared_ptr<const RecordShape> shape;
  std::string_view code;
  std::string_view count_code;  ///< The Count pass is a module of its own, since most runs do without.
};

/// Where a GPU gets its modules of PTX: the JIT, or a grammar compiled ahead of time. Each lasts as long as its source
/// and is followed by a zero byte. Safe to call from several threads.
class CodeSource {
 public:
  virtual ~CodeSource() = default;

  /// For each of a grammar's cell programs, modules whose shape it matches.
  virtual std::vector<SweepCode> sweeps(std::span<const Record> programs, Numbers numbers, bool counting) = 0;

  virtual std::string_view helpers(HelperSet set, Numbers numbers) = 0;
};

}  // namespace sg::cuda
