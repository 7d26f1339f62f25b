#include "runtime/turing/annotations.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/io/image_file.h"
#include "runtime/io/truth/file_index.h"
#include "runtime/io/truth/label_rows.h"
#include "runtime/turing/annotation_forms.h"
#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

namespace fs = std::filesystem;

struct Album {
  explicit Album(const std::vector<fs::path>& places) : paths(find_photos(places)), index(paths) {}

  /// Null if there is none.
  [[nodiscard]] const fs::path* find(const std::string& name) const {
    const std::vector<std::size_t> found = index.named(name);
    if (found.size() > 1)
      throw Error(fmt::format("{} could be {} or {}", shown(name), paths[found[0]].string(), paths[found[1]].string()));
    return found.empty() ? nullptr : &paths[found[0]];
  }

  std::vector<fs::path> paths;
  FileIndex index;
};

void read_csv_scenes(const fs::path& path, const Album& album, SceneShelf& shelf) {
  if (album.paths.empty()) throw FileError("use", path, "CSV labels have no image sizes, so they need the images too");
  const auto scene_of = [&](const fs::path& photo) -> SceneBuilder& {
    SceneShelf::Entry& entry = shelf.at(photo);
    entry.annotated = true;
    entry.builder.photo = {.name = photo.filename(), .path = photo};
    shelf.note(entry, "image", photo.filename());
    return entry.builder;
  };
  for (const fs::path& photo : album.paths) scene_of(photo);  // An image without a row has no objects.
  read_csv_labels(path, 0, [&](const LabelRow& row) {
    try {
      const fs::path* photo = album.find(row.image);
      if (photo == nullptr) throw Error(fmt::format("{} is not among the images", shown(row.image)));
      if (!row.position[0].number || !row.position[1].number) throw Error("x and y must be numbers");
      for (const LabelRow::Value& side : row.box)
        if (!side.number && !side.text.empty()) throw Error("width and height must be numbers, or empty");
      RawObject object{.id = path.string() + row.place,
                       .classes = {row.symbol},
                       .edges = edges_about(*row.position[0].number, *row.position[1].number,
                                            row.box[0].number.value_or(0), row.box[1].number.value_or(0))};
      for (const auto& [field, value] : row.attributes)
        if (!value.text.empty()) object.fields.emplace_back(field, value.text);
      scene_of(*photo).add(object);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", row.place, error.what()));
    }
  });
}

/// Many tools give boxes as shares of the image, which as pixels all lie in its corner.
void refuse_shares(const std::vector<AnnotatedScene>& scenes) {
  constexpr double corner = 2;
  bool any = false;
  for (const auto& [photo, things, relations] : scenes) {
    for (const AnnotatedScene::Thing& thing : things) {
      if (std::max(thing.box.x1 * photo.width, thing.box.y1 * photo.height) > corner) return;
      any |= std::min(photo.width, photo.height) > corner;
    }
  }
  if (any) throw Error("every box lies in its image's first pixel; give boxes in pixels, not as shares of the image");
}

std::vector<AnnotatedScene> finish(SceneShelf& shelf, const Album& album) {
  if (shelf.entries.empty()) throw Error("the annotations hold no scenes");
  const std::size_t all = shelf.entries.size();
  const auto listed = std::ranges::count(shelf.entries, true, &SceneShelf::Entry::annotated);
  if (listed == 0) throw Error("the annotations only list images; give Visual Genome's objects.json too");
  std::vector<AnnotatedScene> scenes;
  for (; !shelf.entries.empty(); shelf.entries.pop_front()) {
    auto& [builder, fits, annotated, panoptic] = shelf.entries.front();
    if (!annotated) continue;
    if (std::ranges::count_if(fits, [](const auto& field) { return field.second; }) < std::ssize(shelf.where)) continue;
    if (shelf.status) shelf.status([&] { return fmt::format("scene {} of {}", all - shelf.entries.size(), all); });
    Photo& photo = builder.photo;
    if (const fs::path* path = photo.path.empty() ? album.find(photo.name) : nullptr) photo.path = *path;
    if (photo.width == 0 && !photo.path.empty()) {
      const Photo file = photo_at(photo.path);
      photo.width = file.width;
      photo.height = file.height;
    }
    scenes.push_back(builder.finish());
  }
  refuse_shares(scenes);
  if (!scenes.empty()) return scenes;
  Words wanted;
  for (const auto& [field, values] : shelf.where)
    wanted.push_back(fmt::format("{}={}", field, fmt::join(values, " or ")));
  throw Error(fmt::format("none of the {} scenes has {}", listed, fmt::join(wanted, " and ")));
}

}  // namespace

std::vector<AnnotatedScene> read_annotations(const Vocabulary& vocabulary, const AnnotationFiles& files,
                                             const Status& status) {
  const Album album(files.images);
  SceneShelf shelf(vocabulary, files.where, status);
  for (const fs::path& path : files.annotations) {
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".csv" || extension == ".tsv") {
      read_csv_scenes(path, album, shelf);
    } else {
      parse_file(path, [&](std::string_view text) { read_json_scenes(text, shelf); });
    }
  }
  return finish(shelf, album);
}

std::vector<AnnotatedScene> parse_annotations(const Vocabulary& vocabulary, std::string_view text) {
  SceneShelf shelf(vocabulary, {}, {});
  read_json_scenes(text, shelf);
  return finish(shelf, Album({}));
}

std::vector<fs::path> find_photos(const std::vector<fs::path>& paths) {
  std::vector<fs::path> photos;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    std::error_code error;
    const bool folder = is_directory(path, error);
    if (error) throw FileError("read", path, error.message());
    const std::vector<fs::path> files = folder ? list_images(path, 2) : std::vector{path};
    if (files.empty()) throw Error(fmt::format("there are no images in {}", path.string()));
    for (const fs::path& file : files) {
      const fs::path whole = weakly_canonical(absolute(file).parent_path()) / file.filename();
      if (seen.insert(whole).second) photos.push_back(whole);
    }
  }
  return photos;
}

Photo photo_at(const fs::path& path) {
  const ImageLayout layout = read_image(path).layout;
  return {path.filename(), path.filename(), path, static_cast<double>(layout.size[0]),
          static_cast<double>(layout.size[1])};
}

}  // namespace sg::turing
