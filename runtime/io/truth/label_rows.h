#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace sg {

/// A label as a file of any format gives it, before it meets the grammar.
struct LabelRow {
  /// A number, a word, or both where a cell reads as a number. Neither if it is missing.
  struct Value {
    std::optional<double> number;
    std::string text;
  };
  std::string place;   ///< Such as "line 5".
  std::string image;   ///< Empty if the file is about one image.
  std::string object;  ///< Empty for an object of its own.
  std::string symbol;
  std::array<Value, 3> position;
  std::array<Value, 2> box;
  std::map<std::string, Value> attributes;  ///< By name in lower case.
};

using TakeRow = std::function<void(const LabelRow&)>;

/// These throw FileError for a file whose form is wrong. `decimal` is as in SignalOptions.
void read_csv_labels(const std::filesystem::path& path, char decimal, const TakeRow& take);
/// An objects.json, or COCO's annotations.
void read_json_labels(const std::filesystem::path& path, const TakeRow& take);

}  // namespace sg
