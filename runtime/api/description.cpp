#include "runtime/api/description.h"

#include "runtime/grammar/layout.h"

namespace sg::abi {
namespace {

int count(const auto& items) { return static_cast<int>(items.size()); }

}  // namespace

Description::Description(std::shared_ptr<const Model> model) : model_(std::move(model)) {
  const Grammar& grammar = *model_->grammar;
  for (int index = 0; index < count(grammar.symbols); index++) {
    const Symbol& symbol = grammar.symbols[index];
    std::vector<sg_attribute>& attributes = attributes_.emplace_back();
    for (int i = 0; i < count(symbol.attributes); i++)
      attributes.push_back(describe(symbol.attributes[i], model_->symbols[index].values[i]));
    symbols_.push_back({symbol.name.c_str(), symbol.axes, count(attributes), attributes.data(),
                        symbol.observation ? symbol.observation->model.c_str() : nullptr});
  }
  for (int i = 0; i < count(grammar.constants); i++)
    parameters_.push_back({grammar.constants[i].name.c_str(), model_->constants[i], grammar.constants[i].learned});
  info_ = {grammar.name.c_str(), position_axes(grammar), count(symbols_),
           symbols_.data(),      count(parameters_),     parameters_.data()};
}

sg_attribute Description::describe(const Attribute& attribute, const std::vector<double>& values) {
  if (attribute.kind != Attribute::Kind::Named)
    return {attribute.name.c_str(), count(values), values.data(), nullptr, attribute.kind == Attribute::Kind::Scale};
  Named& named = named_.emplace_back();
  for (const double value : values) {
    named.indices.push_back(count(named.names));
    named.names.push_back(model_->grammar->names[static_cast<int>(value)].c_str());
  }
  return {attribute.name.c_str(), count(values), named.indices.data(), named.names.data(), 0};
}

}  // namespace sg::abi
