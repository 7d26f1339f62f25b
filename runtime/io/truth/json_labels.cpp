#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "runtime/io/cell_numbers.h"
#include "runtime/io/file.h"
#include "runtime/io/truth/label_rows.h"

namespace sg {
namespace {

using Json = nlohmann::json;
using Value = LabelRow::Value;

constexpr std::int64_t max_json_bytes = 1 << 30;
constexpr int max_depth = 32;

std::string_view cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find(' ') + 1, 200);
}

Json parse(const std::filesystem::path& path) try {
  if (File::open(path).size() > max_json_bytes) throw Error("it is larger than the limit of 1 GB for labels");
  const std::string text = decode_text(read_bytes(path, max_json_bytes));
  // The library's own callback for this takes time that grows with the square of a list's length.
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); i++) {
    quoted ^= text[i] == '"';
    if (quoted && text[i] == '\\') i++;
    if (!quoted && (text[i] == ']' || text[i] == '}')) depth--;
    if (!quoted && (text[i] == '[' || text[i] == '{') && ++depth > max_depth)
      throw Error("it is nested too deeply to hold labels");
  }
  return Json::parse(text);
} catch (const Json::exception& error) {
  throw Error(fmt::format("it is not valid JSON: {}", cause_of(error)));
}

/// Calls read(item, place) for each item of a list, and names the item in any error of form.
void for_each_item(const Json& list, std::string_view noun, const std::function<void(const Json&, std::string)>& read) {
  std::size_t number = 0;
  for (const Json& item : list) {
    const std::string place = fmt::format("{} {}", noun, ++number);
    try {
      read(item, place);
    } catch (const Json::exception& error) {
      throw Error(fmt::format("{}: {}", place, cause_of(error)));
    }
  }
}

std::string text_of(const Json& json) { return json.is_string() ? json.get<std::string>() : json.dump(); }

Value value_of(const Json& json) {
  if (json.is_null()) return {};
  const std::string text = text_of(json);
  // A comma in a quoted number could mark decimals or thousands.
  return {text.find(',') == std::string::npos ? parse_number(text, '.') : std::nullopt, text};
}

Value number(double value) { return {value, fmt::format("{}", value)}; }

/// Follows the parents to the whole object, and shortens the way for the next time.
std::string whole_of(std::map<std::string, std::string>& parents, const std::string& id, const std::string& place) {
  std::vector<std::string> way{id};
  for (auto up = parents.find(id); up != parents.end(); up = parents.find(up->second)) {
    if (way.size() > parents.size()) throw Error(place + ": its parents lead round in a circle");
    way.push_back(up->second);
  }
  for (std::size_t i = 0; i + 1 < way.size(); i++) parents[way[i]] = way.back();
  return way.back();
}

void read_objects(const Json& objects, const TakeRow& take) {
  std::map<std::string, std::string> parents;
  for_each_item(objects, "object", [&](const Json& object, const std::string&) {
    if (!object.value("parent", Json()).is_null()) parents[text_of(object.at("id"))] = text_of(object["parent"]);
  });
  for_each_item(objects, "object", [&](const Json& object, const std::string& place) {
    const auto field = [&](const char* name) { return value_of(object.value(name, Json())); };
    LabelRow row{.place = place,
                 .image = field("image").text,
                 .object = whole_of(parents, field("id").text, place),
                 .symbol = object.at("symbol"),
                 .position = {field("x"), field("y"), field("z")},
                 .box = {field("width"), field("height")}};
    const Json attributes = object.value("attributes", Json::object());
    for (const auto& [name, value] : attributes.items()) row.attributes[lower_case(name)] = value_of(value);
    take(row);
  });
}

void read_annotation(const Json& annotation, const Json& category, LabelRow row, const TakeRow& take) {
  if (annotation.contains("bbox")) {
    const std::array<double, 4> box = annotation["bbox"];
    LabelRow whole = row;
    whole.symbol = category.at("name");
    // COCO's boxes count from the corner of the first pixel, and its keypoints from the centre.
    whole.position = {number(box[0] + (box[2] / 2) - 0.5), number(box[1] + (box[3] / 2) - 0.5)};
    whole.box = {number(box[2]), number(box[3])};
    take(whole);
  }
  const auto points = annotation.value("keypoints", std::vector<double>());
  const auto names = category.value("keypoints", std::vector<std::string>());
  if (!points.empty() && points.size() != 3 * names.size())
    throw Error(fmt::format("{}: it has {} numbers for the {} keypoints of its category, not 3 for each", row.place,
                            points.size(), names.size()));
  for (std::size_t i = 0; i < points.size(); i += 3) {
    if (points[i + 2] == 0) continue;  // Not labelled.
    row.symbol = names[i / 3];
    row.position = {number(points[i]), number(points[i + 1])};
    take(row);
  }
}

void read_coco(const Json& coco, const TakeRow& take) {
  std::map<std::string, std::string> images;
  std::map<std::string, const Json*> categories;
  for_each_item(coco["images"], "image", [&](const Json& image, const std::string&) {
    images[text_of(image.at("id"))] = image.at("file_name");
  });
  for_each_item(coco["categories"], "category",
                [&](const Json& category, const std::string&) { categories[text_of(category.at("id"))] = &category; });
  for_each_item(coco["annotations"], "annotation", [&](const Json& annotation, const std::string& place) {
    const auto look_up = [&](const auto& table, const char* key) {
      const auto found = table.find(text_of(annotation.at(key)));
      if (found == table.end()) throw Error(fmt::format("{}: the file does not list its {}", place, key));
      return found->second;
    };
    const Json crowd = annotation.value("iscrowd", Json());
    if (crowd == 1 || crowd == true) return;
    read_annotation(annotation, *look_up(categories, "category_id"),
                    {.place = place, .image = look_up(images, "image_id"), .object = place}, take);
  });
}

}  // namespace

void read_json_labels(const std::filesystem::path& path, const TakeRow& take) {
  reading(path, [&] {
    const Json json = parse(path);
    if (json.is_array()) return read_objects(json, take);
    for (const char* list : {"annotations", "images", "categories"})
      if (!json.contains(list))
        throw Error(fmt::format("it is neither a list of objects nor COCO's form, which has \"{}\"", list));
    read_coco(json, take);
  });
}

}  // namespace sg
