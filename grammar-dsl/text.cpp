#include "grammar-dsl/text.h"

#include <algorithm>
#include <cwchar>
#include <locale>

namespace sgc {

Decoded decode(std::string_view text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  // The facet lets halves of UTF-16 pairs through.
  const auto starts_half = [](unsigned char first, unsigned char second) { return first == 0xED && second >= 0xA0; };
  text = text.substr(0, std::ranges::adjacent_find(text, starts_half) - text.begin());
  std::u32string characters(text.size(), 0);
  std::mbstate_t state{};
  const auto* bytes = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* read = bytes;
  char32_t* written = characters.data();
  utf8.in(state, bytes, bytes + text.size(), read, characters.data(), characters.data() + characters.size(), written);
  characters.resize(written - characters.data());
  return {std::move(characters), static_cast<std::size_t>(read - bytes)};
}

Line line_at(std::string_view text, std::size_t offset) {
  Line line{.begin = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0};
  for (std::size_t i = 0; i < std::min(offset, text.size()); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i, 2) != "\r\n")) {
      ++line.number;
      line.begin = i + 1;
    }
  }
  line.end = std::min(text.find_first_of("\r\n", line.begin), text.size());
  return line;
}

}  // namespace sgc
