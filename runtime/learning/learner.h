#pragma once

#include "runtime/data_models/observer.h"
#include "runtime/data_models/training.h"
#include "runtime/inference/engine.h"

namespace sg {

struct LearnOptions {
  int max_iterations = 100;
  double tolerance = 2e-3;  ///< For Iteration::change.
  InferOptions infer;       ///< Its tolerance and sweeps, for each image.
  /// The labels list every brick of their symbols, in every image. Otherwise that holds only for symbols that are
  /// nobody's child, and in images that have a label.
  bool complete_labels = false;
  EngineOptions engine;  ///< Warm starts take what inference leaves of its memory limit, which is for this process.
  std::shared_ptr<const Ranks> ranks = one_rank();
  /// Called often, on the caller's thread, with words such as "iteration 2: image 3 of 59". It may throw Cancelled.
  std::function<void(std::string_view status)> progress = [](std::string_view) {};
};

/// One pass over the images, and the new numbers that followed.
struct Iteration {
  double log_evidence = 0;  ///< An image's mean, before the change. It is approximate, and may fall.
  /// The largest relative change of a probability, or move of a distribution in standard deviations. Going round a
  /// cycle does not count.
  double change = 0;
  double sweeps = 0;                    ///< An image's mean.
  int unsettled = 0;                    ///< Images whose inference did not converge.
  int wide = 0;                         ///< Images that needed wide numbers.
  int warm = 0;                         ///< Images that started from their last messages.
  std::vector<std::size_t> impossible;  ///< Entries that no scene explains, which were left out.
};

/// All that is needed to go on from an iteration.
struct Checkpoint {
  std::vector<double> values;
  WeightsFile weights;  ///< Those that were trained.
  std::vector<Iteration> history;
};

struct LearnedNumber {
  std::string name;  ///< Such as "root of CURVE".
  SourceSpan span;
  double before = 0;
  double after = 0;
  std::string text;  ///< As the source now has it.
};

/// Trains a grammar's data models, then fits its numbers by EM. Every rank must make the same calls.
class Learner {
 public:
  /// Throws Error if there is nothing to learn from, or no room for an image.
  Learner(std::shared_ptr<const Model> model, Dataset dataset, std::shared_ptr<KernelSource> kernels,
          DataModelRegistry registry, WeightsSource read_weights, LearnOptions options = {});
  Learner(Learner&&) noexcept;
  Learner& operator=(Learner&&) noexcept;
  ~Learner();

  /// Trains the data models, and makes a first guess from the labels.
  void start();
  /// Instead of start(), for the same grammar and data.
  void resume(Checkpoint checkpoint);
  /// One iteration. If it throws, the numbers are as they were.
  const Iteration& iterate();
  [[nodiscard]] bool converged() const;
  /// Converged, out of iterations, or without any number to fit.
  [[nodiscard]] bool finished() const;
  /// Starts, and iterates until finished.
  void run();

  [[nodiscard]] const Checkpoint& checkpoint() const;
  /// With the present numbers. Its `observe`s find their weights through weights_source().
  [[nodiscard]] std::shared_ptr<const Model> model() const;
  [[nodiscard]] WeightsSource weights_source() const;
  /// In source order.
  [[nodiscard]] std::vector<LearnedNumber> numbers() const;
  /// The params that it cannot fit: those unused, and those that decide which bricks and edges there are.
  [[nodiscard]] std::vector<std::string> held_params() const;
  /// The grammar's files with the present numbers, and nothing else changed.
  [[nodiscard]] std::vector<SourceFile> sources() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sg
