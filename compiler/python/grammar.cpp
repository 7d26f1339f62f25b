#include "compiler/api/load.h"
#include "compiler/check/load.h"
#include "compiler/check/sources.h"
#include "compiler/python/bindings.h"
#include "runtime/api/grammar_handle.h"

namespace sgc::python {
namespace {

template <class T>
std::span<const T> all(const T* first, std::integral auto count) {
  return {first, static_cast<std::size_t>(count)};
}

template <class T>
py::tuple tuple_of(const T* first, std::integral auto count) {
  py::tuple values(count);
  for (std::size_t i = 0; i < values.size(); i++) values[i] = first[i];
  return values;
}

py::tuple describe(const api::Grammar& grammar) {
  const sg_grammar_info& info = grammar.info();
  py::list symbols;
  for (const sg_symbol& symbol : all(info.symbols, info.symbol_count)) {
    py::dict attributes;
    for (const sg_attribute& attribute : all(symbol.attributes, symbol.attribute_count)) {
      py::list values;
      for (int i = 0; i < attribute.count; i++) {
        const py::float_ number(attribute.values[i]);
        if (attribute.names != nullptr) {
          values.append(attribute.names[i]);
        } else {
          values.append(attribute.is_scale != 0 ? py::object(number) : py::int_(number));
        }
      }
      attributes[attribute.name] = py::tuple(values);
    }
    symbols.append(py::make_tuple(symbol.name, symbol.axes, attributes, symbol.data_model));
  }
  py::dict parameters;
  for (const sg_parameter& parameter : all(info.parameters, info.parameter_count))
    parameters[parameter.name] = parameter.value;
  return py::make_tuple(py::bytes(info.name), info.axes, symbols, parameters);
}

/// The sources and weights on disk that the grammar depends on.
py::list files_of(const api::Grammar& grammar) {
  const sg::Grammar& checked = *grammar.handle()->model->grammar;
  py::list paths;
  for (const sg::SourceFile& file : checked.files)
    if (!is_standard_name(file.name)) paths.append(py::bytes(file.name));
  for (const sg::Symbol& symbol : checked.symbols)
    if (symbol.observation && !symbol.observation->weights.empty())
      paths.append(py::bytes(sg::weights_path(checked, *symbol.observation).string()));
  return paths;
}

py::dict arrays_of(std::span<const sg_numbers> lists) {
  py::dict arrays;
  for (const sg_numbers& list : lists)
    arrays[list.name] = copy_of(list.values, std::array{static_cast<std::int64_t>(list.count)});
  return arrays;
}

/// The function gets copies, because it or a traceback may keep what it is given.
void score_with(const py::function& function, const sg_scoring& scoring, int attributes) {
  const auto& [width, height, depth, spacing] = scoring.size;
  const std::array<std::int64_t, 4> shape{scoring.channels, depth, height, width};
  const py::buffer scores = python::call(
      function,
      py::make_tuple(copy_of(scoring.image, shape), tuple_of(spacing, 3), scoring.symbol,
                     tuple_of(scoring.pose, attributes), arrays_of(all(scoring.arguments, scoring.argument_count)),
                     arrays_of(all(scoring.tables, scoring.table_count)), tuple_of(scoring.grid, 3), scoring.step));
  const py::buffer_info info = scores.request();
  std::copy_n(static_cast<const float*>(info.ptr), info.size, scoring.log_ratios);
}

void add_data_model(api::Grammar& grammar, const std::string& name, const std::vector<std::string>& parameters,
                    const py::function& function) {
  const std::shared_ptr<py::function> shared(new py::function(function),
                                             [](py::function* last) { with_gil([&] { delete last; }); });
  std::vector<int> attributes;
  for (const sg_symbol& symbol : all(grammar.info().symbols, grammar.info().symbol_count))
    attributes.push_back(symbol.attribute_count);
  grammar.add_data_model(name, parameters, [shared, attributes](const sg_scoring& scoring) {
    try {
      with_gil([&] { score_with(*shared, scoring, attributes[scoring.symbol]); });
    } catch (const py::error_already_set& error) {
      throw Raised{error};
    }
  });
}

/// A sample with the grammar that explains its numbers.
struct Sample {
  api::Scene scene;
  api::Grammar grammar;
};

}  // namespace

py::list objects_of(const api::Scene& scene, const api::Grammar& grammar) {
  const sg_symbol* symbols = grammar.info().symbols;
  py::list objects;
  for (const sg_object& object : scene)
    objects.append(py::make_tuple(
        object.symbol, object.parent, tuple_of(object.position, 3), object.probability, object.width, object.height,
        tuple_of(object.pose, symbols[object.symbol].attribute_count), scene.score(objects.size())));
  return objects;
}

void bind_grammar(py::module_& module) {
  py::class_<Sample>(module, "Sample")
      .def("objects", [](const Sample& sample) { return objects_of(sample.scene, sample.grammar); })
      .def("image", [](Sample& sample) {
        const api::Array image = without_gil([&] { return sample.scene.image(); });
        return copy_of(image.data(), image.shape());
      });
  py::class_<api::Grammar>(module, "Grammar")
      .def("copy", [](const api::Grammar& grammar) { return grammar; })
      .def("describe", describe)
      .def("files", files_of)
      .def("set", py::overload_cast<const api::Settings&>(&api::Grammar::set), Released())
      .def("add_data_model", add_data_model)
      .def(
          "sample",
          [](const api::Grammar& grammar, const SizeTuple& size, std::uint64_t seed) {
            return Sample{grammar.sample(size_of(size), seed), grammar};
          },
          Released());
  module.def("standard_grammars", standard_grammars);
  module.def("is_standard_name", is_standard_name);
  module.def(
      "load",
      [](const std::string& name) { return api::Grammar(api::call<sg_grammar*>(sg_grammar_load, name.c_str())); },
      Released());
  module.def(
      "from_text",
      [](const std::string& text, const std::string& name) {
        return api::Grammar(api::call<sg_grammar*>(sg_grammar_from_text, text.data(), text.size(), name.c_str()));
      },
      Released());
}

}  // namespace sgc::python
