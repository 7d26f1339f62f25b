// The module itself, and the errors and arrays that cross into it.
#include "compiler/python/bindings.h"
#include "grammar-dsl/diagnostics.h"
#include "grammar-dsl/text.h"
#include "runtime/api/errors.h"

namespace sgc::python {
namespace {

/// Messages quote files, which need not be UTF-8, so they cross as bytes.
py::list problems_of(const sg::GrammarError& error) {
  py::list problems;
  for (const sg::Problem& problem : error.problems) {
    if (problem.severity != sg::Problem::Severity::Error) continue;
    const sg::SourceFile& file = error.files.at(problem.span.file);
    const Line line = line_at(file.text, problem.span.offset);
    problems.append(py::make_tuple(problem.id, py::bytes(problem.message), py::bytes(problem.fix), py::bytes(file.name),
                                   line.number));
  }
  return problems;
}

void raise(const api::Error& error) {
  std::string message = error.what();
  py::list problems;
  try {
    if (error.get()->cause) std::rethrow_exception(error.get()->cause);
  } catch (Raised& raised) {
    return raised.exception.restore();
  } catch (const sg::GrammarError& cause) {
    message = render(cause.problems, cause.files, false);
    problems = problems_of(cause);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the code and the message say it all.
  }
  const py::object exception = py::module_::import("sg._errors")
                                   .attr("from_native")(static_cast<int>(error.code()), py::bytes(message), problems);
  PyErr_SetObject(py::type::handle_of(exception).ptr(), exception.ptr());
}

int type_of(const py::buffer_info& info) {
  const char code = info.format.back();
  if (code == 'f' || code == 'd') return code == 'f' ? SG_FLOAT32 : SG_FLOAT64;
  const bool is_signed = std::string_view("bhilq").find(code) != std::string_view::npos;
  return SG_UINT8 + 2 * std::countr_zero(static_cast<std::size_t>(info.itemsize)) + (is_signed ? 1 : 0);
}

}  // namespace

api::Buffer view_of(py::handle array) {
  using Lengths = std::vector<std::int64_t>;
  if (!py::isinstance<py::buffer>(array))
    return {reinterpret_cast<const void*>(array.attr("address").cast<std::uintptr_t>()), array.attr("type").cast<int>(),
            array.attr("shape").cast<Lengths>(), array.attr("strides").cast<Lengths>()};
  const py::buffer_info info = py::reinterpret_borrow<py::buffer>(array).request();
  return {info.ptr, type_of(info), info.shape, info.strides};
}

PYBIND11_MODULE(_native, module) {
  module.attr("version") = SG_VERSION;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const api::Error& error) {
      raise(error);
    }
  });
  bind_grammar(module);
  bind_engine(module);
  bind_learning(module);
  bind_dlpack(module);
}

}  // namespace sgc::python
