#include <fmt/core.h>

#include "compiler/sgc/commands.h"
#include "compiler/sgc/dataset.h"
#include "compiler/sgc/sample.h"
#include "runtime/data_models/pixel_model.h"
#include "runtime/io/pictures/views.h"
#include "runtime/io/png.h"
#include "runtime/io/staged_folder.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

std::vector<sg::Brick> bricks_under(const LoadedGrammar& loaded, const sg::Example& example) {
  const sg::Model& model = *loaded.model;
  const sg::ImageLayout& layout = example.image.layout;
  std::vector<sg::Brick> bricks;
  for (const auto& [symbol, mask] : example.masks) {
    if (model.symbols[symbol].count > 1)
      throw sg::Error(
          fmt::format("a mask does not say which attributes {} has", loaded.grammar().symbols[symbol].name));
    const int plane = model.symbols[symbol].first;
    if (!loaded.observer.draws(plane))
      throw sg::Error(fmt::format("{} has no data model that can draw images", loaded.grammar().symbols[symbol].name));
    const sg::Grid grid = sg::grid_of(model.planes[plane], layout.extent());
    std::vector<float> states(grid.count());
    sg::gather_nearest(layout, mask, grid, states);
    for (std::int64_t index = 0; index < grid.count(); index++)
      if (states[index] > 0) bricks.push_back({plane, index});
  }
  return bricks;
}

}  // namespace

int sample_for_masks(const SampleOptions& options, const Console& console) {
  if (!options.common.size.empty() || options.count != 1)
    throw UsageError("--mask gives each image and its size, so it goes with neither --size nor --count");
  const LoadedGrammar loaded(options.common);
  console.show(loaded.observer.warnings(), loaded.grammar().files);
  sg::StagedFolder folder(options.output);
  // The first symbol's masks stand in for the images that are yet to be drawn.
  const DatasetOptions masks{.files = {.images = {options.masks.begin()->second}, .masks = options.masks}};
  const sg::OpenedDataset opened = open_dataset(loaded, masks, sg::thread_pool(), *sg::one_rank(), console);
  const std::vector<sg::Dataset::Entry>& entries = opened.dataset.entries;
  {
    Progress progress(console);
    for (int entry = 0; entry < std::ssize(entries); entry++) {
      progress.update([&] { return fmt::format("image {} of {}", entry + 1, entries.size()); });
      const sg::Example example = opened.dataset.load(entry);
      const std::vector<sg::Brick> bricks = bricks_under(loaded, example);
      const sg::Image image =
          loaded.observer.draw(example.image.layout, bricks, seed_of(options.seed, entry)).value_or(sg::Image());
      const std::string stem = fs::path(entries[entry].name).stem();
      sg::write_image(folder.file("images/" + stem + ".npy"), image.view(), loaded.axes);
      sg::write_png(folder.file("pictures/" + stem + ".png"), sg::image_picture(image.view(), loaded.axes));
    }
  }
  folder.commit(canonical_files(opened));
  console.print(fmt::format("An image for each mask is in {}", (fs::path(options.output) / "images").string()));
  return exit_done;
}

}  // namespace sgc
