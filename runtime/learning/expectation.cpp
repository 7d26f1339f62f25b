#include "runtime/learning/expectation.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/inference/footprint.h"
#include "runtime/inference/kernels.h"
#include "runtime/inference/propagation.h"
#include "runtime/learning/tally.h"

namespace sg::em {
namespace {

/// A footprint leaves out the true edges of wide slots and the sums for counts.
constexpr double float_margin = 1.25;
/// Wide numbers take three times the room, and the float messages may stay beside them.
constexpr double wide_margin = 4;
/// The program, and the compiler if it is there.
constexpr double process_bytes = 128 << 20;
/// Without a limit, warm starts take at most this share of the machine's memory.
constexpr double default_share = 0.25;
/// On a GPU they take at most this share of what is free at the start.
constexpr double gpu_share = 0.5;

/// Settled messages hold on to the explanation that the old numbers chose, such as a curve's orientation, and EM would
/// then confirm it. So they start anew after a change, or a run of changes, that is larger than these.
constexpr double largest_warm_change = 0.05;
constexpr double largest_warm_drift = 0.25;

/// The start of an example's result; its counts and statistics follow.
enum Head : std::size_t { Explained, LogEvidence, Sweeps, Unsettled, Wide, Warm, HeadSize };

double bytes_of(const Example& example) {
  std::size_t values = example.image.values.size();
  for (const auto& [symbol, mask] : example.masks) values += mask.size();
  return static_cast<double>(values * sizeof(float));
}

}  // namespace

Expectation::Expectation(const Dataset& dataset, std::span<const std::vector<Pinned>> labels, std::set<int> closed,
                         const ArgumentTerms& argument_terms, std::shared_ptr<KernelSource> kernels,
                         const LearnOptions& options)
    : dataset_(dataset),
      labels_(labels),
      closed_(std::move(closed)),
      argument_terms_(argument_terms),
      kernels_(std::move(kernels)),
      options_(options),
      desks_(dataset.entries.size()) {}

double Expectation::footprint(const Model& model, const Extent& extent) {
  const auto [entry, is_new] = footprints_.try_emplace(extent);
  if (is_new)
    for (const Footprint::Share& share : estimate_footprint(model, extent).symbols) entry->second += share.bytes;
  return entry->second;
}

void Expectation::plan_memory(const Model& model) {
  double working = 0;
  for (const Dataset::Entry& entry : dataset_.entries) {
    const double samples = static_cast<double>(entry.layout.samples()) * sizeof(float);
    const double image = samples * (entry.layout.channels + (2.0 * static_cast<double>(dataset_.masked.size())));
    const double inference = footprint(model, entry.layout.extent());
    if (const auto limit = static_cast<double>(options_.engine.memory_limit); limit > 0 && inference + image > limit)
      throw Error(fmt::format("{} needs about {:.1f} MB, and the memory limit is {:.1f} MB", entry.name,
                              (inference + image) / 0x1p20, limit / 0x1p20));
    working = std::max(working, (wide_margin * inference) + image);
  }
  const double budget = options_.engine.memory_limit > 0
                            ? static_cast<double>(options_.engine.memory_limit)
                            : default_share * static_cast<double>(bp::default_memory_limit()) / options_.ranks->count();
  spare_bytes_ = budget - (on_gpu() ? 0 : working) - process_bytes;
  if (!on_gpu() || !kernels_->gpu()) return;
  auto room = static_cast<double>(kernels_->gpu()->free_memory()) / options_.ranks->count();
  if (options_.engine.memory_limit > 0) room = std::min(room, budget);
  spare_gpu_bytes_ = std::min(gpu_share * room, room - working);
}

/// The card has run out, so from now on warm starts get half of what they had.
void Expectation::release_gpu() {
  shared_runners_ = {};
  spare_gpu_bytes_ = 0;
  for (Desk& desk : desks_) {
    desk.runner.reset();
    spare_gpu_bytes_ += std::exchange(desk.gpu_bytes, 0) / 2;
  }
}

void Expectation::keep_if_room(std::size_t entry, std::size_t lane, const Model& model, bool wide_numbers) {
  Desk& desk = desks_[entry];
  if (argument_terms_.empty())
    desk.example.reset();
  else
    desk.conditions.reset();
  const double inputs = desk.example ? bytes_of(*desk.example) : desk.conditions.value().bytes();
  // With the messages on a GPU, the host keeps only copies of some evidence and marginals.
  const double messages = on_gpu() ? inputs
                                   : footprint(model, dataset_.entries[entry].layout.extent()) *
                                         (wide_numbers ? wide_margin : float_margin);
  spare_gpu_bytes_ += desk.gpu_bytes;
  desk.gpu_bytes = on_gpu() ? static_cast<double>(desk.runner.value().engine().allocated_bytes()) : 0;
  spare_bytes_ += desk.bytes;
  desk.bytes = std::max(desk.bytes, inputs + messages);
  if (entry >= own_runners_ || desk.bytes > spare_bytes_ || desk.gpu_bytes > spare_gpu_bytes_) {
    shared_runners_[lane] = std::exchange(desk.runner, std::nullopt);
    desk.gpu_bytes = 0;
    desk.bytes = inputs;
  }
  if (desk.bytes > spare_bytes_) desk = {};
  spare_bytes_ -= desk.bytes;
  spare_gpu_bytes_ -= desk.gpu_bytes;
}

void Expectation::plan_warm_starts(std::span<const Iteration> history) {
  if (history.empty()) return;
  const Iteration& last = history.back();
  if (last.warm == 0) cold_sweeps_ = last.sweeps;
  // A grammar without recursion may settle sooner from nothing.
  if (last.warm > 0 && last.sweeps >= cold_sweeps_) warm_starts_help_ = false;
  if (!warm_starts_help_) {
    warm_ = false;
    own_runners_ = 0;
    return;
  }
  const double change = last.change;
  drift_ += change;
  warm_ = change <= largest_warm_change && drift_ <= largest_warm_drift;
  if (!warm_) drift_ = 0;
  // Fresh memory takes longer to touch than a cold start to run. So the images get theirs a few at a time, once warm
  // starts are near, and faster as those pay for it.
  if (change <= 2 * largest_warm_change)
    own_runners_ = std::min(desks_.size(), own_runners_ + 1 + (desks_.size() / 20) + (warm_ ? own_runners_ / 4 : 0));
}

std::vector<double> Expectation::expect(std::size_t entry, std::size_t lane, const std::shared_ptr<const Model>& model,
                                        const Observer& observer, const std::string& status) {
  Desk& desk = desks_[entry];
  const Extent extent = dataset_.entries[entry].layout.extent();
  InferOptions infer = options_.infer;
  infer.counts = true;
  const bool resident = desk.runner.has_value();
  infer.warm_start = resident && warm_;
  infer.progress = [&](const Summary&) {
    batches_->report([&] { options_.progress(status); });
    return true;
  };
  std::optional<Runner>& shared = shared_runners_[lane];
  if (!desk.runner && shared && shared->extent() == extent) desk.runner = std::exchange(shared, std::nullopt);
  if (!resident) shared.reset();
  if (!desk.runner) desk.runner.emplace(model, extent, kernels_, options_.engine);
  if (&desk.runner->model() != model.get()) desk.runner->set_model(model);
  if (!desk.conditions) {
    if (!desk.example) desk.example = dataset_.load(entry);
    // An image without any label is unlabelled, not empty.
    const bool listed = !labels_[entry].empty() || options_.complete_labels;
    desk.conditions.emplace(*model, observer, *desk.example, labels_[entry], listed ? closed_ : std::set<int>(),
                            options_.engine.parallel_for);
  }

  const Summary summary = desk.conditions->run(*desk.runner, infer);
  std::vector<double> numbers{1,
                              summary.log_evidence,
                              1.0 * summary.sweeps,
                              summary.converged ? 0.0 : 1.0,
                              summary.wide_numbers ? 1.0 : 0.0,
                              infer.warm_start ? 1.0 : 0.0};
  Counts counts = desk.runner->engine().counts();
  for_each_count(*model, counts, [&](double count) { numbers.push_back(count); });
  if (!argument_terms_.empty())
    argument_terms_.append_statistics(desk.example.value().image, desk.runner->engine(), numbers);
  return numbers;
}

Expected Expectation::run(const std::shared_ptr<const Model>& model, const Observer& observer,
                          std::span<const Iteration> history) {
  const std::size_t iteration = history.size() + 1;
  plan_warm_starts(history);
  footprints_.clear();
  const std::vector<Dataset::Entry>& entries = dataset_.entries;
  if (!batches_)
    batches_.emplace(model, options_.engine,
                     Batches::Images{entries.size(), static_cast<std::size_t>(options_.ranks->count()),
                                     [this](std::size_t entry) { return dataset_.entries[entry].layout.extent(); },
                                     [this] { release_gpu(); }});
  std::array<std::vector<double>, largest_batch> results;
  const auto work = [&](std::size_t entry) -> std::vector<double> {
    const std::string status = fmt::format("iteration {}: image {} of {}", iteration, entry + 1, entries.size());
    options_.progress(status);
    try {
      const std::size_t lane = batches_->finish(entry, [&](std::size_t member, std::size_t its_lane) {
        results[its_lane] = expect(member, its_lane, model, observer, status);
      });
      keep_if_room(entry, lane, *model, results[lane][Wide] > 0);
      return std::move(results[lane]);
    } catch (const ImpossibleEvidence&) {
      spare_gpu_bytes_ += desks_[entry].gpu_bytes;
      spare_bytes_ += std::exchange(desks_[entry], {}).bytes;
      return {};
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      const bool named = std::string_view(error.what()).find(entries[entry].name) != std::string_view::npos;
      throw Error(named ? error.what() : fmt::format("{}: {}", entries[entry].name, error.what()));
    }
  };
  Expected expected;
  std::vector<double> sum;
  share_items(*options_.ranks, entries.size(), work, [&](std::size_t entry, std::span<const double> numbers) {
    if (numbers.empty()) return expected.iteration.impossible.push_back(entry);
    sum.resize(numbers.size());
    std::ranges::transform(sum, numbers, sum.begin(), std::plus());
  });
  if (sum.empty())
    throw ImpossibleEvidence(fmt::format(
        "no scene of the grammar explains {}{}: a label may contradict a mask, or a symbol that is on may need a "
        "`root` above 0",
        entries[0].name, entries.size() > 1 ? " or any other image" : ""));

  expected.iteration.log_evidence = sum[LogEvidence] / sum[Explained];
  expected.iteration.sweeps = sum[Sweeps] / sum[Explained];
  expected.iteration.unsettled = static_cast<int>(sum[Unsettled]);
  expected.iteration.wide = static_cast<int>(sum[Wide]);
  expected.iteration.warm = static_cast<int>(sum[Warm]);
  auto next = sum.begin() + HeadSize;
  for_each_count(*model, expected.counts, [&](double& count) { count = *next++; });
  expected.argument_statistics.assign(next, sum.end());
  return expected;
}

}  // namespace sg::em
