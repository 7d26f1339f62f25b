#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sgc {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Whether a byte of UTF-8 carries on a character instead of starting one.
constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// The characters of a text up to its first byte that is not UTF-8.
struct Decoded {
  std::u32string characters;
  std::size_t bytes = 0;
};
Decoded decode(std::string_view text);

struct Line {
  int number = 1;
  std::size_t begin = 0;  ///< After the byte order mark, in the first line.
  std::size_t end = 0;    ///< Before the line break.
};
/// The line that holds a byte. Lines end in LF, CRLF or CR.
Line line_at(std::string_view text, std::size_t offset);

}  // namespace sgc
