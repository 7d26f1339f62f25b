#include "runtime/grammar/typeset.h"

namespace sg {
namespace {

std::string replaced(std::string_view text, std::string_view sign, std::string_view plain) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(sign)) != std::string_view::npos; text.remove_prefix(at + sign.size()))
    result.append(text.substr(0, at)).append(plain);
  return result.append(text);
}

}  // namespace

std::string with_plain_signs(std::string_view text) {
  constexpr std::size_t sign_bytes = 3;
  constexpr std::string_view wide_blanks =
      "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u200B\u202F\u205F\u3000\uFEFF";
  std::string plain = replaced(replaced(text, "\u00A0", " "), "\u00B0", "deg");
  plain = replaced(replaced(plain, "\u2212", "-"), "\u2013", "-");
  for (std::size_t at = 0; at < wide_blanks.size(); at += sign_bytes)
    plain = replaced(plain, wide_blanks.substr(at, sign_bytes), " ");
  return plain;
}

}  // namespace sg
