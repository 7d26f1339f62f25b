#include "compiler/sgc/sample.h"

#include <fmt/core.h>

#include "compiler/sgc/commands.h"
#include "compiler/sgc/loaded_grammar.h"
#include "runtime/io/array.h"
#include "runtime/io/image_file.h"
#include "runtime/io/labels.h"
#include "runtime/io/pictures/overlay.h"
#include "runtime/io/pictures/views.h"
#include "runtime/io/png.h"
#include "runtime/io/results.h"
#include "runtime/io/staged_folder.h"

namespace sgc {
namespace {

namespace fs = std::filesystem;

std::string stem_of(int scene) { return fmt::format("{:04}", scene); }

/// Returns the scene's objects.
std::vector<sg::Object> write_scene(const LoadedGrammar& loaded, const sg::ImageLayout& layout, std::uint64_t seed,
                                    const sg::StagedFolder& folder, const std::string& stem,
                                    const fs::path& subfolder) {
  const sg::Model& model = *loaded.model;
  const sg::Scene scene = sg::sample_scene(model, layout.extent(), seed);
  std::vector<sg::Brick> bricks;
  for (const sg::Scene::Entry& entry : scene.bricks) bricks.push_back(entry.brick);
  std::vector<sg::Object> objects = sg::objects_of(model, layout.extent(), scene);

  sg::write_objects(folder.file(subfolder / "objects.json"), model, objects);
  sg::write_png(folder.file(subfolder / "scene.png"), sg::overlay_picture(model, {layout, {}}, objects));
  for (int symbol = 0; symbol < std::ssize(model.symbols); symbol++)
    if (const sg::Symbol& declared = loaded.grammar().symbols[symbol]; loaded.axes > 0 && declared.axes == loaded.axes)
      sg::write_mask(folder.file(fs::path("masks") / declared.name / stem), model, symbol, layout, bricks);
  if (const std::optional<sg::Image> image = loaded.observer.draw(layout, bricks, seed)) {
    sg::write_image(folder.file(fs::path("images") / (stem + ".npy")), image->view(), loaded.axes);
    sg::write_png(folder.file(subfolder / "image.png"), sg::image_picture(image->view(), loaded.axes));
  }
  return objects;
}

}  // namespace

int run_command(const SampleOptions& options, const Console& console) {
  if (!options.masks.empty()) return sample_for_masks(options, console);
  const LoadedGrammar loaded(options.common);
  if (options.common.size.empty() && loaded.axes > 0) throw UsageError("give --size, such as --size 640x480");
  console.show(loaded.observer.warnings(), loaded.grammar().files);
  const sg::ImageLayout layout = loaded.layout_of(options.common.size, console);
  const int channels = loaded.observer.drawn_channels();
  sg::value_count({std::max(channels, 1), layout.size[2], layout.size[1], layout.size[0]});  // Throws past the limit.

  sg::StagedFolder folder(options.output);
  sg::LabelsWriter labels(folder.file("labels.csv"), *loaded.model);
  std::string census;
  {
    Progress progress(console);
    for (int scene = 0; scene < options.count; scene++) {
      const std::string stem = stem_of(scene);
      const std::vector<sg::Object> objects =
          write_scene(loaded, layout, seed_of(options.seed, scene), folder, stem, options.count > 1 ? stem : "");
      labels.add(channels > 0 ? stem + ".npy" : stem, objects);
      census = loaded.census(objects);
      progress.update([&] { return fmt::format("scene {} of {}", scene + 1, options.count); });
    }
  }
  labels.close();
  folder.commit();

  console.print(options.count == 1 ? fmt::format("The scene, with {}, is in {}", census, options.output)
                                   : fmt::format("{} scenes are in {}", options.count, options.output));
  if (const fs::path left = fs::path(options.output) / "images" / (stem_of(options.count) + ".npy"); exists(left))
    console.warn(fmt::format("{} is left from an earlier run, and is not in labels.csv", left.string()));
  return exit_done;
}

}  // namespace sgc
