#include <fmt/core.h>

#include <cmath>
#include <set>

#include "runtime/api/buffers.h"
#include "runtime/api/errors.h"
#include "runtime/api/learned_handle.h"

namespace sg::abi {
namespace {

Label label_of(const sg_grammar& grammar, const sg_label& plain, const Extent& extent) {
  const Symbol& symbol = grammar.symbol(plain.symbol);
  Label label{plain.symbol, plain.object};
  for (int axis = 0; axis < symbol.axes; axis++) {
    label.position[axis] = plain.position[axis];
    if (std::isnan(plain.position[axis]) || plain.position[axis] < -0.5 || plain.position[axis] >= extent[axis])
      throw Error(
          fmt::format("a {} lies outside the image, at {} = {}", symbol.name, "xyz"[axis], plain.position[axis]));
  }
  if (plain.width != 0 || plain.height != 0) {
    if (plain.width <= 0 || plain.height <= 0 || !std::isfinite(plain.width + plain.height))
      throw Error(fmt::format("a {} has a box of {} by {}", symbol.name, plain.width, plain.height));
    label.box = {plain.width, plain.height};
  }
  label.attributes.resize(symbol.attributes.size());
  for (std::size_t i = 0; i < symbol.attributes.size() && plain.attributes != nullptr; i++) {
    const double value = plain.attributes[i];
    if (std::isnan(value)) continue;
    const Attribute& attribute = symbol.attributes[i];
    const bool named = attribute.kind == Attribute::Kind::Named;
    if (std::isinf(value) || (attribute.kind == Attribute::Kind::Scale && value <= 0) ||
        (named && (value < 0 || value >= static_cast<double>(attribute.names.size()))))
      throw Error(fmt::format("a {} cannot have {} = {}", symbol.name, attribute.name, value));
    label.attributes[i] = named ? attribute.names[static_cast<std::size_t>(value)] : value;
  }
  return label;
}

Example read(const sg_grammar& grammar, const sg_example& plain, std::span<const int> masked, GpuArrays* gpu) {
  const ImageLayout layout = grammar.layout(plain.size);
  const int axes = grammar.description->info().axes;
  Storage storage;
  Example example{{layout}};
  if (plain.image != nullptr) {
    const ImageView view = view_of(*plain.image, layout, axes, storage, gpu);
    const std::span<const float> values = on_host(view.values, gpu, storage.on_host);
    example.image = {view.layout, {values.begin(), values.end()}};
  }
  const Shape wanted(layout.size.rend() - axes, layout.size.rend());
  for (const sg_mask& mask : std::span(plain.masks, plain.mask_count)) {
    const Strided values(mask.values, "a mask");
    if (!values.fits(wanted))
      throw Error(fmt::format("the mask of {} has the shape {}, and the image {}", grammar.symbol(mask.symbol).name,
                              to_text(values.shape()), to_text(wanted)));
    const auto [entry, is_new] = example.masks.try_emplace(mask.symbol);
    if (!is_new) throw Error(fmt::format("it has two masks of {}", grammar.symbol(mask.symbol).name));
    for (const float value : on_host(values.floats(storage, gpu), gpu, storage.on_host))
      entry->second.push_back(std::isnan(value) ? value : static_cast<float>(value != 0));
  }
  for (const int symbol : masked) example.masks[symbol].resize(layout.samples(), NAN);
  return example;
}

}  // namespace

Dataset dataset_of(const sg_grammar& grammar, std::span<const sg_example> examples, GpuArrays* gpu) {
  Dataset dataset;
  std::set<int> masked;
  std::set<int> labelled;
  for (const sg_example& example : examples) {
    Dataset::Entry& entry = dataset.entries.emplace_back(fmt::format("example {}", dataset.entries.size()));
    try {
      for (const sg_mask& mask : given(example.masks, example.mask_count, "masks")) {
        (void)grammar.symbol(mask.symbol);
        masked.insert(mask.symbol);
      }
      entry.layout = read(grammar, example, {}, gpu).image.layout;
      for (const sg_label& label : given(example.labels, example.label_count, "labels")) {
        entry.labels.push_back(label_of(grammar, label, entry.layout.extent()));
        labelled.insert(label.symbol);
      }
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", entry.name, error.what()));
    }
  }
  dataset.masked.assign(masked.begin(), masked.end());
  dataset.labelled.assign(labelled.begin(), labelled.end());
  dataset.load = [&grammar, examples, gpu, symbols = dataset.masked](std::size_t entry) {
    Example example = read(grammar, examples[entry], symbols, gpu);
    example.image.values.resize(example.image.layout.channels * example.image.layout.samples(), NAN);
    return example;
  };
  return dataset;
}

}  // namespace sg::abi
