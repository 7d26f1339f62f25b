#include "compiler/python/bindings.h"

namespace sgc::python {
namespace {

py::tuple tuple_of(const api::Summary& summary) {
  return py::make_tuple(summary.converged != 0, summary.sweeps, summary.residual, summary.log_evidence,
                        summary.wide_numbers != 0, summary.compile_ms, summary.evidence_ms, summary.inference_ms);
}

/// The image or None, whether it is in colour, the tolerance, the most sweeps, whether to start warm, and a callback.
using Request = std::tuple<py::object, bool, double, int, bool, py::object>;

/// Its Python owner keeps the evidence alive, and lets in one call at a time.
struct Engine {
  Engine(const api::Grammar& grammar, const SizeTuple& size, int threads, std::int64_t memory, bool cuda)
      : inner(grammar, size_of(size), {.threads = threads, .memory_limit = memory, .device = cuda ? SG_CUDA : SG_CPU}) {
  }

  [[nodiscard]] py::list parts(int symbol) const {
    const std::span<const sg_part> own = inner.parts(symbol);
    py::list list;
    for (const sg_part& part : std::span(own.data() + SG_POSITIONS, own.size() + 1))
      list.append(py::make_tuple(part.name, std::vector(part.shape, part.shape + part.rank), part.step));
    return list;
  }

  /// The arguments must outlive the job.
  api::Job job(const Request& request) {
    const auto& [image, colour, tolerance, max_sweeps, warm_start, progress] = request;
    watch = Watch(progress);
    const auto report = [this](const api::Summary& so_far) { return watch.report([&] { return tuple_of(so_far); }); };
    api::Job made{.engine = &inner, .options = {tolerance, max_sweeps, warm_start, report}};
    if (!image.is_none()) made.image.emplace(view_of(image), colour);
    return made;
  }

  double ask(const std::string& region) {
    watch = Watch();
    return without_gil([&] { return inner.ask(region); });
  }

  void write_marginal(int symbol, int part, const py::object& array) {
    const api::Buffer view = view_of(array);
    without_gil([&] { inner.copy_marginal(symbol, view, part); });
  }

  [[nodiscard]] py::list objects(double min_probability) const {
    return objects_of(without_gil([&] { return inner.parse(min_probability); }), inner.current_grammar());
  }

  api::Engine inner;
  Watch watch;
};

py::list infer(const std::vector<std::pair<Engine*, Request>>& requests) {
  std::vector<api::Job> jobs;
  jobs.reserve(requests.size());
  for (const auto& [engine, request] : requests) jobs.push_back(engine->job(request));
  py::list summaries;
  for (const api::Summary& summary : without_gil([&] { return api::infer_batch(jobs); }))
    summaries.append(tuple_of(summary));
  return summaries;
}

}  // namespace

void bind_engine(py::module_& module) {
  module.attr("positions") = SG_POSITIONS;
  module.attr("default_tolerance") = sg_default_infer_options().tolerance;
  module.attr("default_max_sweeps") = sg_default_infer_options().max_sweeps;
  module.def("infer", infer);
  py::class_<Engine>(module, "Engine")
      .def(
          py::init([](const api::Grammar& grammar, const SizeTuple& size, int threads, std::int64_t memory, bool cuda) {
            return without_gil([&] { return std::make_unique<Engine>(grammar, size, threads, memory, cuda); });
          }))
      .def("grammar", [](const Engine& engine) { return engine.inner.current_grammar(); })
      .def(
          "set", [](Engine& engine, const api::Settings& settings) { engine.inner.set(settings); }, Released())
      .def("parts", &Engine::parts)
      .def("set_evidence", [](Engine& engine, int symbol, int part,
                              const py::object& values) { engine.inner.set_evidence(symbol, view_of(values), part); })
      .def("clear_evidence", [](Engine& engine, int symbol) { engine.inner.clear_evidence(symbol); })
      .def("set_givens",
           [](Engine& engine, const std::vector<std::string>& givens) { engine.inner.set_givens(givens); })
      .def("batch_size", [](const Engine& engine) { return engine.inner.batch_size(); })
      .def("ask", &Engine::ask)
      .def("write_marginal", &Engine::write_marginal)
      .def("marginal_on_gpu",
           [](Engine& engine, int symbol, int part) { return marginal_on_gpu(engine.inner, symbol, part); })
      .def("objects", &Engine::objects);
}

}  // namespace sgc::python
