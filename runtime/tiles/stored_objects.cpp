#include "runtime/tiles/stored_objects.h"

#include "runtime/io/file.h"
#include "runtime/scenes/neighbourhoods.h"

namespace sg::tiles {
namespace {

using Role = Band::Role;

/// How far inside a core's nearest seam a position lies; negative outside. Seams lie between samples.
double depth_in(const Area& core, const ImageLayout& image, const Vector3& position) {
  double depth = Needs::unbounded;
  for (int axis = 0; axis < 3; axis++) {
    const double sample = image.spacing[axis];
    if (core.low[axis] > 0) depth = std::min(depth, position[axis] - ((core.low[axis] - 0.5) * sample));
    if (core.high[axis] < image.size[axis])
      depth = std::min(depth, ((core.high[axis] - 0.5) * sample) - position[axis]);
    if (position[axis] >= image.extent()[axis]) return -Needs::unbounded;
  }
  return depth;
}

void link(std::span<const Object> objects, std::span<const int> indices, std::vector<StoredObject>& stored) {
  for (const Object& object : objects) {
    if (!object.parent) continue;
    const Object& parent = objects[*object.parent];
    const int above = indices[parent.id];
    if (indices[object.id] < 0) {
      if (above >= 0) stored[above].at_seam = true;
      continue;
    }
    StoredObject& own = stored[indices[object.id]];
    own.parent = above >= 0 ? above : StoredObject::elsewhere;
    own.at_seam |= above < 0;
    own.parent_plane = parent.plane;
    for (int axis = 0; axis < 3; axis++)
      own.to_parent[axis] = static_cast<float>(parent.position[axis] - own.position[axis]);
  }
  for (StoredObject& own : stored) {
    int above = own.at_seam ? own.parent : StoredObject::none;
    while (above >= 0 && !stored[above].at_seam) above = stored[above].parent;
    own.seam_above = std::max(above, StoredObject::none);
  }
}

}  // namespace

std::vector<double> tolerances_of(const Model& model) {
  std::vector<double> tolerances;
  for (const Neighbourhood& around : neighbourhoods_of(model)) {
    const double step = model.planes[tolerances.size()].step;
    tolerances.push_back(around.crowded ? step / 2 : std::max(step, around.core));
  }
  return tolerances;
}

void store_objects(const std::filesystem::path& path, std::span<const Object> objects, const Band& band,
                   const ImageLayout& image, const Area& core, std::span<const double> tolerances, int run) {
  std::vector<StoredObject> stored;
  std::vector<int> indices(objects.size(), -1);
  for (const Object& object : objects) {
    const Role role = band.roles[object.plane];
    const double depth = depth_in(core, image, object.position) / tolerances[object.plane];
    if (role < Role::Fringe || depth < -0.5) continue;
    indices[object.id] = static_cast<int>(stored.size());
    stored.push_back({.position = object.position,
                      .score = static_cast<float>(object.score.value_or(NAN)),
                      .plane = object.plane,
                      .millionths = static_cast<int>(std::lround(object.probability * StoredObject::certain)),
                      .run = static_cast<std::uint16_t>(run),
                      .owned = depth >= 0 && band.owns(object.plane),
                      .at_seam = depth < 1.5 || role != Role::Inner});
  }
  link(objects, indices, stored);
  writing(path, [&] {
    File file = exists(path) ? File::update(path) : File::create(path);
    const auto earlier = static_cast<int>(file.size() / sizeof(StoredObject));
    for (StoredObject& own : stored)
      for (int* index : {&own.parent, &own.seam_above}) *index += *index >= 0 ? earlier : 0;
    file.write_at(file.size(), bytes_of<StoredObject>(stored));
    file.close();
  });
}

std::vector<StoredObject> load_objects(const std::filesystem::path& path) {
  if (!exists(path)) return {};
  return reading(path, [&] {
    const File file = File::open(path);
    std::vector<StoredObject> objects(file.size() / sizeof(StoredObject));
    file.read_at(0, {reinterpret_cast<char*>(objects.data()), objects.size() * sizeof(StoredObject)});
    return objects;
  });
}

}  // namespace sg::tiles
