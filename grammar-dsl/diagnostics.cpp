#include "grammar-dsl/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "grammar-dsl/text.h"

namespace sgc {
namespace {

constexpr std::size_t most_shown = 200;

/// Text that is safe to print: no control characters, no invalid bytes.
struct Shown {
  std::string text;
  int cells = 0;  ///< Its width in a terminal.
};

int cells_of(char32_t character) {
  const auto within = [&](char32_t low, char32_t high) { return character >= low && character <= high; };
  if (within(0x300, 0x36F) || within(0x200B, 0x200D) || character == 0xFEFF) return 0;
  return within(0x2E80, 0xD7A3) || within(0xFF01, 0xFF60) || within(0x1F300, 0x1FAFF) ? 2 : 1;
}

Shown show(std::string_view text) {
  Shown shown;
  while (!text.empty()) {
    std::size_t size = 1;
    const bool ascii = static_cast<unsigned char>(text[0]) < 0x80;
    while (!ascii && size < text.size() && is_continuation(text[size])) ++size;
    const Decoded decoded = decode(text.substr(0, size));
    const char32_t character = decoded.bytes == size ? decoded.characters[0] : 0;
    if (character == '\t') {
      shown.text += "    ";
      shown.cells += 4;
    } else {
      const bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
      shown.text += control ? "\uFFFD" : text.substr(0, size);
      shown.cells += cells_of(character);
    }
    text.remove_prefix(size);
  }
  return shown;
}

class Painter {
 public:
  explicit Painter(bool colour) : colour_(colour) {}
  std::string operator()(std::string_view code, std::string_view text) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
  }

 private:
  bool colour_;
};

struct Style {
  std::string_view label;
  std::string_view code;
};

Style style_of(sg::Problem::Severity severity) {
  if (severity == sg::Problem::Severity::Error) return {"error", "1;31"};
  return severity == sg::Problem::Severity::Warning ? Style{"warning", "1;35"} : Style{"note", "1;36"};
}

/// The source line, cut to a window round the span if it is long, and the carets under it.
std::string excerpt(std::string_view text, const Line& line, std::size_t start, std::size_t length,
                    std::string_view code, const Painter& paint) {
  constexpr std::size_t reach = 120;
  std::size_t begin = start - std::min(start - line.begin, reach);
  std::size_t end = std::min(line.end, start + reach);
  while (begin < start && is_continuation(text[begin])) ++begin;
  while (end > start && end < line.end && is_continuation(text[end])) --end;
  const std::string_view lead = begin > line.begin ? "..." : "";
  const int indent = static_cast<int>(lead.size()) + show(text.substr(begin, start - begin)).cells;
  const int width = show(text.substr(start, std::min(length, end - start))).cells;
  return fmt::format("{:>5} | {}{}{}\n      | {}{}\n", line.number, lead, show(text.substr(begin, end - begin)).text,
                     end < line.end ? "..." : "", std::string(indent, ' '),
                     paint(code, "^" + std::string(std::max(width - 1, 0), '~')));
}

std::string render_one(const sg::Problem& problem, std::span<const sg::SourceFile> files, const Painter& paint) {
  const Style style = style_of(problem.severity);
  std::string place;
  std::string source;
  if (static_cast<std::size_t>(problem.span.file) < files.size()) {
    const std::string_view text = files[problem.span.file].text;
    const Line line = line_at(text, problem.span.offset);
    const std::size_t start = std::clamp<std::size_t>(problem.span.offset, line.begin, line.end);
    const auto column = 1 + std::ranges::count_if(text.substr(line.begin, start - line.begin),
                                                  [](char byte) { return !is_continuation(byte); });
    place = paint("1", fmt::format("{}:{}:{}: ", show(files[problem.span.file].name).text, line.number, column));
    source = excerpt(text, line, start, problem.span.length, style.code, paint);
  }
  const std::string fix =
      problem.fix.empty() ? "" : fmt::format("      {} {}\n", paint("1;32", "fix:"), show(problem.fix).text);
  return fmt::format("{}{}: {} [{}]\n{}{}", place, paint(style.code, style.label),
                     paint("1", show(problem.message).text), problem.id, source, fix);
}

}  // namespace

std::string render(std::span<const sg::Problem> problems, std::span<const sg::SourceFile> files, bool colour) {
  std::string text;
  for (const sg::Problem& problem : problems.first(std::min(problems.size(), most_shown)))
    text += render_one(problem, files, Painter(colour));
  if (problems.size() > most_shown) text += fmt::format("and {} more\n", problems.size() - most_shown);
  return text;
}

}  // namespace sgc
