#pragma once

#include "runtime/data_models/observer.h"
#include "runtime/inference/engine.h"
#include "runtime/scoring/object_tally.h"
#include "runtime/scoring/scores.h"
#include "runtime/support/ranks.h"

namespace sg {

struct EvaluationOptions {
  Matching matching;
  double threshold = 0.5;
  InferOptions infer;
  EngineOptions engine{.parallel_for = thread_pool()};
  std::shared_ptr<const Ranks> ranks = one_rank();
  /// Called often, on the caller's thread, with words such as "image 3 of 59". It may throw Cancelled.
  std::function<void(std::string_view status)> progress = [](std::string_view) {};
};

struct Evaluation {
  struct Subject {
    int symbol = 0;
    bool from_masks = false;  ///< Otherwise from labels.
    double truths = 0;        ///< Samples that are on, or labels.
    Scores grammar;
    /// Of the symbol's data model alone, if it has one, with every brick as likely as the ground truth says.
    std::optional<Scores> no_context;
  };
  std::vector<Subject> subjects;
  std::size_t images = 0;
  int unsettled = 0;  ///< Images whose inference did not converge.
  double sweeps = 0;  ///< An image's mean, as are the times.
  double evidence_ms = 0;
  double inference_ms = 0;
};

/// Runs inference on every image, and pools the results. Every rank must call it, and the scores do not depend on
/// their number. Throws Error, naming the image.
Evaluation evaluate_grammar(const std::shared_ptr<const Model>& model, const Observer& observer, const Dataset& dataset,
                            const std::shared_ptr<KernelSource>& kernels, const EvaluationOptions& options = {});

}  // namespace sg
