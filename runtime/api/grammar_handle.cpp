#include "runtime/api/grammar_handle.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/api/errors.h"

using namespace sg;
using namespace sg::abi;

namespace {

template <class Item>
int index_of(const std::vector<Item>& items, const char* name, const char* kind) {
  const auto found = std::ranges::find(items, given(name, "name"), &Item::name);
  if (found != items.end()) return static_cast<int>(found - items.begin());
  std::string known;
  for (const Item& item : items) known.append(known.empty() ? "" : ", ").append(item.name);
  throw Error(fmt::format("the grammar has no {} `{}`; it has {}", kind, name, known.empty() ? "none" : known));
}

int constant_index(const Model& model, const char* name) {
  return index_of(model.grammar->constants, name, "const or param");
}

}  // namespace

sg_grammar::sg_grammar(std::shared_ptr<const Grammar> grammar, Settings overrides, DataModelRegistry kinds,
                       WeightsSource read_weights, std::shared_ptr<KernelSource> code)
    : settings(std::move(overrides)),
      data_models(std::move(kinds)),
      weights(std::move(read_weights)),
      kernels(std::move(code)),
      model(resolve(std::move(grammar), settings)),
      observer(std::make_shared<Observer>(model, data_models, weights)),
      description(std::make_shared<Description>(model)) {}

sg_grammar sg_grammar::with(std::span<const sg_setting> changes) const {
  Settings merged = settings;
  for (const auto& [name, value] : changes) {
    constant_index(*model, name);
    if (!std::isfinite(value)) throw Error(fmt::format("`{}` must be a finite number, not {}", name, value));
    merged[name] = value;
  }
  return {model->grammar, std::move(merged), data_models, weights, kernels};
}

const Symbol& sg_grammar::symbol(int index) const {
  const std::vector<Symbol>& symbols = model->grammar->symbols;
  if (index < 0 || index >= std::ssize(symbols))
    throw Error(fmt::format("there is no symbol {}; the grammar's are 0 to {}", index, symbols.size() - 1));
  return symbols[index];
}

ImageLayout sg_grammar::layout(const sg_size& size) const {
  constexpr double max_samples = 1e12;
  constexpr std::array names{"width", "height", "depth"};
  const std::array lengths{size.width, size.height, size.depth};
  ImageLayout layout;
  double samples = 1;
  for (int axis = 0; axis < 3; axis++) {
    const std::int64_t length = lengths[axis];
    const double spacing = size.spacing[axis];
    if (axis >= description->info().axes) {
      if (length == 0 || length == 1) continue;
      throw Error(fmt::format("the {} is {}, but the grammar has no {} axis", names[axis], length, "xyz"[axis]));
    }
    if (length < 1) throw Error(fmt::format("the {} must be at least 1, not {}", names[axis], length));
    if (length > std::numeric_limits<int>::max() || (samples *= static_cast<double>(length)) > max_samples)
      throw Error(fmt::format("the {} of {} makes the image too large", names[axis], length));
    if (!std::isfinite(spacing) || spacing < 0) throw Error(fmt::format("a spacing must be positive, not {}", spacing));
    layout.size[axis] = static_cast<int>(length);
    if (spacing > 0) layout.spacing[axis] = spacing;
  }
  return layout;
}

sg_error* sg_grammar_copy(const sg_grammar* grammar, sg_grammar** copy) {
  return guard([&] {
    sg_grammar*& result = cleared(copy, "copy");
    result = new sg_grammar(*given(grammar, "grammar"));
  });
}

void sg_grammar_free(sg_grammar* grammar) { delete grammar; }

sg_error* sg_grammar_describe(const sg_grammar* grammar, const sg_grammar_info** info) {
  return guard([&] { *given(info, "info") = &given(grammar, "grammar")->description->info(); });
}

sg_error* sg_grammar_find_symbol(const sg_grammar* grammar, const char* name, int* symbol) {
  return guard(
      [&] { *given(symbol, "symbol") = index_of(given(grammar, "grammar")->model->grammar->symbols, name, "symbol"); });
}

sg_error* sg_grammar_get(const sg_grammar* grammar, const char* name, double* value) {
  return guard([&] {
    const Model& model = *given(grammar, "grammar")->model;
    *given(value, "value") = model.constants[constant_index(model, name)];
  });
}

sg_error* sg_grammar_set(sg_grammar* grammar, const sg_setting* settings, size_t count) {
  return guard([&] { *grammar = given(grammar, "grammar")->with(given(settings, count, "settings")); });
}
