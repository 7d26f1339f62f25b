#pragma once

#include "runtime/io/ground_truth.h"
#include "runtime/io/truth/faults.h"
#include "runtime/io/truth/file_index.h"
#include "runtime/io/truth/label_rows.h"

namespace sg {

/// The symbol with this name, or with this name in another letter case.
std::optional<int> symbol_called(const Grammar& grammar, const std::string& name);
/// Such as "the grammar has FACE, EYE, NOSE".
std::string known_symbols(const Grammar& grammar);

/// Checks the rows of label files against a grammar, and gives each to its image.
class LabelReader {
 public:
  /// There is an entry for each image. Its layout has no channels if the image could not be read.
  LabelReader(const Model& model, const std::map<std::string, std::string>& renames,
              std::span<const std::filesystem::path> images, std::span<Dataset::Entry> entries, Faults& errors,
              Faults& warnings);

  /// A file, or a folder with one for each image. Returns the files that it read.
  std::vector<std::filesystem::path> read(const std::filesystem::path& path, char decimal);

 private:
  struct Fault {
    std::string kind, message;
  };

  void read_file(const std::filesystem::path& path, char decimal, std::optional<std::size_t> image);
  /// These throw Fault.
  [[nodiscard]] std::optional<std::size_t> image_of(const LabelRow& row) const;
  [[nodiscard]] std::optional<Label> label_of(const LabelRow& row) const;
  [[nodiscard]] std::optional<double> attribute_of(int symbol, int attribute, const LabelRow& row) const;
  static std::optional<double> number_of(const LabelRow::Value& value, std::string_view name);

  const Model& model_;
  std::map<std::string, std::string> renames_;  ///< From names in lower case.
  std::span<const std::filesystem::path> images_;
  FileIndex index_;
  std::span<Dataset::Entry> entries_;
  std::vector<int> objects_;  ///< How many each entry has.
  Faults& errors_;
  Faults& warnings_;
};

}  // namespace sg
