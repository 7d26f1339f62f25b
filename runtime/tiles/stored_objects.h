#pragma once

#include <filesystem>

#include "runtime/scenes/objects.h"
#include "runtime/tiles/band.h"

namespace sg::tiles {

/// An object on the disk, among those of its tile.
struct StoredObject {
  static constexpr std::int32_t none = -1;
  static constexpr std::int32_t elsewhere = -2;
  static constexpr int certain = 1'000'000;

  Vector3 position{};
  std::array<float, 3> to_parent{};
  float score = NAN;
  std::int32_t plane = 0;
  std::int32_t parent_plane = none;
  std::int32_t parent = none;      ///< An index in the tile's file, or `elsewhere` if the tile does not report it.
  std::int32_t seam_above = none;  ///< For an object at a seam: the index of its nearest ancestor at one.
  std::int32_t millionths = 0;     ///< Its probability, as exactly as objects.json gives it.
  std::uint16_t run = 0;           ///< A tile that had to be cut again has several.
  bool owned = true;               ///< Otherwise it lies just outside, and counts only if its own tile misses it.
  bool at_seam = false;            ///< Another tile may report it too, or its parent or a child.

  [[nodiscard]] Vector3 parent_position() const {
    return {position[0] + to_parent[0], position[1] + to_parent[1], position[2] + to_parent[2]};
  }
};

/// For each plane, the distance within which two tiles' reports are of one object.
std::vector<double> tolerances_of(const Model& model);

/// Adds those of a tile's objects that lie in or just beside its core to its file.
void store_objects(const std::filesystem::path& path, std::span<const Object> objects, const Band& band,
                   const ImageLayout& image, const Area& core, std::span<const double> tolerances, int run);

/// None if there is no such file.
std::vector<StoredObject> load_objects(const std::filesystem::path& path);

}  // namespace sg::tiles
