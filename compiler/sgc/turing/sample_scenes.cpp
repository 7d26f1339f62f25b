#include <fmt/core.h>

#include "compiler/sgc/commands.h"
#include "compiler/sgc/sample.h"
#include "compiler/sgc/turing/sources.h"
#include "runtime/io/array.h"
#include "runtime/io/file.h"
#include "runtime/io/image_file.h"
#include "runtime/io/staged_folder.h"

namespace sgc {

int run_command(const TuringSampleOptions& options, const Console& console) {
  const sg::turing::Vocabulary vocabulary = load_vocabulary(options.vocabulary);
  const SceneSource source(vocabulary, options.common, console);
  const sg::Observer& observer = source.loaded.observer;
  const sg::ImageLayout& layout = source.layout;
  console.show(observer.warnings(), source.loaded.grammar().files);
  if (observer.drawn_channels() == 0) console.warn("the grammar's data models draw no images");
  sg::value_count({std::max(observer.drawn_channels(), 1), layout.size[1], layout.size[0]});  // Throws past the limit.

  sg::StagedFolder folder(options.output);
  const int count = options.count.value_or(1);
  std::string lines;
  {
    Progress progress(console);
    for (int i = 0; i < count; i++) {
      progress.update([&] { return fmt::format("scene {} of {}", i + 1, count); });
      const std::uint64_t seed = seed_of(options.seed, i);
      const sg::Scene scene = sg::sample_scene(*source.loaded.model, layout.extent(), seed);
      sg::turing::AnnotatedScene annotated = source.terms.scene_of(scene, layout);
      annotated.photo.name = fmt::format("{:04}.npy", i);
      lines += scene_line(vocabulary, annotated);
      std::vector<sg::Brick> bricks;
      for (const sg::Scene::Entry& entry : scene.bricks) bricks.push_back(entry.brick);
      if (const std::optional<sg::Image> image = observer.draw(layout, bricks, seed))
        sg::write_image(folder.file("images/" + annotated.photo.name), image->view(), 2);
    }
  }
  sg::write_text(folder.file("scenes.jsonl"), lines);
  folder.commit();
  console.print(fmt::format("{} {} in {}", count, count == 1 ? "scene is" : "scenes are", options.output));
  return exit_done;
}

}  // namespace sgc
