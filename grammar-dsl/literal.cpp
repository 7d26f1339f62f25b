#include "grammar-dsl/literal.h"

#include <fmt/core.h>

#include <charconv>
#include <string>

#include "grammar-dsl/text.h"

namespace sgc {

double number_value(Report& report, const sg::SourceSpan& span) {
  // What is not ASCII is the exponent's minus sign, or a degree sign, where from_chars stops anyway.
  std::string ascii;
  for (const char32_t character : decode(report.text(span)).characters) {
    ascii += character < 0x80 ? static_cast<char>(character) : '-';
  }
  double value = 0;
  if (std::from_chars(ascii.data(), ascii.data() + ascii.size(), value).ec != std::errc()) {
    report.error("number-out-of-range", span,
                 fmt::format("{} is too large or too small to compute with", quote(report.text(span))),
                 "use 0, or a number between 1e-307 and 1e308");
  }
  return value;
}

}  // namespace sgc
