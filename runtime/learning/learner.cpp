#include "runtime/learning/learner.h"

#include <cmath>
#include <deque>

#include "runtime/learning/expectation.h"
#include "runtime/learning/layout_start.h"
#include "runtime/learning/maximise.h"
#include "runtime/learning/source_text.h"

namespace sg {
namespace {

using namespace em;

/// What trained data models name after `from`. It is absolute, so that it is the same from every imported file.
constexpr const char* trained_weights = "/<trained weights>";

constexpr std::size_t longest_cycle = 6;
constexpr double largest_cycle_step = 0.05;

std::set<int> children_of(const Symbol& symbol) {
  std::set<int> children;
  for (const Rule& rule : symbol.rules)
    for (const Child& child : rule.children) children.insert(child.symbol);
  return children;
}

/// The labelled symbols that are off wherever they are not listed.
std::set<int> closed_symbols(const Grammar& grammar, const Dataset& dataset, bool complete) {
  std::set<int> closed(dataset.labelled.begin(), dataset.labelled.end());
  for (const int symbol : dataset.masked) closed.erase(symbol);
  for (const Symbol& parent : grammar.symbols)
    for (const int child : complete ? std::set<int>() : children_of(parent)) closed.erase(child);
  return closed;
}

/// The symbols of which nothing ever says that they are off. Every label would raise their roots without end.
std::set<int> never_seen_off(const Grammar& grammar, const Dataset& dataset, const std::set<int>& closed) {
  std::set<int> unseen;
  for (int symbol = 0; symbol < std::ssize(grammar.symbols); symbol++)
    if (!grammar.symbols[symbol].observation && !closed.contains(symbol) &&
        !std::ranges::binary_search(dataset.masked, symbol))
      unseen.insert(symbol);
  const auto has_seen_child = [&](int symbol) {
    return !std::ranges::includes(unseen, children_of(grammar.symbols[symbol]));
  };
  while (std::erase_if(unseen, has_seen_child) > 0) {
  }
  return unseen;
}

std::vector<std::vector<Pinned>> pin_all(const Model& model, const Dataset& dataset) {
  std::vector<std::vector<Pinned>> labels;
  for (const Dataset::Entry& entry : dataset.entries) labels.push_back(pin_labels(model, entry.labels));
  return labels;
}

/// A normal's cut at 3 sigma moves by whole grid points, so the numbers can go round a small cycle for ever. This is
/// their least distance from any recent values, as a share of the last step.
double net_progress(const std::deque<std::vector<double>>& recent, const std::vector<double>& now) {
  const auto distance = [&](const std::vector<double>& then) {
    double largest = 0;
    for (std::size_t i = 0; i < now.size(); i++)
      if (now[i] != then[i])
        largest = std::max(largest, std::abs(now[i] - then[i]) / (std::abs(now[i]) + std::abs(then[i])));
    return largest;
  };
  const double step = distance(recent.back());
  double least = step;
  for (const std::vector<double>& then : recent) least = std::min(least, distance(then));
  return step > 0 ? least / step : 0;
}

}  // namespace

struct Learner::State {
  std::shared_ptr<const Model> model;
  Dataset dataset;
  std::shared_ptr<KernelSource> kernels;
  DataModelRegistry registry;
  WeightsSource read_weights;
  LearnOptions options;

  std::set<int> closed = closed_symbols(*model->grammar, dataset, options.complete_labels);
  std::vector<std::vector<Pinned>> labels = pin_all(*model, dataset);
  Unknowns unknowns{*model, registry, never_seen_off(*model->grammar, dataset, closed)};
  ArgumentTerms argument_terms{unknowns, registry};
  Expectation expectation{dataset, labels, closed, argument_terms, kernels, options};
  Checkpoint checkpoint;
  std::optional<Observer> observer;
  std::deque<std::vector<double>> recent_values;

  void adopt_weights() {
    const std::vector<Symbol>& symbols = model->grammar->symbols;
    for (int symbol = 0; symbol < std::ssize(symbols); symbol++)
      if (checkpoint.weights.contains(symbols[symbol].name)) unknowns.set_weights_file(symbol, trained_weights);
    if (checkpoint.weights.empty()) return;
    read_weights = [trained = checkpoint.weights, others = read_weights](const std::filesystem::path& path) {
      return path == trained_weights ? trained : others(path);
    };
  }

  void adopt_numbers() {
    std::shared_ptr<const Model> next = unknowns.resolve();
    if (!observer || !argument_terms.empty()) observer = Observer(next, registry, read_weights);
    observer->require_ready();
    model = std::move(next);
    checkpoint.values = unknowns.values();
  }
};

Learner::Learner(std::shared_ptr<const Model> model, Dataset dataset, std::shared_ptr<KernelSource> kernels,
                 DataModelRegistry registry, WeightsSource read_weights, LearnOptions options)
    : state_(new State{std::move(model), std::move(dataset), std::move(kernels), std::move(registry),
                       std::move(read_weights), std::move(options)}) {
  State& state = *state_;
  if (!state.options.engine.parallel_for) state.options.engine.parallel_for = thread_pool();
  if (state.dataset.entries.empty()) throw Error("there are no images to learn from");
  const auto observed = [](const Symbol& symbol) { return symbol.observation.has_value(); };
  if (state.dataset.masked.empty() && state.dataset.labelled.empty() &&
      std::ranges::none_of(state.model->grammar->symbols, observed))
    throw Error("there is nothing to learn from: the grammar has no `observe`, and there are no masks or labels");
  state.expectation.plan_memory(*state.model);
}

Learner::Learner(Learner&&) noexcept = default;
Learner& Learner::operator=(Learner&&) noexcept = default;
Learner::~Learner() = default;

void Learner::start() {
  State& state = *state_;
  const auto earlier = [&](int symbol) -> std::optional<Weights> {
    try {
      return load_weights(*state.model->grammar, state.model->grammar->symbols[symbol], state.read_weights);
    } catch (const Error&) {
      return std::nullopt;  // Most grammars name their weights before there are any.
    }
  };
  state.checkpoint.weights = train_data_models(*state.model, state.registry, state.dataset,
                                               {state.options.engine.parallel_for, state.options.ranks,
                                                state.options.progress, state.options.complete_labels, earlier});
  state.adopt_weights();
  if (state.options.max_iterations > 0) start_from_labels(state.unknowns, *state.model, state.labels);
  state.adopt_numbers();
}

void Learner::resume(Checkpoint checkpoint) {
  State& state = *state_;
  if (checkpoint.values.size() != state.unknowns.all().size()) throw Error("the checkpoint is of another grammar");
  state.checkpoint = std::move(checkpoint);
  state.adopt_weights();
  state.unknowns.set_values(state.checkpoint.values);
  state.adopt_numbers();
}

const Iteration& Learner::iterate() {
  State& state = *state_;
  if (!state.observer) start();
  std::vector<Iteration>& history = state.checkpoint.history;
  Expected expected = state.expectation.run(state.model, state.observer.value(), history);
  state.recent_values.push_back(state.checkpoint.values);
  if (state.recent_values.size() > longest_cycle) state.recent_values.pop_front();
  try {
    expected.iteration.change = maximise(state.unknowns, *state.model, expected.counts,
                                         state.argument_terms.terms(expected.argument_statistics));
    state.adopt_numbers();
  } catch (...) {
    state.unknowns.set_values(state.checkpoint.values);
    throw;
  }
  if (expected.iteration.change < largest_cycle_step)
    expected.iteration.change *= net_progress(state.recent_values, state.checkpoint.values);
  return history.emplace_back(std::move(expected.iteration));
}

bool Learner::converged() const {
  const std::vector<Iteration>& history = state_->checkpoint.history;
  return state_->unknowns.all().empty() || (!history.empty() && history.back().change <= state_->options.tolerance);
}

bool Learner::finished() const {
  return converged() || std::ssize(state_->checkpoint.history) >= state_->options.max_iterations;
}

void Learner::run() {
  if (!state_->observer) start();
  while (!finished()) iterate();
}

const Checkpoint& Learner::checkpoint() const { return state_->checkpoint; }
std::shared_ptr<const Model> Learner::model() const { return state_->model; }
WeightsSource Learner::weights_source() const { return state_->read_weights; }
std::vector<SourceFile> Learner::sources() const { return written_source(state_->unknowns); }

std::vector<LearnedNumber> Learner::numbers() const {
  const std::vector<std::string> texts = written_values(state_->unknowns);
  std::vector<LearnedNumber> numbers;
  for (int i = 0; const Unknown& unknown : state_->unknowns.all()) {
    numbers.push_back({unknown.name, unknown.span, unknown.start, state_->unknowns.value(i), texts[i]});
    i++;
  }
  std::ranges::sort(numbers, {}, [](const LearnedNumber& n) { return std::pair(n.span.file, n.span.offset); });
  return numbers;
}

std::vector<std::string> Learner::held_params() const {
  std::vector<std::string> names;
  for (const int constant : state_->unknowns.held_params())
    names.push_back(state_->model->grammar->constants[constant].name);
  return names;
}

}  // namespace sg
