#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "runtime/data_models/observer.h"

namespace sgc {

using Texts = std::map<std::string, std::string>;  ///< By file name.

/// The files of a learned grammar, for the folder of `output`: that file itself, STEM.NAME.sg for each import that
/// changed, and STEM.weights with the weights of every data model. Other imports stay where they are.
/// `sources` are the grammar's files with the new numbers.
Texts learned_files(const sg::Grammar& grammar, std::vector<sg::SourceFile> sources, const sg::WeightsSource& weights,
                    const std::filesystem::path& output);

/// The canonical paths of those of a grammar's files that are on disk.
std::set<std::filesystem::path> source_paths(const sg::Grammar& grammar);

/// Throws sg::Error unless a grammar learned from this one may have that name.
void check_learned_name(const sg::Grammar& grammar, const std::filesystem::path& output);

/// Writes to the folder of `output`. Throws sg::Error, having changed nothing, if that would replace an input.
void write_beside(const std::filesystem::path& output, const Texts& texts,
                  const std::set<std::filesystem::path>& inputs);

}  // namespace sgc
