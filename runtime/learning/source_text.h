#pragma once

#include "runtime/learning/unknowns.h"

namespace sg {

/// Text to put in place of a run of bytes. An empty run inserts it.
struct Edit {
  SourceSpan span;
  std::string text;
};

/// The files with these edits, which must not overlap.
std::vector<SourceFile> apply_edits(std::vector<SourceFile> files, std::vector<Edit> edits);

namespace em {

/// Each unknown as it would be written: rounded as far as leaves the grammar valid, and not to 0 or 1, which
/// learning would hold. The unknowns keep their values.
std::vector<std::string> written_values(Unknowns& unknowns);

/// The grammar's source with the present numbers.
std::vector<SourceFile> written_source(Unknowns& unknowns);

}  // namespace em
}  // namespace sg
