#include <algorithm>

#include "runtime/io/array.h"
#include "runtime/io/evidence.h"
#include "runtime/io/ground_truth.h"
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

Seeds image_seeds(const Model& model, const fs::path& folder) {
  Seeds seeds;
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
            const Image image =
                read_image(path, {.axes = 2 + static_cast<int>(bytes.size() % 2), .admit = admit_small});
            require(std::ssize(image.values) == image.layout.channels * image.layout.samples(),
                    "an image has a value for each sample");
          }};
}

}  // namespace sg::fuzz
