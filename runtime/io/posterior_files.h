#pragma once

#include "runtime/io/results.h"
#include "runtime/io/staged_folder.h"
#include "runtime/scenes/session.h"
#include "runtime/support/image.h"

namespace sg {

/// Writes what inference on one image found: for each symbol an array and a picture, then objects.json, overlay.png
/// and summary.json. The image may be without values.
void write_posterior(const StagedFolder& folder, const Session& session, const ImageView& image,
                     std::span<const Object> objects, const RunReport& report, const ParallelFor& parallel_for);

}  // namespace sg
