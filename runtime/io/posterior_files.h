#pragma once

#include "runtime/io/results.h"
#include "runtime/io/staged_folder.h"
#include "runtime/scenes/session.h"
#include "runtime/support/image.h"

namespace sg {

/// Writes what inference on one image found: for each symbol an array and a picture, then objects.json, overlay.png
/// and summary.json. It parses while it writes the arrays, and returns the objects. The image may be without values.
std::vector<Object> write_posterior(const StagedFolder& folder, const Session& session, const ImageView& image,
                                    const ParseOptions& parse_options, const RunReport& report,
                                    const ParallelFor& parallel_for);

}  // namespace sg
