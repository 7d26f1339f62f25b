#pragma once

#include <sg/sg.h>

#include "runtime/api/description.h"
#include "runtime/data_models/observer.h"
#include "runtime/inference/kernels.h"

/// A grammar that is ready to run, compiled ahead of time or not. Copies share everything large, and none of that ever
/// changes.
struct sg_grammar {  // NOLINT(readability-identifier-naming)
  /// Throws GrammarError for wrong numbers or wrong arguments of a data model.
  sg_grammar(std::shared_ptr<const sg::Grammar> grammar, sg::Settings overrides, sg::DataModelRegistry kinds,
             sg::WeightsSource read_weights, std::shared_ptr<sg::KernelSource> code);

  [[nodiscard]] sg_grammar with(std::span<const sg_setting> changes) const;
  /// These throw Error for an index or a size that does not fit the grammar.
  [[nodiscard]] const sg::Symbol& symbol(int index) const;
  [[nodiscard]] sg::ImageLayout layout(const sg_size& size) const;

  sg::Settings settings;
  sg::DataModelRegistry data_models;
  sg::WeightsSource weights;
  std::shared_ptr<sg::KernelSource> kernels;
  std::shared_ptr<const sg::Model> model;
  std::shared_ptr<const sg::Observer> observer;
  std::shared_ptr<const sg::abi::Description> description;
};
