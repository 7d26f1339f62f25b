#pragma once

#include "compiler/sgc/options.h"
#include "runtime/grammar/model.h"
#include "runtime/support/image.h"

namespace sgc {

/// All that the user has chosen. A copy is cheap, and is a step of undo.
struct Setup {
  sg::SourceFile source{"<repl>", ""};
  std::shared_ptr<const sg::Grammar> grammar;  ///< The last good one, if there has been one.
  sg::Settings settings;
  std::shared_ptr<const sg::Image> image;
  std::string image_name;
  std::vector<int> size;  ///< Stands in for the image. Empty: a default.
  std::vector<InputOptions::EvidenceFile> evidence;
  std::vector<std::string> givens;
  int reading = 0;  ///< A new number has evidence and weights read anew.

  /// Whether the source is a draft, which needs more declarations before it takes the grammar's place.
  [[nodiscard]] bool unfinished() const { return source.text != (grammar ? grammar->files[0].text : ""); }
  [[nodiscard]] bool observes_anything() const { return image || !evidence.empty() || !givens.empty(); }
};

}  // namespace sgc
