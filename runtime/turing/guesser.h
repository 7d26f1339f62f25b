#pragma once

#include "runtime/support/parallel.h"
#include "runtime/turing/annotations.h"
#include "runtime/turing/respondent.h"
#include "runtime/turing/stored.h"

namespace sg::turing {

struct GuesserOptions {
  int games = 1000;  ///< Practice tests.
  std::uint64_t seed = 0;
  ParallelFor parallel_for = thread_pool();
  Status status;
};

/// A respondent that never sees the image. It knows the engine and its training scenes, and learns where the engine's
/// estimates go wrong from practice tests on scenes that it holds out in turn. The engine must outlast it.
std::unique_ptr<Respondent> train_guesser(const TrainedEngine& engine, const GuesserOptions& options);

}  // namespace sg::turing
