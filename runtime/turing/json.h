#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/io/file.h"

namespace sg::turing {

/// A value in a JSON text, or one that is missing from it. Asking for the wrong form throws an Error that says where.
class Json {
 public:
  static Json parse(std::string_view text);

  /// Whether it is there, and not null.
  explicit operator bool() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;

  Json operator[](std::string_view key) const;
  /// The items of a list; a missing list has none.
  [[nodiscard]] std::vector<Json> items() const;
  /// The items of a list of this length.
  [[nodiscard]] std::vector<Json> items(std::size_t count) const;
  /// The same, but anything else counts as a list of one.
  [[nodiscard]] std::vector<Json> one_or_more() const;
  [[nodiscard]] std::vector<std::pair<std::string, Json>> members() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string text_or(std::string_view otherwise) const {
    return *this ? text() : std::string(otherwise);
  }
  /// A text, a number or a truth value, as text.
  [[nodiscard]] std::string word() const;
  [[nodiscard]] double number(double low, double high) const;
  [[nodiscard]] int integer(int low, int high) const;
  /// False if it is missing.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string dump() const;

  void allow_keys(std::initializer_list<std::string_view> keys) const;
  /// Checks the `format` and the `version`. `noun` is such as "a vocabulary".
  void require_format(std::string_view format, int version, std::string_view noun) const;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  struct Access;
  std::shared_ptr<const void> root_;
  const void* value_ = nullptr;  ///< For a missing value, the object that lacks it.
  std::string missing_key_;
};

/// So that a large file needs no tree: the values that follow each other in a text, as in JSON lines.
std::vector<std::string_view> json_values(std::string_view text);
/// The items of a list, or the keys and values of an object in turn.
std::vector<std::string_view> json_parts(std::string_view value);

/// A JSON string.
std::string json_text(std::string_view text);
/// The same, shortened for a message.
std::string shown(std::string_view text);

/// The text of a file of at most 2 GB, in UTF-8 or marked UTF-16.
std::string read_text(const std::filesystem::path& path);
/// Calls parse(text), and names the file in its errors.
auto parse_file(const std::filesystem::path& path, const auto& parse) {
  return reading(path, [&] { return parse(read_text(path)); });
}
/// Replaces a file whole or not at all.
void replace_file(const std::filesystem::path& path, std::string_view text);

}  // namespace sg::turing
