#pragma once

#include "compiler/sgc/options.h"
#include "runtime/learning/learner.h"

namespace sgc {

/// Differs between runs whose grammar, files or options would give different results.
std::string fingerprint(const sg::Model& model, const LearnOptions& options,
                        std::span<const std::filesystem::path> files);

std::string format_checkpoint(const sg::Checkpoint& checkpoint, const std::string& fingerprint);

/// None if the file is not there, or is of a run with another fingerprint. Throws sg::Error if it is no checkpoint.
std::optional<sg::Checkpoint> read_checkpoint(const std::filesystem::path& path, const std::string& fingerprint);

}  // namespace sgc
