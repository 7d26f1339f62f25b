#pragma once

#include "compiler/check/load.h"
#include "runtime/data_models/observer.h"
#include "tests/support/scratch.h"

namespace sg::testing {

using Floats = std::vector<float>;

/// A grammar with its data models. Every weights file has the given text, or is missing if that is empty.
struct Observed {
  explicit Observed(const std::string& source, const std::string& weights = "",
                    const DataModelRegistry& registry = built_in_data_models())
      : model(resolve(sgc::parse_grammar(source))), observer(model, registry, [&](const std::filesystem::path& path) {
          if (weights.empty()) throw Error("there is no " + path.string());
          return weights;
        }) {}

  [[nodiscard]] Floats score(const ImageLayout& layout, const Floats& values, int plane = 0) const {
    FeatureCache features({layout, values});
    Floats log_ratios(grid_of(model->planes[plane], layout.extent()).count());
    observer.score(features, plane, log_ratios);
    return log_ratios;
  }
  [[nodiscard]] Floats score(const Floats& signal) const {
    return score({.size = {static_cast<int>(signal.size()), 1, 1}}, signal);
  }

  std::shared_ptr<const Model> model;
  Observer observer;
};

/// A symbol on a line, observed by this model.
inline std::string signal_with(const std::string& data_model) {
  return "symbol A: (x); observe A ~ " + data_model + ";";
}

}  // namespace sg::testing
