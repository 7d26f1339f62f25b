#include "runtime/scenes/objects.h"

#include "runtime/grammar/pose.h"

namespace sg {

Object object_at(const Model& model, const Grid& grid, const Brick& brick) {
  const Plane& plane = model.planes[brick.plane];
  const Offset at = grid.position(brick.index);
  Object object{.symbol = plane.symbol,
                .plane = brick.plane,
                .position = {at[0] * grid.step, at[1] * grid.step, at[2] * grid.step}};
  for (int i = 0; i < static_cast<int>(plane.values.size()); i++)
    object.attributes.push_back(attribute_value(model, brick.plane, i));
  const std::vector<Expression>& box = model.grammar->symbols[plane.symbol].box;
  if (!box.empty()) object.box = {evaluate(model, brick.plane, box[0]), evaluate(model, brick.plane, box[1])};
  return object;
}

std::vector<Object> objects_of(const Model& model, const Extent& extent, const Scene& scene) {
  const std::vector<Grid> grids = grids_of(model, extent);
  std::vector<Object> objects;
  objects.reserve(scene.bricks.size());
  for (const Scene::Entry& entry : scene.bricks) {
    Object& object = objects.emplace_back(object_at(model, grids[entry.brick.plane], entry.brick));
    object.id = static_cast<int>(objects.size()) - 1;
    if (entry.parent >= 0) object.parent = entry.parent;
  }
  return objects;
}

}  // namespace sg
