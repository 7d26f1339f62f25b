#include "compiler/codegen/identifiers.h"

#include <dlfcn.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <array>
#include <functional>

namespace sgc::codegen {
namespace {

constexpr std::string_view keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default defined delete do double dynamic_cast else enum explicit export extern false float for friend goto if"
    " inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public"
    " register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual"
    " void volatile wchar_t while xor xor_eq"
    // Macros that every program has.
    " assert errno linux unix offsetof stdin stdout stderr EOF NULL NAN INFINITY ";

/// Global names that are neither functions nor variables of the C library, and so cannot be looked up in it.
constexpr std::string_view global_names =
    " main std sg posix FILE DIR tm timespec timeval timex lconv dirent termios uint ulong ushort u_int u_long u_short"
    " u_char fd_set va_list jmp_buf complex atexit alloca sigval sigevent sigcontext ";

bool listed(std::string_view list, const std::string& word) { return list.find(" " + word + " ") != std::string::npos; }

bool is_letter(char32_t character) {
  // Latin, Greek, Cyrillic, Armenian, Hebrew, Arabic, kana, Han and Hangul letters.
  constexpr auto ranges = std::to_array<std::array<char32_t, 2>>(
      {{'a', 'z'},       {'A', 'Z'},       {0xB5, 0xB5},     {0xC0, 0xD6},    {0xD8, 0xF6},   {0xF8, 0x2AF},
       {0x386, 0x386},   {0x388, 0x38A},   {0x38C, 0x38C},   {0x38E, 0x3A1},  {0x3A3, 0x3F5}, {0x400, 0x481},
       {0x48A, 0x52F},   {0x531, 0x556},   {0x561, 0x586},   {0x5D0, 0x5EA},  {0x620, 0x64A}, {0x1E00, 0x1EFF},
       {0x3041, 0x3096}, {0x30A1, 0x30FA}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}});
  return std::ranges::any_of(ranges, [&](const auto& range) { return character >= range[0] && character <= range[1]; });
}

/// Keeps the letters, and puts what `replace` returns in place of any other character or stray byte.
std::string keep_letters(std::string_view text, const std::function<char(char32_t)>& replace) {
  std::string kept;
  const auto* next = reinterpret_cast<const llvm::UTF8*>(text.data());
  for (const llvm::UTF8* const end = next + text.size(); next < end;) {
    const llvm::UTF8* const first = next;
    llvm::UTF32 character = 0;
    if (convertUTF8Sequence(&next, end, &character, llvm::strictConversion) != llvm::conversionOK) {
      next = first + 1;
      character = 0;
    }
    kept += is_letter(character) ? std::string(first, next) : std::string(1, replace(character));
  }
  return kept;
}

bool in_c_library(const std::string& name) {
  // A handle to the maths library also searches the C library, and nothing else that sgc has loaded.
  void* library = dlopen("libm.so.6", RTLD_LAZY);
  const bool found = dlsym(library, name.c_str()) != nullptr;
  if (library != nullptr) dlclose(library);
  return found;
}

}  // namespace

std::string Identifiers::make(std::string_view name) {
  std::string word = keep_letters(name, [](char32_t character) {
    constexpr char32_t subscript_zero = 0x2080;
    if (character >= subscript_zero && character <= subscript_zero + 9) character -= subscript_zero - '0';
    return character >= '0' && character <= '9' ? static_cast<char>(character) : '_';
  });
  // Names that start with an underscore are the implementation's.
  if (word.empty() || word[0] == '_' || (word[0] >= '0' && word[0] <= '9')) word.insert(word.begin(), 'n');
  while (listed(keywords, word) || !taken_.insert(word).second) word += '_';
  return word;
}

std::string global_identifier(std::string_view name) {
  const std::string word = Identifiers().make(name);
  if (word.starts_with("sg_") || word.starts_with("SG_")) return "grammar_" + word;
  return listed(global_names, word) || word.ends_with("_t") || in_c_library(word) ? word + "_grammar" : word;
}

std::string comment_text(std::string_view text) {
  // A backslash, or the trigraph for one, would continue the comment on the next line.
  return keep_letters(text, [](char32_t character) {
    return character >= ' ' && character <= '~' && character != '\\' && character != '?' ? static_cast<char>(character)
                                                                                         : '_';
  });
}

}  // namespace sgc::codegen
