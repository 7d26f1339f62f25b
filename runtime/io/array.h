#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sg {

class StoredArray;

/// Called now and then during long work. It may throw Cancelled.
using Pulse = std::function<void()>;

using Shape = std::vector<std::int64_t>;

/// No array or image may hold more values than this in memory, or than this in a file that is read in pieces.
constexpr std::int64_t max_array_values = std::int64_t{1} << 31;
constexpr std::int64_t max_stored_values = std::int64_t{1} << 44;

/// Throws Error above the limit.
std::int64_t value_count(const Shape& shape, std::int64_t limit = max_array_values);
/// Such as "[8, 321, 481]".
std::string shape_text(const Shape& shape);

/// A .npy file, or the arrays of a .npz file. Opening reads the headers only, so that shapes can be checked first.
class ArrayFile {
 public:
  struct Entry {
    std::string name;  ///< Empty in a .npy file.
    Shape shape;
  };

  explicit ArrayFile(std::filesystem::path path);
  ArrayFile(ArrayFile&&) noexcept;
  ~ArrayFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// In row-major order, whatever the stored type, byte order and memory order.
  [[nodiscard]] std::vector<float> read(std::size_t entry) const;
  /// To read in pieces. An archive's array is first unpacked into a temporary file in `scratch`.
  [[nodiscard]] StoredArray stored(std::size_t entry, int axes, const std::filesystem::path& scratch,
                                   const Pulse& pulse) const;

 private:
  struct Archive;
  std::filesystem::path path_;
  std::unique_ptr<Archive> archive_;
  std::vector<Entry> entries_;
};

/// Whether a file that starts with these bytes is a .npy or a .npz file.
bool is_array_file(std::string_view first_bytes);

/// An array to write as float32. Its values are the pieces one after another, so that planes need no copy.
struct ArrayPieces {
  std::string name;  ///< Within a .npz file.
  Shape shape;
  std::vector<std::span<const float>> pieces;
};

void write_npy(const std::filesystem::path& path, const ArrayPieces& array);
void write_npz(const std::filesystem::path& path, std::span<const ArrayPieces> arrays);
/// Makes a .npz file of .npy files, under their own names.
void pack_npz(const std::filesystem::path& path, std::span<const std::filesystem::path> members, const Pulse& pulse);

}  // namespace sg
