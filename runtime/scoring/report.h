#pragma once

#include "runtime/io/staged_folder.h"
#include "runtime/scoring/evaluate.h"

namespace sg {

/// A table for each symbol, to print.
std::string evaluation_table(const Grammar& grammar, const Evaluation& evaluation);

/// Writes scores.json, and the plots as SYMBOL-masks-NAME.svg or SYMBOL-labels-NAME.svg.
void write_evaluation(const StagedFolder& folder, const Grammar& grammar, const Evaluation& evaluation,
                      const EvaluationOptions& options);

}  // namespace sg
