#pragma once

#include <string_view>

#include "runtime/data_models/data_model.h"
#include "runtime/data_models/dataset.h"
#include "runtime/support/parallel.h"
#include "runtime/support/ranks.h"

namespace sg {

struct TrainingOptions {
  ParallelFor parallel_for = thread_pool();
  std::shared_ptr<const Ranks> ranks = one_rank();
  /// Called often, on the caller's thread, with words such as "filters: image 3 of 59". It may throw Cancelled.
  std::function<void(std::string_view status)> progress = [](std::string_view) {};
  bool complete_labels = false;  ///< What is not listed is absent, even in an image without labels.
  /// The weights that a symbol has so far, if any, for a trainer that can add to them.
  std::function<std::optional<Weights>(int symbol)> earlier = [](int) { return std::nullopt; };
};

/// The job of one kind's trainer: all the symbols that use the kind, so that they can share features. A trainer reads
/// the examples one at a time, as often as it likes. Its result must not depend on the number of threads or ranks.
struct Training {
  struct Subject {
    int symbol = 0;                 ///< It has masks, labels or both, unless the kind trains unlabelled symbols.
    std::vector<Arguments> planes;  ///< Already checked. They have no weights.
  };
  const Model& model;
  const Dataset& dataset;
  const TrainingOptions& options;
  std::vector<Subject> subjects;
};

/// One pass over the examples, shared among the ranks, with progress under the given name. Every rank takes what
/// `work` returns for each example, in order. An Error gains the name of its example.
void for_each_example(const Training& training, std::string_view name,
                      const std::function<std::vector<double>(const Example&, std::size_t entry)>& work,
                      const std::function<void(std::span<const double>)>& take);

/// A trainer that takes its symbols one by one, each with the arguments of its first plane.
std::function<std::map<int, Weights>(Training&)> train_each(
    std::function<std::optional<Weights>(const Training&, int symbol, Arguments&)> train);

/// Trains the data model of every symbol that has a trainer and the ground truth that it needs. Every rank must call
/// it, and each gets all the weights, by symbol name. Throws GrammarError for a wrong argument, or Error.
WeightsFile train_data_models(const Model& model, const DataModelRegistry& registry, const Dataset& dataset,
                              const TrainingOptions& options = {});

}  // namespace sg
