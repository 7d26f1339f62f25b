#include "compiler/python/bindings.h"

namespace sgc::python {
namespace {

py::tuple tuple_of(const api::Summary& summary) {
  return py::make_tuple(summary.converged != 0, summary.sweeps, summary.residual, summary.log_evidence,
                        summary.wide_numbers != 0, summary.compile_ms, summary.evidence_ms, summary.inference_ms);
}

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

  py::tuple infer(const std::optional<py::buffer>& image, bool colour, double tolerance, int max_sweeps,
                  bool warm_start, const py::object& progress) {
    watch = Watch(progress);
    const api::InferOptions options{tolerance, max_sweeps, warm_start, [this](const api::Summary& so_far) {
                                      return watch.report([&] { return tuple_of(so_far); });
                                    }};
    if (!image) return tuple_of(without_gil([&] { return inner.infer(options); }));
    const api::Image pixels(view_of(*image), colour);
    return tuple_of(without_gil([&] { return inner.infer(pixels, options); }));
  }

  double ask(const std::string& region) {
    watch = Watch();
    return without_gil([&] { return inner.ask(region); });
  }

  void write_marginal(int symbol, int part, const py::buffer& array) {
    const api::Buffer view = view_of(array);
    const sg_buffer output = view.get();
    without_gil([&] { api::check(sg_engine_copy_marginal(inner.handle(), symbol, part, &output)); });
  }

  [[nodiscard]] py::list objects(double min_probability) const {
    return objects_of(without_gil([&] { return inner.parse(min_probability); }), inner.current_grammar());
  }

  api::Engine inner;
  Watch watch;
};

}  // namespace

void bind_engine(py::module_& module) {
  module.attr("positions") = SG_POSITIONS;
  module.attr("default_tolerance") = sg_default_infer_options().tolerance;
  module.attr("default_max_sweeps") = sg_default_infer_options().max_sweeps;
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
                              const py::buffer& values) { engine.inner.set_evidence(symbol, view_of(values), part); })
      .def("clear_evidence", [](Engine& engine, int symbol) { engine.inner.clear_evidence(symbol); })
      .def("set_givens",
           [](Engine& engine, const std::vector<std::string>& givens) { engine.inner.set_givens(givens); })
      .def("infer", &Engine::infer)
      .def("ask", &Engine::ask)
      .def("write_marginal", &Engine::write_marginal)
      .def("objects", &Engine::objects);
}

}  // namespace sgc::python
