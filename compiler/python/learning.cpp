#include <sg/learning.h>

#include "compiler/python/bindings.h"

namespace sgc::python {
namespace {

/// The symbol, object, position, width, height and attributes.
using Label = std::tuple<int, int, std::array<double, 3>, double, double, std::vector<double>>;
/// The size, image, whether it is in colour, masks and labels.
using Example = std::tuple<SizeTuple, py::object, bool, std::map<int, py::object>, std::vector<Label>>;

api::Example view_of_example(const Example& example) {
  const auto& [size, image, colour, masks, labels] = example;
  api::Example view{size_of(size)};
  if (!image.is_none()) view.image.emplace(view_of(image), colour);
  for (const auto& [symbol, mask] : masks) view.masks.emplace(symbol, view_of(mask));
  for (const auto& [symbol, object, at, width, height, attributes] : labels)
    view.labels.push_back({symbol, object, {at[0], at[1], at[2]}, width, height, attributes.data()});
  return view;
}

py::list list_of(std::span<const api::Iteration> history) {
  py::list list;
  for (const api::Iteration& done : history)
    list.append(py::make_tuple(done.log_evidence, done.change, done.sweeps, done.unsettled, done.impossible));
  return list;
}

py::tuple learn(const api::Grammar& grammar, const std::vector<Example>& examples, int max_iterations, double tolerance,
                double sweep_tolerance, int max_sweeps, bool complete_labels, int threads, std::int64_t memory,
                bool cuda, const py::object& progress) {
  std::vector<api::Example> views;
  std::ranges::transform(examples, std::back_inserter(views), view_of_example);
  Watch watch(progress);
  const api::LearnOptions options{.max_iterations = max_iterations,
                                  .tolerance = tolerance,
                                  .sweep_tolerance = sweep_tolerance,
                                  .max_sweeps = max_sweeps,
                                  .complete_labels = complete_labels,
                                  .threads = threads,
                                  .memory_limit = memory,
                                  .progress =
                                      [&](std::string_view status, std::span<const api::Iteration> history) {
                                        return watch.report([&] { return py::make_tuple(status, list_of(history)); });
                                      },
                                  .device = cuda ? SG_CUDA : SG_CPU};
  const api::Learned learned = without_gil([&] { return api::learn(grammar, views, options); });
  py::list numbers;
  for (const sg_learned_number& number : learned.numbers())
    numbers.append(py::make_tuple(number.name, number.before, number.after));
  py::list sources;
  for (const sg_source& source : learned.sources()) sources.append(py::make_tuple(py::bytes(source.name), source.text));
  return py::make_tuple(learned.grammar(), learned.converged(), list_of(learned.history()), numbers, sources,
                        learned.weights());
}

}  // namespace

void bind_learning(py::module_& module) {
  const sg_learn_options defaults = sg_default_learn_options();
  module.attr("default_max_iterations") = defaults.max_iterations;
  module.attr("default_learning_tolerance") = defaults.tolerance;
  module.attr("default_sweep_tolerance") = defaults.sweep_tolerance;
  module.attr("default_learning_sweeps") = defaults.max_sweeps;
  module.def("learn", learn);
}

}  // namespace sgc::python
