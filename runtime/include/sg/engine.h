// Inference in the C++ API. sg/sg.h describes each call in full.
#pragma once

#include <sg/grammar.h>

#include <exception>
#include <optional>

namespace sg::api {

using Summary = sg_summary;

struct EngineOptions {
  int threads = 0;                ///< 0: every core.
  std::int64_t memory_limit = 0;  ///< In bytes; 0: most of the machine's.
  /// The host's own threads: calls task(i) for every i below count, and returns when all have finished.
  std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)> parallel_for{};
  sg_device device = SG_CPU;
};

struct InferOptions {
  double tolerance = sg_default_infer_options().tolerance;
  int max_sweeps = sg_default_infer_options().max_sweeps;
  bool warm_start = false;  ///< Start from the last run's messages.
  /// Called between sweeps. Returning false cancels, and what it throws reaches the caller.
  std::function<bool(const Summary&)> progress{};
};

class Engine;

/// One inference of a batch.
struct Job {
  Engine* engine;
  std::optional<Image> image{};
  InferOptions options{};
};

/// Inference on one image size. One thread at a time may use an engine.
class Engine {
 public:
  Engine(const Grammar& grammar, const Size& size, EngineOptions options = {}) {
    hooks_->options = std::move(options);
    const EngineOptions& kept = hooks_->options;
    const sg_engine_options plain{kept.threads, kept.memory_limit, kept.parallel_for ? run_tasks : nullptr,
                                  hooks_.get(), kept.device};
    engine_.reset(call<sg_engine*>(sg_engine_create, grammar.handle(), &size, &plain));
  }

  [[nodiscard]] sg_engine* handle() { return engine_.get(); }
  [[nodiscard]] const sg_engine* handle() const { return engine_.get(); }

  /// Reads and sets `const`s and `param`s, for this engine alone.
  [[nodiscard]] double get(const std::string& name) const { return call<double>(sg_grammar_get, own(), name.c_str()); }
  void set(const std::string& name, double value) { set({{name, value}}); }
  void set(const Settings& settings) {
    check(sg_engine_set(handle(), settings_for_c(settings).data(), settings.size()));
  }
  /// A copy with this engine's numbers.
  [[nodiscard]] Grammar current_grammar() const { return Grammar::copy_of(own()); }

  [[nodiscard]] std::span<const sg_part> parts(int symbol) const {
    const sg_part* first = nullptr;
    const int count = call<int>(sg_engine_parts, handle(), symbol, &first);
    return {first, static_cast<std::size_t>(count)};
  }

  /// The values are not copied: they must last until they are replaced or cleared.
  void set_evidence(int symbol, const Buffer& log_ratios, int part = 0) {
    const sg_buffer plain = log_ratios.get();
    check(sg_engine_set_evidence(handle(), symbol, part, &plain));
  }
  template <Number T>
  void set_evidence(int symbol, std::vector<T>&& temporary, int part = 0) = delete;
  void clear_evidence(int symbol) {
    for (int part = SG_POSITIONS; part < std::ssize(parts(symbol)); part++)
      check(sg_engine_set_evidence(handle(), symbol, part, nullptr));
  }

  /// Such as {"EYE(15, 29, s = 80)", "!INK(3, 4)"}.
  void set_givens(const std::vector<std::string>& givens) {
    std::vector<const char*> texts;
    for (const std::string& given : givens) texts.push_back(given.c_str());
    check(sg_engine_set_givens(handle(), texts.data(), texts.size()));
  }
  void set_givens(std::initializer_list<std::string> givens) { set_givens(std::vector(givens)); }

  Summary infer(const Image& image, InferOptions options = {}) {
    const sg_image plain{image.values.get(), image.colour ? 1 : 0};
    return run(&plain, std::move(options));
  }
  /// From the evidence and the givens alone.
  Summary infer(InferOptions options = {}) { return run(nullptr, std::move(options)); }

  /// How many engines like this one are worth giving to infer_batch().
  [[nodiscard]] int batch_size() const { return call<int>(sg_engine_batch_size, handle()); }

  /// The probability that each brick is on. It lasts until the next infer(), ask() or set().
  Array marginal(int symbol, int part = 0) {
    return Array(call<sg_buffer>(sg_engine_marginal, handle(), symbol, part));
  }
  /// The same in the GPU's memory, which the host must not read.
  [[nodiscard]] Buffer device_marginal(int symbol, int part = 0) {
    return Array(call<sg_buffer>(sg_engine_device_marginal, handle(), symbol, part)).buffer();
  }
  /// Writes it to the caller's floats or doubles.
  void copy_marginal(int symbol, const Buffer& output, int part = 0) {
    const sg_buffer plain = output.get();
    check(sg_engine_copy_marginal(handle(), symbol, part, &plain));
  }
  /// [z, y, x]: the probability that at least one of the symbol's poses is on.
  Array at_least_one(int symbol) { return marginal(symbol, SG_POSITIONS); }

  /// The probability that at least one brick of a region, such as "NOSE(18..22, 30..34)", is on.
  double ask(const std::string& region) {
    double probability = 0;
    finish(sg_engine_ask(handle(), region.c_str(), &probability));
    return probability;
  }

  [[nodiscard]] Scene parse(double min_probability = -1) const {
    return Scene(call<sg_scene*>(sg_engine_parse, handle(), min_probability));
  }

 private:
  friend std::vector<Summary> infer_batch(const std::vector<Job>& jobs);

  /// What the C callbacks point to, so it stays in place when the engine moves.
  struct Hooks {
    EngineOptions options;
    InferOptions last;
    std::exception_ptr thrown;
  };

  static void run_tasks(void* user, std::size_t count, void (*task)(void*, std::size_t), void* context) {
    static_cast<Hooks*>(user)->options.parallel_for(count, [=](std::size_t index) { task(context, index); });
  }

  static int report(void* user, const sg_summary* so_far) {
    Hooks& hooks = *static_cast<Hooks*>(user);
    try {
      return hooks.last.progress(*so_far) ? 1 : 0;
    } catch (...) {
      hooks.thrown = std::current_exception();
      return 0;
    }
  }

  [[nodiscard]] const sg_grammar* own() const { return call<const sg_grammar*>(sg_engine_grammar, handle()); }

  sg_infer_options keep(InferOptions options) {
    const InferOptions& kept = hooks_->last = std::move(options);
    return {kept.tolerance, kept.max_sweeps, kept.warm_start ? 1 : 0, kept.progress ? report : nullptr, hooks_.get()};
  }

  Summary run(const sg_image* image, InferOptions options) {
    const sg_infer_options plain = keep(std::move(options));
    Summary summary{};
    finish(sg_engine_infer(handle(), image, &plain, &summary));
    return summary;
  }

  void finish(sg_error* error) {
    if (!hooks_->thrown) return check(error);
    sg_error_free(error);
    std::rethrow_exception(std::exchange(hooks_->thrown, nullptr));
  }

  std::unique_ptr<Hooks> hooks_ = std::make_unique<Hooks>();
  Handle<sg_engine> engine_{nullptr, sg_engine_free};
};

/// Runs jobs with different engines side by side. Each gives what it would alone.
inline std::vector<Summary> infer_batch(const std::vector<Job>& jobs) {
  std::vector<sg_image> images(jobs.size());
  std::vector<sg_infer_options> options(jobs.size());
  std::vector<sg_job> plain(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); i++) {
    const auto& [engine, image, its_options] = jobs[i];
    if (engine == nullptr) continue;
    if (image) images[i] = {image->values.get(), image->colour ? 1 : 0};
    options[i] = engine->keep(its_options);
    plain[i] = {engine->handle(), image ? &images[i] : nullptr, &options[i], {}, SG_OK};
  }
  sg_error* error = sg_infer_batch(plain.data(), plain.size());
  for (const Job& job : jobs)
    if (job.engine != nullptr && job.engine->hooks_->thrown) job.engine->finish(std::exchange(error, nullptr));
  check(error);
  std::vector<Summary> summaries(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); i++) summaries[i] = plain[i].summary;
  return summaries;
}

/// The Engine of a generated header, which knows its grammar.
template <Grammar (*Open)()>
class EngineFor : public Engine {
 public:
  using Engine::Engine;
  explicit EngineFor(const Size& size, EngineOptions options = {}) : Engine(Open(), size, std::move(options)) {}
  /// Without this, `Engine engine({length})` could also mean a copy.
  template <std::integral Length>
  explicit EngineFor(const Length (&length)[1]) : EngineFor(Size(length[0])) {}
};

}  // namespace sg::api
