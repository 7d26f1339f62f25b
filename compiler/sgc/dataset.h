#pragma once

#include "compiler/sgc/loaded_grammar.h"
#include "runtime/io/ground_truth.h"
#include "runtime/support/ranks.h"

namespace sgc {

/// Checks every file, with progress, and shows the warnings on the first rank.
sg::OpenedDataset open_dataset(const LoadedGrammar& loaded, const DatasetOptions& options,
                               const sg::ParallelFor& threads, const sg::Ranks& ranks, const Console& console);

}  // namespace sgc
