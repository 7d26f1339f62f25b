#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <string>

#include "runtime/graph/uai.h"

namespace sg {
namespace {

std::vector<std::string> attribute_names(const Grammar& grammar) {
  std::vector<std::string> names;
  for (const Symbol& symbol : grammar.symbols) {
    for (const Attribute& attribute : symbol.attributes)
      if (std::ranges::find(names, attribute.name) == names.end()) names.push_back(attribute.name);
  }
  return names;
}

/// Empty if the plane's symbol has no attribute of that name.
std::string attribute_cell(const Model& model, const Plane& plane, const std::string& name) {
  const std::vector<Attribute>& attributes = model.grammar->symbols[plane.symbol].attributes;
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  if (found == attributes.end()) return "";
  const auto index = found - attributes.begin();
  const double value = model.symbols[plane.symbol].values[index][plane.values[index]];
  if (found->kind == Attribute::Kind::Named) return model.grammar->names[static_cast<int>(value)];
  return fmt::format("{:.10g}", value);
}

}  // namespace

void write_uai_legend(std::ostream& out, const Model& model, const Graph& graph) {
  const std::vector<std::string> names = attribute_names(*model.grammar);
  out << "variable,symbol,x,y,z";
  for (const std::string& name : names) out << ',' << name;
  out << '\n';
  for (const Graph::Node& node : graph.nodes) {
    const Plane& plane = model.planes[node.brick.plane];
    const Grid& grid = graph.grids[node.brick.plane];
    const Offset at = grid.position(node.brick.index);
    out << fmt::format("{},{}", graph.node_of(node.brick), model.grammar->symbols[plane.symbol].name);
    for (int axis = 0; axis < 3; axis++)
      out << (axis < grid.axes ? fmt::format(",{:.10g}", at[axis] * grid.step) : ",");
    for (const std::string& name : names) out << ',' << attribute_cell(model, plane, name);
    out << '\n';
  }
}

}  // namespace sg
