#pragma once

#include "compiler/sgc/loaded_grammar.h"
#include "runtime/io/ground_truth.h"
#include "runtime/support/ranks.h"

namespace sgc {

/// Checks every file, with progress, and shows the warnings on the first rank.
sg::OpenedDataset open_dataset(const LoadedGrammar& loaded, const DatasetOptions& options,
                               const sg::ParallelFor& threads, const sg::Ranks& ranks, const Console& console);

/// The exit status of a command that has written its results. Says so again if images were left out.
int final_status(std::size_t left_out, std::size_t used, const sg::Ranks& ranks, const Console& console);

/// The files that no result may replace, as StagedFolder wants them.
std::set<std::filesystem::path> canonical_files(const sg::OpenedDataset& opened);

}  // namespace sgc
