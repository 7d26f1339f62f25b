#include "compiler/sgc/loaded_grammar.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/api/read_weights.h"
#include "compiler/check/load.h"
#include "compiler/check/sources.h"
#include "runtime/io/image_file.h"

namespace sgc {

sg::SourceFile source_of(const CommonOptions& options) {
  if (options.text) return {options.grammar, *options.text};
  return is_standard_name(options.grammar) ? read_standard(options.grammar) : read_file(options.grammar);
}

LoadedGrammar::LoadedGrammar(const CommonOptions& options)
    : LoadedGrammar(sg::resolve(parse_grammar(source_of(options).text, options.grammar), options.settings),
                    options.spacing) {}

LoadedGrammar::LoadedGrammar(std::shared_ptr<const sg::Model> resolved, const std::vector<double>& spacings)
    : model(std::move(resolved)),
      observer(model, sg::built_in_data_models(), read_weights),
      axes(sg::position_axes(grammar())) {
  if (spacings.size() > 1 && std::ssize(spacings) != axes)
    throw UsageError(
        fmt::format("--spacing has {} numbers, but the grammar's position axes number {}", spacings.size(), axes));
  for (int axis = 0; axis < axes && !spacings.empty(); axis++) spacing[axis] = spacings[spacings.size() > 1 ? axis : 0];
}

sg::ImageLayout LoadedGrammar::layout_of(const std::vector<int>& size, const Console& console) const {
  sg::ImageLayout layout{.spacing = spacing};
  for (int axis = 0; axis < std::ssize(size); axis++) {
    if (axis < axes) {
      layout.size[axis] = size[axis];
    } else if (size[axis] > 1) {
      console.warn(fmt::format("the grammar has no {} axis, so --size ignores the {}", "xyz"[axis], size[axis]));
    }
  }
  return layout;
}

std::string LoadedGrammar::size_text(const sg::ImageLayout& layout) const {
  return axes == 0 ? "one scene" : fmt::to_string(fmt::join(std::span(layout.size).first(axes), "x"));
}

std::string LoadedGrammar::census(std::span<const sg::Object> objects) const {
  std::vector<std::int64_t> counts(grammar().symbols.size());
  for (const sg::Object& object : objects) counts[object.symbol]++;
  return census(counts);
}

std::string LoadedGrammar::census(std::span<const std::int64_t> counts) const {
  std::vector<std::string> parts;
  for (std::size_t symbol = 0; symbol < counts.size(); symbol++)
    if (counts[symbol] > 0) parts.push_back(fmt::format("{} {}", counts[symbol], grammar().symbols[symbol].name));
  return parts.empty() ? "no objects" : fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace sgc
