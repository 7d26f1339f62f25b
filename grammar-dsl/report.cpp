#include "grammar-dsl/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "grammar-dsl/text.h"
#include "runtime/grammar/checks.h"
#include "runtime/grammar/limits.h"

namespace sgc {

int Report::add_file(sg::SourceFile file) {
  files_.push_back(std::move(file));
  return static_cast<int>(files_.size()) - 1;
}

std::string_view Report::text(const sg::SourceSpan& span) const {
  return std::string_view(files_[span.file].text).substr(span.offset, span.length);
}

std::string Report::where(const sg::SourceSpan& span, const sg::SourceSpan& seen_from) const {
  const sg::SourceFile& source = files_[span.file];
  const int line = line_at(source.text, span.offset).number;
  return span.file == seen_from.file ? fmt::format("line {}", line) : fmt::format("line {} of {}", line, source.name);
}

void Report::error(std::string id, const sg::SourceSpan& span, std::string message, std::string fix) {
  if (std::ranges::any_of(problems_, [&](const sg::Problem& known) { return known.span == span && known.id == id; })) {
    return;
  }
  if (std::ssize(problems_) == sg::limits::errors) {
    const sg::Problem last = sg::too_many_errors(span);
    stop(last.id, span, last.message, last.fix);
  }
  problems_.push_back({std::move(id), std::move(message), std::move(fix), span});
}

void Report::stop(std::string id, const sg::SourceSpan& span, std::string message, std::string fix) {
  sg::sort_by_place(problems_);
  problems_.push_back({std::move(id), std::move(message), std::move(fix), span});
  throw sg::GrammarError(problems_, files());
}

void Report::throw_if_errors() {
  if (problems_.empty()) return;
  sg::sort_by_place(problems_);
  throw sg::GrammarError(problems_, files());
}

sg::SourceSpan join(const sg::SourceSpan& first, const sg::SourceSpan& last) {
  return {first.file, first.offset, last.offset + last.length - first.offset};
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t end = std::min({text.find_first_of("\r\n"), text.size(), longest});
  while (end < text.size() && is_continuation(text[end])) ++end;
  return fmt::format("`{}{}`", text.substr(0, end), end < text.size() ? "..." : "");
}

}  // namespace sgc
