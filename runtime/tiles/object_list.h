#pragma once

#include "runtime/io/array.h"
#include "runtime/io/each_object.h"
#include "runtime/tiles/seams.h"

namespace sg::tiles {

/// The objects of all tiles as one list. Only those at the seams stay in memory.
class ObjectList {
 public:
  ObjectList(const Model& model, std::vector<std::filesystem::path> files, Pulse pulse);

  /// By symbol.
  [[nodiscard]] const std::vector<std::int64_t>& counts() const { return counts_; }
  /// In no order of interest.
  [[nodiscard]] EachObject each() const;
  /// In the order of their ids, most probable first. It reads the files once for each `bytes` of objects.
  [[nodiscard]] EachObject in_order(double bytes) const;

 private:
  /// Calls visit(object, id), with the parent's id in place of its index.
  void for_each(const std::function<void(const StoredObject&, int)>& visit) const;
  /// The ids of a tile's objects, given the next free id for each probability. A second report gets -1.
  [[nodiscard]] std::vector<int> number(int tile, std::span<const StoredObject> objects, std::vector<int>& next) const;
  [[nodiscard]] std::span<const SeamObject> seam_of(int tile) const;

  const Model& model_;
  std::vector<std::filesystem::path> files_;
  Pulse pulse_;
  std::vector<SeamObject> seam_;  ///< By tile and index.
  std::vector<int> first_ids_;    ///< For each probability in millionths.
  std::vector<std::int64_t> counts_;
  int total_ = 0;
};

}  // namespace sg::tiles
