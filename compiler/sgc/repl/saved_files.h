#pragma once

#include "compiler/api/learned_files.h"
#include "compiler/sgc/workbench/setup.h"

namespace sgc {

/// The grammar with its settings written into it, as files for the folder of `output`. There is more than one only if
/// an import has changed, or weights must come along to another folder.
Texts saved_files(const Setup& setup, const sg::Model& model, const std::filesystem::path& output);

}  // namespace sgc
