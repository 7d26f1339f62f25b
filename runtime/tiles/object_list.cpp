#include "runtime/tiles/object_list.h"

#include <numeric>

namespace sg::tiles {
namespace {

/// Makes objects of stored ones. They come by the million, so each plane's is made once and then changed.
class Restorer {
 public:
  Restorer(const Model& model, const ObjectVisitor& visit)
      : model_(model), visit_(visit), planes_(model.planes.size()) {}

  void operator()(const StoredObject& stored, int id) {
    std::optional<Object>& known = planes_[stored.plane];
    Object& object = known ? *known : known.emplace(object_at(model_, {}, {stored.plane}));
    object.id = id;
    object.position = stored.position;
    object.probability = static_cast<double>(stored.millionths) / StoredObject::certain;
    object.score = std::isnan(stored.score) ? std::nullopt : std::optional<double>(stored.score);
    object.parent.reset();
    if (stored.parent < 0) return visit_(object, nullptr);
    object.parent = stored.parent;
    const Object parent{stored.parent, model_.planes[stored.parent_plane].symbol, stored.parent_plane,
                        stored.parent_position()};
    visit_(object, &parent);
  }

 private:
  const Model& model_;
  const ObjectVisitor& visit_;
  std::vector<std::optional<Object>> planes_;
};

}  // namespace

ObjectList::ObjectList(const Model& model, std::vector<std::filesystem::path> files, Pulse pulse)
    : model_(model),
      files_(std::move(files)),
      pulse_(std::move(pulse)),
      first_ids_(StoredObject::certain + 1),
      counts_(model.symbols.size()) {
  const auto count = [&](const StoredObject& object) {
    if (total_++ == std::numeric_limits<int>::max() - 1)
      throw Error("there are too many objects to number; raise --min-probability");
    first_ids_[object.millionths]++;
    counts_[model.planes[object.plane].symbol]++;
  };
  for (int tile = 0; tile < std::ssize(files_); tile++) {
    pulse_();
    const std::vector<StoredObject> objects = load_objects(files_[tile]);
    std::vector<int> places(objects.size());
    const std::size_t first = seam_.size();
    for (int index = 0; index < std::ssize(objects); index++) {
      places[index] = static_cast<int>(seam_.size());
      objects[index].at_seam ? seam_.push_back({objects[index], tile, index}) : count(objects[index]);
    }
    for (SeamObject& object : std::span(seam_).subspan(first))
      if (object.stored.seam_above >= 0) object.above = places[object.stored.seam_above];
  }
  join_seams(model, seam_);
  for (const SeamObject& object : seam_)
    if (object.twin < 0) count(object.stored);
  std::exclusive_scan(first_ids_.rbegin(), first_ids_.rend(), first_ids_.rbegin(), 0);

  std::vector<int> next = first_ids_;
  for (int tile = 0; tile < std::ssize(files_); tile++) {
    pulse_();
    const std::vector<int> ids = number(tile, load_objects(files_[tile]), next);
    for (SeamObject& object : std::ranges::equal_range(seam_, tile, {}, &SeamObject::tile))
      object.id = ids[object.index];
  }
}

std::span<const SeamObject> ObjectList::seam_of(int tile) const {
  return std::ranges::equal_range(seam_, tile, {}, &SeamObject::tile);
}

std::vector<int> ObjectList::number(int tile, std::span<const StoredObject> objects, std::vector<int>& next) const {
  std::vector<int> ids(objects.size());
  for (const SeamObject& object : seam_of(tile))
    if (object.twin >= 0) ids[object.index] = -1;
  for (std::size_t i = 0; i < objects.size(); i++)
    if (ids[i] == 0) ids[i] = next[objects[i].millionths]++;
  return ids;
}

void ObjectList::for_each(const std::function<void(const StoredObject&, int)>& visit) const {
  std::vector<int> next = first_ids_;
  for (int tile = 0; tile < std::ssize(files_); tile++) {
    pulse_();
    std::vector<StoredObject> objects = load_objects(files_[tile]);
    const std::vector<int> ids = number(tile, objects, next);
    std::vector<int> as_parents = ids;
    for (const SeamObject& object : seam_of(tile))
      if (object.twin >= 0) as_parents[object.index] = seam_[object.twin].id;
    for (StoredObject& object : objects)
      if (object.parent >= 0) object.parent = as_parents[object.parent];
    for (const SeamObject& object : seam_of(tile)) {
      int& parent = objects[object.index].parent;
      if (object.twin < 0 && (object.cut || parent == StoredObject::elsewhere))
        parent = object.cut ? StoredObject::none : seam_[object.above].id;
    }
    for (std::size_t i = 0; i < objects.size(); i++)
      if (ids[i] >= 0) visit(objects[i], ids[i]);
  }
}

EachObject ObjectList::each() const {
  return [this](const ObjectVisitor& visit) { for_each(Restorer(model_, visit)); };
}

EachObject ObjectList::in_order(double bytes) const {
  const auto at_once = static_cast<std::int64_t>(std::max(bytes / sizeof(StoredObject), 1.0));
  return [this, at_once](const ObjectVisitor& visit) {
    constexpr int between_pulses = 1 << 16;
    Restorer restore(model_, visit);
    std::vector<StoredObject> sorted;
    for (std::int64_t first = 0; first < total_; first += at_once) {
      sorted.resize(std::min(at_once, total_ - first));
      for_each([&](const StoredObject& object, int id) {
        if (id >= first && id - first < at_once) sorted[id - first] = object;
      });
      for (int i = 0; i < std::ssize(sorted); i++) {
        if (i % between_pulses == 0) pulse_();
        restore(sorted[i], static_cast<int>(first) + i);
      }
    }
  };
}

}  // namespace sg::tiles
