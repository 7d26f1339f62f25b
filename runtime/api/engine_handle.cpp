#include "runtime/api/engine_handle.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "runtime/api/errors.h"
#include "runtime/support/stopwatch.h"

using namespace sg;
using namespace sg::abi;

namespace {

/// An exception must not pass through the host's threads.
struct HostJob {
  static void run(void* context, std::size_t index) {
    HostJob& job = *static_cast<HostJob*>(context);
    try {
      job.task(index);
    } catch (...) {
      const std::scoped_lock lock(job.mutex);
      job.failure = std::current_exception();
    }
  }

  const std::function<void(std::size_t)>& task;
  std::mutex mutex;
  std::exception_ptr failure;
};

ParallelFor threads_of(const sg_engine_options& options) {
  if (options.threads < 0) throw Error(fmt::format("there cannot be {} threads", options.threads));
  if (options.parallel_for == nullptr) return thread_pool(options.threads);
  return [options](std::size_t count, const std::function<void(std::size_t)>& task) {
    if (count == 1) task(0);
    if (count <= 1) return;
    HostJob job{task};
    options.parallel_for(options.user, count, HostJob::run, &job);
    if (job.failure) std::rethrow_exception(job.failure);
  };
}

Device device_of(const sg_engine_options& options) {
  if (options.device != SG_CPU && options.device != SG_CUDA)
    throw Error(fmt::format("{} is not an sg_device", options.device));
  return options.device == SG_CUDA ? Device::Cuda : Device::Cpu;
}

Parts parts_of(const Model& model, int symbol, const Extent& extent) {
  const Grid positions = position_grid(model, symbol, extent);
  Parts all;
  all.parts.push_back({{.shape = shape_of(positions)}});
  for (SymbolArray& array : symbol_arrays(model, symbol, extent)) all.parts.push_back({std::move(array)});
  for (const Part& part : all.parts) {
    const auto& [name, shape, planes] = part.array;
    all.for_c.push_back({name.c_str(), static_cast<int>(shape.size()), shape.data(),
                         planes.empty() ? positions.step : model.planes[planes[0]].step});
  }
  return all;
}

sg_summary for_c(const Summary& summary, double evidence_ms) {
  return {summary.converged,    summary.sweeps,     summary.wide_numbers, summary.residual,
          summary.log_evidence, summary.compile_ms, evidence_ms,          summary.inference_ms};
}

}  // namespace

EngineOptions sg::abi::engine_options_of(const sg_engine_options& options) {
  return {.parallel_for = threads_of(options), .memory_limit = options.memory_limit, .device = device_of(options)};
}

sg_engine::sg_engine(const sg_grammar& source, const sg_size& size, const sg_engine_options& options)
    : grammar(source),
      layout(grammar.layout(size)),
      settings(engine_options_of(options)),
      session(grammar.model, layout.extent(), grammar.kernels, settings),
      scores(grammar.model->planes.size()) {
  for (int symbol = 0; symbol < std::ssize(grammar.model->symbols); symbol++)
    symbols.push_back(parts_of(*grammar.model, symbol, layout.extent()));
}

Part& sg_engine::part(int symbol, int index) {
  const std::string& name = grammar.symbol(symbol).name;
  std::vector<Part>& parts = symbols[symbol].parts;
  if (index < SG_POSITIONS || index >= std::ssize(parts) - 1)
    throw Error(fmt::format("{} has no part {}; its last is {}", name, index, parts.size() - 2));
  return parts[index + 1];
}

sg_summary sg_engine::infer(const sg_image* image, const sg_infer_options& options,
                            const std::function<bool(const sg_summary&)>& progress) {
  if (!(options.tolerance >= 0)) throw Error(fmt::format("the tolerance cannot be {}", options.tolerance));
  if (options.max_sweeps < 1)
    throw Error(fmt::format("max_sweeps cannot be {}; start from sg_default_infer_options()", options.max_sweeps));

  const Stopwatch stopwatch;
  load_evidence(image);
  const double evidence_ms = stopwatch.ms();

  InferOptions inner{
      .tolerance = options.tolerance, .max_sweeps = options.max_sweeps, .warm_start = options.warm_start != 0};
  inner.progress = [progress, evidence_ms](const Summary& so_far) { return progress(for_c(so_far, evidence_ms)); };
  return for_c(session.infer(inner), evidence_ms);
}

sg_error* sg_engine_create(const sg_grammar* grammar, const sg_size* size, const sg_engine_options* options,
                           sg_engine** engine) {
  return guard([&] {
    sg_engine*& result = cleared(engine, "engine");
    result = new sg_engine(*given(grammar, "grammar"), *given(size, "size"),
                           options != nullptr ? *options : sg_engine_options{});
  });
}

void sg_engine_free(sg_engine* engine) { delete engine; }

sg_error* sg_engine_grammar(const sg_engine* engine, const sg_grammar** grammar) {
  return guard([&] { *given(grammar, "grammar") = &given(engine, "engine")->grammar; });
}

sg_error* sg_engine_set(sg_engine* engine, const sg_setting* settings, size_t count) {
  return guard([&] {
    sg_grammar changed = given(engine, "engine")->grammar.with(given(settings, count, "settings"));
    const Model& before = *engine->grammar.model;
    if (!std::ranges::equal(changed.model->symbols, before.symbols, {}, &SymbolPlanes::values, &SymbolPlanes::values) ||
        !std::ranges::equal(changed.model->planes, before.planes, {}, &Plane::step, &Plane::step))
      throw Error("the new numbers change the poses; set them on the grammar, and make a new engine");
    engine->session.set_model(changed.model);
    engine->grammar = std::move(changed);
  });
}

sg_error* sg_engine_set_givens(sg_engine* engine, const char* const* givens, size_t count) {
  return guard([&] {
    Session& session = given(engine, "engine")->session;
    std::vector<Given> parsed;
    for (const char* text : given(givens, count, "givens"))
      parsed.push_back(parse_given(session.model(), given(text, "a given")));
    session.set_givens(std::move(parsed));
  });
}

sg_infer_options sg_default_infer_options() {
  const InferOptions defaults;
  return {.tolerance = defaults.tolerance, .max_sweeps = defaults.max_sweeps};
}

sg_error* sg_engine_infer(sg_engine* engine, const sg_image* image, const sg_infer_options* options,
                          sg_summary* summary) {
  return guard([&] {
    const sg_infer_options chosen = options != nullptr ? *options : sg_default_infer_options();
    const sg_summary result = given(engine, "engine")->infer(image, chosen, [chosen](const sg_summary& so_far) {
      return chosen.progress == nullptr || chosen.progress(chosen.user, &so_far) != 0;
    });
    if (summary != nullptr) *summary = result;
  });
}

sg_error* sg_engine_ask(sg_engine* engine, const char* region, double* probability) {
  return guard([&] {
    double& result = cleared(probability, "probability");
    if (given(engine, "engine")->evidence_changed) throw Error("the evidence has changed: run inference first");
    result = engine->session.ask(parse_region(engine->session.model(), given(region, "region")));
  });
}
