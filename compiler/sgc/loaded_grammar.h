#pragma once

#include "compiler/sgc/console.h"
#include "compiler/sgc/options.h"
#include "runtime/data_models/observer.h"
#include "runtime/scenes/objects.h"

namespace sgc {

/// The main file of the grammar that the command line names. Throws sg::Error.
sg::SourceFile source_of(const CommonOptions& options);

/// A grammar as the command line asks for it, with its data models.
class LoadedGrammar {
 public:
  /// Throws sg::GrammarError or sg::Error.
  explicit LoadedGrammar(const CommonOptions& options);
  LoadedGrammar(std::shared_ptr<const sg::Model> resolved, const std::vector<double>& spacings);

  [[nodiscard]] const sg::Grammar& grammar() const { return *model->grammar; }
  /// The layout that --size gives. An axis that it leaves out has one sample, and one that the grammar lacks is
  /// dropped.
  [[nodiscard]] sg::ImageLayout layout_of(const std::vector<int>& size, const Console& console) const;
  /// Such as "481x321".
  [[nodiscard]] std::string size_text(const sg::ImageLayout& layout) const;
  /// Such as "2 FACE, 4 EYE", from the symbol of each object.
  [[nodiscard]] std::string census(std::span<const sg::Object> objects) const;
  [[nodiscard]] std::string census(std::span<const std::int64_t> counts) const;

  std::shared_ptr<const sg::Model> model;
  sg::Observer observer;
  int axes = 0;
  std::array<double, 3> spacing{1, 1, 1};
};

}  // namespace sgc
