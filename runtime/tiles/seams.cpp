#include "runtime/tiles/seams.h"

#include <numeric>

namespace sg::tiles {
namespace {

/// Finds the report of an object by its place. Objects of each size have cells of their own.
class Finder {
 public:
  Finder(const Model& model, std::span<const SeamObject> objects)
      : model_(model), objects_(objects), tolerances_(tolerances_of(model)) {
    for (int plane = 0; plane < std::ssize(model.planes); plane++) scales_.push_back(frame_of(model, plane).scale);
  }

  void add(int index) {
    const StoredObject& object = objects_[index].stored;
    cells_.emplace(cell_of(object.plane, level_of(object.plane), object.position), index);
  }

  /// The nearest object of a plane's symbol and about its scale, within so many tolerances, that another run than the
  /// asker's reports. -1 if there is none.
  [[nodiscard]] int find(const SeamObject& asker, int plane, const Vector3& position, double tolerances) const {
    int nearest = -1;
    double least = tolerances * tolerances_[plane];
    for (int level = level_of(plane) - 1; level <= level_of(plane) + 1; level++) {
      const Cell low = cell_of(plane, level, {position[0] - least, position[1] - least, position[2] - least});
      const Cell high = cell_of(plane, level, {position[0] + least, position[1] + least, position[2] + least});
      for (std::int64_t z = low[2]; z <= high[2]; z++)
        for (std::int64_t y = low[3]; y <= high[3]; y++) {
          const auto end = cells_.upper_bound({low[0], level, z, y, high[4]});
          for (auto entry = cells_.lower_bound({low[0], level, z, y, low[4]}); entry != end; ++entry) {
            const SeamObject& other = objects_[entry->second];
            const Vector3& at = other.stored.position;
            const double distance = std::hypot(at[0] - position[0], at[1] - position[1], at[2] - position[2]);
            if (distance >= least || (other.tile == asker.tile && other.stored.run == asker.stored.run) ||
                ratio_between(scales_[plane], scales_[other.stored.plane]) > nearby_scales)
              continue;
            least = distance;
            nearest = entry->second;
          }
        }
    }
    return nearest;
  }

 private:
  using Cell = std::array<std::int64_t, 5>;  ///< Symbol, level, z, y, x.

  [[nodiscard]] int level_of(int plane) const { return std::ilogb(tolerances_[plane]) + 3; }
  [[nodiscard]] Cell cell_of(int plane, int level, const Vector3& position) const {
    const auto along = [&](int axis) { return std::llround(std::ldexp(position[axis], -level)); };
    return {model_.planes[plane].symbol, level, along(2), along(1), along(0)};
  }

  const Model& model_;
  std::span<const SeamObject> objects_;
  std::vector<double> tolerances_, scales_;
  std::multimap<Cell, int> cells_;
};

class Trees {
 public:
  explicit Trees(std::size_t count) : towards_root_(count) { std::iota(towards_root_.begin(), towards_root_.end(), 0); }

  /// Returns false if they are in one tree already.
  bool join(int a, int b) {
    a = root(a);
    b = root(b);
    towards_root_[a] = b;
    return a != b;
  }

 private:
  int root(int node) {
    while (towards_root_[node] != node) node = towards_root_[node] = towards_root_[towards_root_[node]];
    return node;
  }

  std::vector<int> towards_root_;
};

}  // namespace

void join_seams(const Model& model, std::span<SeamObject> objects) {
  constexpr double for_a_parent = 2;  // Tolerances: a tile sees the far side of a seam less well.
  Finder finder(model, objects);
  for (const bool owned : {true, false})
    for (int i = 0; i < std::ssize(objects); i++) {
      SeamObject& object = objects[i];
      if (object.stored.owned != owned) continue;
      object.twin = finder.find(object, object.stored.plane, object.stored.position, 1);
      if (object.twin < 0) finder.add(i);
    }
  Trees trees(objects.size());
  for (const bool across : {false, true})
    for (int i = 0; i < std::ssize(objects); i++) {
      SeamObject& object = objects[i];
      if (object.twin >= 0 || (object.stored.parent == StoredObject::elsewhere) != across) continue;
      if (across)
        object.above = finder.find(object, object.stored.parent_plane, object.stored.parent_position(), for_a_parent);
      if (object.above >= 0 && objects[object.above].twin >= 0) object.above = objects[object.above].twin;
      object.cut = object.above >= 0 ? !trees.join(i, object.above) : across;
    }
}

}  // namespace sg::tiles
