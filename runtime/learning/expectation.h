#pragma once

#include "runtime/inference/counts.h"
#include "runtime/learning/argument_terms.h"
#include "runtime/learning/conditions.h"
#include "runtime/learning/learner.h"
#include "runtime/scenes/batches.h"

namespace sg::em {

/// What all the examples together are expected to hold.
struct Expected {
  Counts counts;
  std::vector<double> argument_statistics;
  Iteration iteration;  ///< All but the change.
};

/// The E-step. Each example that memory has room for keeps its evidence and its messages for the next time.
class Expectation {
 public:
  /// These must outlive it. `labels` has a list for each entry of the dataset.
  Expectation(const Dataset& dataset, std::span<const std::vector<Pinned>> labels, std::set<int> closed,
              const ArgumentTerms& argument_terms, std::shared_ptr<KernelSource> kernels, const LearnOptions& options);

  /// Throws Error at once if the largest example cannot fit in the memory.
  void plan_memory(const Model& model);
  /// Evidence is made anew only where the arguments of a data model are being learned.
  Expected run(const std::shared_ptr<const Model>& model, const Observer& observer, std::span<const Iteration> history);

 private:
  struct Desk {
    std::optional<Example> example;
    std::optional<Conditions> conditions;
    std::optional<Runner> runner;
    double bytes = 0;      ///< Taken from the spare memory,
    double gpu_bytes = 0;  ///< and from the GPU's.
  };

  std::vector<double> expect(std::size_t entry, std::size_t lane, const std::shared_ptr<const Model>& model,
                             const Observer& observer, const std::string& status);
  void plan_warm_starts(std::span<const Iteration> history);
  void keep_if_room(std::size_t entry, std::size_t lane, const Model& model, bool wide_numbers);
  void release_gpu();
  [[nodiscard]] bool on_gpu() const { return options_.engine.device == Device::Cuda; }
  double footprint(const Model& model, const Extent& extent);

  const Dataset& dataset_;
  std::span<const std::vector<Pinned>> labels_;
  std::set<int> closed_;
  const ArgumentTerms& argument_terms_;
  std::shared_ptr<KernelSource> kernels_;
  const LearnOptions& options_;
  std::vector<Desk> desks_;
  std::optional<Batches> batches_;
  /// By lane, for the examples that have no room for their own.
  std::array<std::optional<Runner>, largest_batch> shared_runners_;
  std::map<Extent, double> footprints_;
  double spare_bytes_ = 0;
  double spare_gpu_bytes_ = 0;
  std::size_t own_runners_ = 0;  ///< The entries below this may keep their messages.
  double drift_ = 0;             ///< The sum of the changes since the messages last started anew.
  bool warm_ = false;
  double cold_sweeps_ = 0;
  bool warm_starts_help_ = true;
};

}  // namespace sg::em
