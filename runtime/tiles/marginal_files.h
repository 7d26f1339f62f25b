#pragma once

#include <filesystem>

#include "runtime/grammar/layout.h"
#include "runtime/io/stored_array.h"

namespace sg::tiles {

/// The files of the marginals, which tiles fill in from any rank. The arrays of a .npz file lie loose until the end.
class MarginalFiles {
 public:
  MarginalFiles(const Model& model, const Extent& extent, std::filesystem::path results,
                const std::filesystem::path& scratch);

  /// Throws Error at once if the disk lacks the room.
  void create() const;
  /// Writes a part of the values of a larger area of a plane.
  void write(int plane, const Area& part, const Area& area, std::span<const float> values) const;
  void read(int plane, const Area& area, std::span<float> values) const;
  /// Makes a symbol's .npz file, if it has one. Its planes cannot be read afterwards.
  void pack(int symbol, const Pulse& pulse) const;

 private:
  struct Stored {
    std::filesystem::path path;
    Shape shape;
    int symbol = 0;
    bool loose = false;
  };
  struct Place {
    std::size_t array = 0;
    std::int64_t layer = 0;
  };

  const Model& model_;
  std::filesystem::path results_;
  std::vector<Stored> arrays_;
  std::vector<Place> planes_;
};

}  // namespace sg::tiles
