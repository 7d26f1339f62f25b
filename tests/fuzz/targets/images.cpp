#include <algorithm>
#include <stdexcept>

#include "runtime/io/array.h"
#include "runtime/io/evidence.h"
#include "runtime/io/ground_truth.h"
#include "runtime/io/image_source.h"
#include "tests/fuzz/targets/target.h"

namespace sg::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr ImageLayout evidence_layout{.size = {4, 3, 1}};

/// As --memory would.
void admit_small(const ImageLayout& layout) {
  if (layout.channels * layout.samples() > 1 << 16) throw Error("it is too large");
}

std::string replaced(std::string bytes, std::string_view old, std::string_view fresh) {
  return bytes.replace(bytes.find(old), old.size(), fresh);
}

/// A TIFF of 20x3 pixels with these further tags, and with every tag's value in its entry, where a change can reach it.
std::string tiff_with(std::map<int, int> tags) {
  constexpr int pixel_bytes = 512;
  tags.insert({{256, 20}, {257, 3}, {258, 8}, {259, 1}, {262, 1}, {274, 6}, {277, 1}, {284, 1}, {339, 1}});
  std::string bytes("II*\0", 4);
  const auto put = [&](int value, int length) {
    for (int i = 0; i < length; i++) bytes += static_cast<char>(value >> (8 * i));
  };
  put(8 + pixel_bytes, 4);
  for (int i = 0; i < pixel_bytes; i++) put(i, 1);
  put(static_cast<int>(tags.size()), 2);
  for (const auto& [tag, value] : tags) {
    put(tag, 2);
    put(4, 2);
    put(1, 4);
    put(value, 4);
  }
  put(0, 4);
  return bytes;
}

Seeds image_seeds(const Model& model, const fs::path& folder) {
  Seeds seeds{tiff_with({{256, 9}, {258, 16}, {322, 16}, {323, 16}, {324, 8}, {325, 512}}),
              tiff_with({{262, 2}, {273, 8}, {277, 3}, {278, 3}, {279, 180}}),
              tiff_with({{258, 1}, {262, 0}, {273, 8}, {279, 9}}), tiff_with({{258, 12}, {273, 8}, {279, 90}})};
  for (const char* extension : {".npz", ".png", ".tif", ".jpg"})
    std::ranges::move(project_files("tests/data", extension, 4096), std::back_inserter(seeds));
  const std::vector<float> values(12, 0.5F);
  for (const Shape& shape : {Shape{12}, Shape{3, 4}, Shape{2, 2, 3}}) {
    write_npy(folder / "seed.npy", {.shape = shape, .pieces = {values}});
    const std::string bytes = contents(folder / "seed.npy");
    seeds.push_back(bytes);
    for (const char* type : {">f4", "<f2", "|u1", ">i2", "|b1"})
      seeds.push_back(replaced(replaced(bytes, "<f4", type), "False", "True "));
  }
  for (const int symbol : {0, 1}) {
    const Extent extent = evidence_layout.extent();
    write_symbol(folder / "seed", model, symbol, extent,
                 [&](int plane) { return std::span(values).first(grid_of(model.planes[plane], extent).count()); });
    seeds.push_back(contents(folder / (symbol == 0 ? "seed.npz" : "seed.npy")));
  }
  return seeds;
}

void read_whole_and_in_part(const fs::path& path, const ImageOptions& options) {
  std::optional<Image> piece;
  Area area;
  accepts([&] {
    const auto source = open_image(path, options, path.parent_path(), [] {});
    area.high = source->layout.size;
    for (int axis = 0; axis < 3; axis++) area.low[axis] = area.high[axis] / 3;
    piece = source->piece(area);
  });
  Image image = read_image(path, options);
  require(std::ssize(image.values) == image.layout.channels * image.layout.samples(), "each sample has a value");
  if (!piece) throw std::logic_error("an image that can be read whole cannot be read in part");
  std::vector<float> cut(area.count());
  copy_common({.high = image.layout.size}, image.channel(0), area, cut);
  require(std::ranges::equal(as_bytes(std::span(cut)), as_bytes(piece->channel(0))), "a piece is as in the whole");
}

}  // namespace

Target images_target(const fs::path& folder) {
  const auto model = varied_model();
  return {image_seeds(*model, folder), [folder, model](std::string_view bytes) {
            const fs::path path = written(folder / "input", bytes);
            if (is_array_file(bytes)) {
              for (const int symbol : {0, 1, 2, 3})
                accepts([&] { Evidence(*model, evidence_layout).add_file(symbol, path); });
              accepts([&] { read_mask(path, {.axes = 1, .admit = admit_small}); });
            }
            read_whole_and_in_part(path, {.axes = 2 + static_cast<int>(bytes.size() % 2), .admit = admit_small});
          }};
}

}  // namespace sg::fuzz
