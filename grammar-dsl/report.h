#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/grammar/problem.h"

namespace sgc {

/// The source files of one grammar and the errors found in them so far.
class Report {
 public:
  /// Returns the index that spans use for the file.
  int add_file(sg::SourceFile file);
  /// The reference stays valid as files are added.
  [[nodiscard]] const sg::SourceFile& file(int index) const { return files_[index]; }
  [[nodiscard]] std::vector<sg::SourceFile> files() const { return {files_.begin(), files_.end()}; }
  [[nodiscard]] std::string_view text(const sg::SourceSpan& span) const;
  /// "line 3", or "line 3 of parts.sg" if that is not the file of `seen_from`.
  [[nodiscard]] std::string where(const sg::SourceSpan& span, const sg::SourceSpan& seen_from) const;

  /// Records an error once for each id and place. Stops, as `stop` does, when there are too many to be useful.
  void error(std::string id, const sg::SourceSpan& span, std::string message, std::string fix);
  [[nodiscard]] std::size_t error_count() const { return problems_.size(); }
  /// Records an error that makes going on pointless, and throws sg::GrammarError.
  [[noreturn]] void stop(std::string id, const sg::SourceSpan& span, std::string message, std::string fix);
  /// Throws sg::GrammarError, with the errors in source order, if there are any.
  void throw_if_errors();

 private:
  std::deque<sg::SourceFile> files_;
  std::vector<sg::Problem> problems_;
};

/// The span from the start of one to the end of another.
sg::SourceSpan join(const sg::SourceSpan& first, const sg::SourceSpan& last);

/// The user's text in backquotes, on one line, and shortened if it is long.
std::string quote(std::string_view text);

}  // namespace sgc
