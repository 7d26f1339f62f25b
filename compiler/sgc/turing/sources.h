#pragma once

#include "compiler/sgc/loaded_grammar.h"
#include "runtime/turing/annotations.h"
#include "runtime/turing/grammar_terms.h"

/// What the steps of `sgc turing` read.
namespace sgc {

/// A file, or a standard name such as std.vrd.
sg::turing::Vocabulary load_vocabulary(const std::string& name);

std::vector<sg::turing::AnnotatedScene> load_annotations(const sg::turing::Vocabulary& vocabulary,
                                                         const TuringScenes& options, const Console& console);

sg::turing::Status status_on(Progress& progress);

/// Throws sg::Error if the output is one of the inputs.
void refuse_to_replace(const std::string& output, const std::string& input, const TuringScenes& options);

/// A grammar with the terms and the size that its scenes are sampled with.
struct SceneSource {
  SceneSource(const sg::turing::Vocabulary& vocabulary, const CommonOptions& options, const Console& console);

  LoadedGrammar loaded;
  sg::turing::GrammarTerms terms;
  sg::ImageLayout layout;
};

}  // namespace sgc
