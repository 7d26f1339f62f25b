#include "runtime/data_models/training.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/support/error.h"

namespace sg {
namespace {

bool has_truth(const Dataset& dataset, int symbol) {
  return std::ranges::binary_search(dataset.masked, symbol) || std::ranges::binary_search(dataset.labelled, symbol);
}

Training::Subject subject_of(const Model& model, int symbol, const DataModelKind& kind,
                             std::vector<Problem>& problems) {
  Training::Subject subject{.symbol = symbol};
  const SymbolPlanes& planes = model.symbols[symbol];
  for (int plane = planes.first; plane < planes.first + planes.count; plane++) {
    subject.planes.emplace_back(model, plane, kind.parameters, [] { return nullptr; }, problems);
    kind.make(subject.planes.back());
  }
  return subject;
}

}  // namespace

void for_each_example(const Training& training, std::string_view name,
                      const std::function<std::vector<double>(const Example&, std::size_t)>& work,
                      const std::function<void(std::span<const double>)>& take) {
  const std::vector<Dataset::Entry>& entries = training.dataset.entries;
  const auto one = [&](std::size_t entry) {
    training.options.progress(fmt::format("{}: image {} of {}", name, entry + 1, entries.size()));
    const Example example = training.dataset.load(entry);
    try {
      return work(example, entry);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      throw Error(fmt::format("cannot train `{}` on {}: {}", name, entries[entry].name, error.what()));
    }
  };
  share_items(*training.options.ranks, entries.size(), one,
              [&](std::size_t, std::span<const double> result) { take(result); });
}

std::function<std::map<int, Weights>(Training&)> train_each(
    std::function<std::optional<Weights>(const Training&, int, Arguments&)> train) {
  return [train = std::move(train)](Training& training) {
    std::map<int, Weights> trained;
    for (Training::Subject& subject : training.subjects)
      if (std::optional<Weights> weights = train(training, subject.symbol, subject.planes.front()))
        trained[subject.symbol] = std::move(*weights);
    return trained;
  };
}

WeightsFile train_data_models(const Model& model, const DataModelRegistry& registry, const Dataset& dataset,
                              const TrainingOptions& options) {
  const Grammar& grammar = *model.grammar;
  std::vector<Problem> problems;
  std::vector<std::pair<const DataModelKind*, Training>> jobs;
  for (const auto& [name, kind] : registry) {
    if (!kind.train) continue;
    Training training{model, dataset, options};
    for (int symbol = 0; symbol < std::ssize(grammar.symbols); symbol++) {
      const std::optional<Observation>& observation = grammar.symbols[symbol].observation;
      if (observation && observation->model == name && (kind.trains_unlabelled || has_truth(dataset, symbol)))
        training.subjects.push_back(subject_of(model, symbol, kind, problems));
    }
    if (!training.subjects.empty()) jobs.emplace_back(&kind, std::move(training));
  }
  WeightsFile file;
  for (auto& [kind, training] : jobs) {
    if (!problems.empty()) break;
    for (auto& [symbol, weights] : kind->train(training)) file[grammar.symbols[symbol].name] = std::move(weights);
  }
  if (!problems.empty()) throw GrammarError(std::move(problems), grammar.files);
  return file;
}

}  // namespace sg
