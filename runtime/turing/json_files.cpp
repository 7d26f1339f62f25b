#include <fmt/core.h>

#include "runtime/io/csv.h"
#include "runtime/io/staged_folder.h"
#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

constexpr int max_depth = 32;
constexpr std::int64_t max_bytes = std::int64_t{2} << 30;
constexpr std::string_view spaces = " \t\r\n";

/// Cuts a text at the separators that lie outside all quotes and brackets, and leaves out blank pieces.
std::vector<std::string_view> cut(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  const auto end_piece = [&](std::size_t end) {
    const std::string_view piece = text.substr(start, end - start);
    if (const std::size_t first = piece.find_first_not_of(spaces); first != std::string_view::npos)
      pieces.push_back(piece.substr(first, piece.find_last_not_of(spaces) + 1 - first));
    start = end + 1;
  };
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); i++) {
    if (text[i] == '"') {
      for (i++; i < text.size() && text[i] != '"'; i++) i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == '[' || text[i] == '{') {
      if (++depth > max_depth) throw Error(fmt::format("it is nested more than {} deep", max_depth));
    } else if (text[i] == ']' || text[i] == '}') {
      depth -= depth > 0 ? 1 : 0;
    } else if (depth == 0 && separators.find(text[i]) != std::string_view::npos) {
      end_piece(i);
    }
  }
  end_piece(text.size());
  return pieces;
}

}  // namespace

std::vector<std::string_view> json_values(std::string_view text) { return cut(text, "\r\n"); }

std::vector<std::string_view> json_parts(std::string_view value) {
  const bool list = value.starts_with('[');
  if (!list && !value.starts_with('{')) throw Error(fmt::format("{} is not a list", shown(value)));
  if (!value.ends_with(list ? ']' : '}')) throw Error("it is not valid JSON: it is cut short");
  return cut(value.substr(1, value.size() - 2), list ? "," : ",:");
}

std::string read_text(const std::filesystem::path& path) {
  if (File::open(path).size() > max_bytes) throw Error("it is larger than the limit of 2 GB");
  std::string text = decode_text(read_bytes(path, max_bytes));
  if (text.find('\0') != std::string::npos) throw Error("it is not a text file");
  return text;
}

void replace_file(const std::filesystem::path& path, std::string_view text) {
  std::error_code error;
  const std::filesystem::path place = weakly_canonical(absolute(path), error);
  if (error || !place.has_filename()) throw FileError("write", path, error ? error.message() : "it names a folder");
  StagedFolder folder(place.parent_path());
  write_text(folder.file(place.filename()), text);
  folder.commit();
}

}  // namespace sg::turing
