// Learning in the C++ API. sg/learn.h describes each field in full.
#pragma once

#include <sg/engine.h>
#include <sg/learn.h>

#include <list>
#include <optional>
#include <string_view>

namespace sg::api {

using Iteration = sg_iteration;
using Label = sg_label;

/// It views the caller's arrays, which must last until learn() returns.
struct Example {
  Size size;
  std::optional<Image> image{};
  std::map<int, Buffer> masks{};  ///< By symbol.
  std::vector<Label> labels{};
};

struct LearnOptions {
  int max_iterations = sg_default_learn_options().max_iterations;
  double tolerance = sg_default_learn_options().tolerance;
  double sweep_tolerance = sg_default_learn_options().sweep_tolerance;
  int max_sweeps = sg_default_learn_options().max_sweeps;
  bool complete_labels = false;
  int threads = 0;                ///< 0: every core.
  std::int64_t memory_limit = 0;  ///< In bytes.
  /// Called often, with the iterations so far. Returning false cancels, and what it throws reaches the caller.
  std::function<bool(std::string_view status, std::span<const Iteration> history)> progress{};
  sg_device device = SG_CPU;
};

class Learned {
 public:
  /// Takes the handle over.
  explicit Learned(sg_learned* learned)
      : learned_(learned, sg_learned_free), info_(call<const sg_learned_info*>(sg_learned_describe, learned)) {}

  [[nodiscard]] const sg_learned* handle() const { return learned_.get(); }
  /// Ready to run, with the new numbers and weights.
  [[nodiscard]] Grammar grammar() const { return Grammar::copy_of(info_->grammar); }
  [[nodiscard]] bool converged() const { return info_->converged != 0; }
  [[nodiscard]] std::span<const Iteration> history() const { return {info_->iterations, info_->iteration_count}; }
  [[nodiscard]] std::span<const sg_learned_number> numbers() const { return {info_->numbers, info_->number_count}; }
  /// The main file, then its imports.
  [[nodiscard]] std::span<const sg_source> sources() const { return {info_->sources, info_->source_count}; }
  /// Empty if no data model was trained.
  [[nodiscard]] std::string_view weights() const { return info_->weights != nullptr ? info_->weights : ""; }

 private:
  Handle<sg_learned> learned_;
  const sg_learned_info* info_;
};

inline Learned learn(const Grammar& grammar, const std::vector<Example>& examples, const LearnOptions& options = {}) {
  std::list<sg_image> images;
  std::list<std::vector<sg_mask>> masks;
  std::vector<sg_example> plain;
  for (const Example& example : examples) {
    std::vector<sg_mask>& own = masks.emplace_back();
    for (const auto& [symbol, values] : example.masks) own.push_back({symbol, values.get()});
    if (example.image) images.push_back({example.image->values.get(), example.image->colour ? 1 : 0});
    plain.push_back({example.size, example.image ? &images.back() : nullptr, own.size(), own.data(),
                     example.labels.size(), example.labels.data()});
  }
  struct Hook {
    const LearnOptions& options;
    std::exception_ptr thrown;
  } hook{options, nullptr};
  const auto report = [](void* user, const char* status, const sg_iteration* history, std::size_t count) {
    Hook& own = *static_cast<Hook*>(user);
    try {
      return !own.options.progress || own.options.progress(status, {history, count}) ? 1 : 0;
    } catch (...) {
      own.thrown = std::current_exception();
      return 0;
    }
  };
  sg_engine_options engine{};
  engine.threads = options.threads;
  engine.memory_limit = options.memory_limit;
  engine.device = options.device;
  const sg_learn_options settings{options.max_iterations,
                                  options.tolerance,
                                  options.sweep_tolerance,
                                  options.max_sweeps,
                                  options.complete_labels ? 1 : 0,
                                  engine,
                                  report,
                                  &hook};
  try {
    return Learned(call<sg_learned*>(sg_grammar_learn, grammar.handle(), plain.data(), plain.size(), &settings));
  } catch (const Error&) {
    if (hook.thrown) std::rethrow_exception(hook.thrown);
    throw;
  }
}

}  // namespace sg::api
