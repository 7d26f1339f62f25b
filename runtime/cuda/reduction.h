#pragma once

#include <vector>

#include "runtime/cuda/queue.h"

namespace sg::cuda {

/// Reduces rows on the device to one double each, always in the same order.
class Reduction {
 public:
  enum class Kind {
    TakeReals,  ///< Sums floats, and leaves zeros.
    SumDoubles,
    LargestDouble
  };
  struct Row {
    Word address = 0;
    Word length = 0;
    Kind kind = Kind::TakeReals;
  };

  Reduction() = default;
  Reduction(Queue& queue, std::vector<Row> rows);

  /// Waits for the device. One value for each row.
  std::vector<double> run(Queue& queue) const;

 private:
  std::vector<Launch> launches_;
  std::vector<Row> remaining_;  ///< One after another, for the host to finish.
};

}  // namespace sg::cuda
