#include "runtime/turing/annotation_forms.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

double pixels(const Json& json) { return json.number(-max_pixels, max_pixels); }

bool is_word(const Json& json) { return json && !json.is_list() && !json.is_object(); }

void add_field(const std::string& field, const Json& value, RawObject& object) {
  if (value.is_object()) {
    for (const auto& [key, inner] : value.members()) add_field(key, inner, object);
    return;
  }
  if (value.is_list()) object.fields.emplace_back(field, "");
  for (const Json& item : value.one_or_more())
    if (is_word(item)) object.fields.emplace_back(field, item.word());
}

/// Takes every field but those of its place.
RawObject described(const Json& json, std::string id) {
  RawObject object{.id = std::move(id)};
  for (const auto& [key, value] : json.members()) {
    if (key == "iscrowd") object.crowd = value && value.word() != "0" && value.word() != "false";
    if (key != "box" && key != "bbox" && key != "segmentation" && key != "keypoints") add_field(key, value, object);
  }
  return object;
}

SceneShelf::Entry& describe_image(const Json& json, const std::string& key, SceneShelf& shelf, bool annotated = true) {
  SceneShelf::Entry& entry = shelf.at(key);
  entry.annotated |= annotated;
  for (const auto& [field, values] : shelf.where)
    if (is_word(json[field])) shelf.note(entry, field, json[field].word());
  if (json["width"] || json["height"]) {
    entry.builder.photo.width = json["width"].number(1, max_pixels);
    entry.builder.photo.height = json["height"].number(1, max_pixels);
  }
  return entry;
}

void read_plain_scene(const Json& json, SceneShelf& shelf) {
  if (!json["objects"].is_list()) json["objects"].fail("must be a list, in a scene of annotations");
  std::string name = json["image"] ? json["image"].word() : fmt::format("scene {}", shelf.entries.size() + 1);
  if (json["video"] && json["frame"] && !json["image"]) name = json["video"].word() + "/" + json["frame"].word();
  if (shelf.has(name)) throw Error(fmt::format("the image {} comes twice", shown(name)));
  SceneBuilder& scene = describe_image(json, name, shelf).builder;
  scene.photo.name = name;
  if (json["video"]) scene.photo.group = json["video"].word();
  int count = 0;
  for (const Json& item : json["objects"].items()) {
    RawObject object = described(item, std::to_string(count++));
    object.classes = {item["class"].word()};
    std::ranges::transform(item["box"].items(4), object.edges.begin(), pixels);
    scene.add(object);
  }
  for (const Json& item : json["relations"].items()) {
    const std::vector<Json> parts = item.items(3);
    scene.relate(std::to_string(parts[0].integer(0, count - 1)), parts[1].text(),
                 std::to_string(parts[2].integer(0, count - 1)));
  }
}

/// Visual Genome's first release has `id` where later ones have `object_id` or `image_id`.
std::string id_of(const Json& json, std::string_view key) {
  return (json[key] || !json["id"] ? json[key] : json["id"]).word();
}

/// Returns its id.
std::string add_genome_object(const Json& json, SceneBuilder& scene) {
  RawObject object = described(json, id_of(json, "object_id"));
  for (const Json& name : (json["names"] ? json["names"] : json["name"]).one_or_more())
    object.classes.push_back(name.word());
  for (const Json& synset : json["synsets"].items()) object.classes.push_back(synset.word());
  for (const Json& other : json["merged_object_ids"].items()) object.merged.push_back(other.word());
  const double x = pixels(json["x"]);
  const double y = pixels(json["y"]);
  object.edges = {x, y, x + pixels(json["w"]), y + pixels(json["h"])};
  scene.add(object);
  return object.id;
}

/// An item of image_data.json, objects.json, attributes.json, relationships.json or scene_graphs.json.
void read_genome_image(const Json& json, SceneShelf& shelf) {
  const std::string id = id_of(json, "image_id");
  const bool annotated = json["objects"] || json["attributes"] || json["relationships"];
  SceneBuilder& scene = describe_image(json, "genome " + id, shelf, annotated).builder;
  scene.photo.name = id + ".jpg";
  for (const Json& item : json["objects"].items()) add_genome_object(item, scene);
  for (const Json& item : json["attributes"].items())
    add_genome_object(item["attribute"].is_object() ? item["attribute"] : item, scene);
  for (const Json& item : json["relationships"].items()) {
    const auto end = [&](const std::string& role) {
      return item[role] ? add_genome_object(item[role], scene) : item[role + "_id"].word();
    };
    std::string subject = end("subject");
    scene.relate(std::move(subject), item["predicate"].text(), end("object"));
  }
}

void read_scene(const Json& json, SceneShelf& shelf) {
  const bool genome = json["image_id"] || (json["id"] && !json["image"] && (json["url"] || json["relationships"]));
  genome ? read_genome_image(json, shelf) : read_plain_scene(json, shelf);
}

/// Parses the pieces of a text one at a time, and names the line in any error.
class PieceReader {
 public:
  PieceReader(std::string_view text, const Status& status) : text_(text), status_(status) {}

  void each(const std::vector<std::string_view>& pieces, std::string_view noun,
            const std::function<void(const Json&)>& read) const {
    for (std::size_t i = 0; i < pieces.size(); i++) {
      if (status_) status_([&] { return fmt::format("reading {} {} of {}", noun, i + 1, pieces.size()); });
      try {
        read(Json::parse(pieces[i]));
      } catch (const Error& error) {
        const auto line = std::count(text_.data(), pieces[i].data(), '\n') + 1;
        throw Error(fmt::format("{} {}, on line {}: {}", noun, i + 1, line, error.what()));
      }
    }
  }

 private:
  std::string_view text_;
  const Status& status_;
};

using Members = std::map<std::string_view, std::string_view>;  ///< The keys keep their quotes.

void read_coco(const Members& members, const PieceReader& reader, SceneShelf& shelf) {
  const auto list = [&](std::string_view key) {
    if (!members.contains(key)) throw Error(fmt::format("it has \"annotations\" as COCO's files do, but no {}", key));
    return json_parts(members.at(key));
  };
  std::map<std::string, Words> categories;
  reader.each(list("\"categories\""), "category", [&](const Json& json) {
    categories[json["id"].word()] = {json["name"].text(), json["supercategory"].text_or("")};
  });
  std::map<std::string, SceneShelf::Entry*> scenes;
  reader.each(list("\"images\""), "image", [&](const Json& json) {
    const std::string name = json["file_name"].text();
    SceneShelf::Entry* scene = &describe_image(json, name, shelf);
    scene->builder.photo.name = name;
    scenes[json["id"].word()] = scene;
  });
  reader.each(list("\"annotations\""), "annotation", [&](const Json& json) {
    const auto look_up = [](const auto& table, const Json& id) {
      if (!table.contains(id.word())) id.fail(fmt::format("is {}, which the file does not list", shown(id.word())));
      return table.at(id.word());
    };
    // The panoptic files have one annotation for each image, with its objects inside.
    const bool panoptic = json["segments_info"].is_list();
    SceneShelf::Entry& scene = *look_up(scenes, json["image_id"]);
    if (std::exchange(scene.panoptic, panoptic) == !panoptic)
      throw Error("its image has both panoptic segments and instances, so objects would count twice; give one form");
    for (const Json& item : panoptic ? json["segments_info"].items() : std::vector{json}) {
      std::array<double, 4> box{};
      std::ranges::transform(item["bbox"].items(4), box.begin(), pixels);
      // Two files may list the same object under different ids.
      RawObject object = described(item, item["category_id"].word() + fmt::format(" {}", fmt::join(box, " ")));
      object.classes = look_up(categories, item["category_id"]);
      object.edges = {box[0], box[1], box[0] + box[2], box[1] + box[3]};
      scene.builder.add(object);
    }
  });
}

}  // namespace

SceneShelf::Entry& SceneShelf::at(const std::string& key) {
  const auto [place, is_new] = keys_.emplace(key, entries.size());
  return is_new ? entries.emplace_back(Entry{SceneBuilder(glossary_)}) : entries[place->second];
}

void SceneShelf::note(Entry& entry, const std::string& field, const std::string& value) const {
  if (const auto wanted = where.find(field); wanted != where.end())
    entry.fits[field] = std::ranges::count(wanted->second, label_of(value), label_of) > 0;
}

void read_json_scenes(std::string_view text, SceneShelf& shelf) {
  const PieceReader reader(text, shelf.status);
  std::vector<std::string_view> pieces = json_values(text);
  if (pieces.size() == 1 && pieces[0].starts_with('[')) {
    pieces = json_parts(pieces[0]);
  } else if (pieces.size() == 1 && pieces[0].starts_with('{') && pieces[0].ends_with('}')) {
    const std::vector<std::string_view> parts = json_parts(pieces[0]);
    Members members;
    for (std::size_t i = 0; i + 1 < parts.size(); i += 2) members[parts[i]] = parts[i + 1];
    if (members.contains("\"annotations\"")) return read_coco(members, reader, shelf);
  }
  reader.each(pieces, "scene", [&](const Json& json) { read_scene(json, shelf); });
}

}  // namespace sg::turing
