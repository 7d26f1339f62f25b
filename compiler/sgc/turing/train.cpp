#include <fmt/format.h>

#include "compiler/sgc/commands.h"
#include "compiler/sgc/turing/sources.h"
#include "runtime/turing/json.h"
#include "runtime/turing/preparation.h"

namespace sgc {
namespace {

using namespace sg::turing;

constexpr int default_samples = 20'000;
constexpr int max_samples = 2'000'000;

std::vector<AnnotatedScene> sample_scenes(const Vocabulary& vocabulary, const TuringScenes& options,
                                          const Console& console) {
  const int count = options.count.value_or(default_samples);
  if (count > max_samples) throw UsageError(fmt::format("--count is at most {}", max_samples));
  const SceneSource source(vocabulary, options.common, console);
  Random seeds(options.seed, "training");  // Apart from the seeds of `sample`, whose scenes are then held out.
  std::vector<AnnotatedScene> scenes;
  Progress progress(console);
  for (int i = 0; i < count; i++) {
    progress.update([&] { return fmt::format("scene {} of {}", i + 1, count); });
    const sg::Scene scene = sample_scene(*source.loaded.model, source.layout.extent(), seeds.next());
    scenes.push_back(source.terms.scene_of(scene, source.layout));
    scenes.back().photo.group = fmt::format("#{}", i);
  }
  return scenes;
}

/// A term that never occurs is most likely a label spelt another way.
void print_census(const TrainedEngine& engine, const Console& console) {
  const Vocabulary& vocabulary = engine.vocabulary;
  TermSet types;
  TermSet attributes;
  TermSet relationships;
  double objects = 0;
  double relations = 0;
  for (const AnnotatedScene& scene : engine.scenes) {
    for (const AnnotatedScene::Thing& thing : scene.things) {
      types.set(thing.type);
      attributes |= thing.attributes;
      objects++;
    }
    for (const AnnotatedScene::Relation& relation : scene.relations) {
      relationships.set(relation.relationship);
      relations++;
    }
  }
  if (objects == 0) throw sg::Error("no scene has an object of the vocabulary's types; check their `labels`");
  const auto warn_of_unseen = [&](const char* noun, const auto& terms, const TermSet& seen) {
    Words names;
    for (std::size_t i = 0; i < terms.size(); i++)
      if (!seen[i]) names.push_back(shown(terms[i].name));
    if (!names.empty()) console.warn(fmt::format("no scene has the {} {}", noun, fmt::join(names, " or ")));
  };
  warn_of_unseen("type", vocabulary.types, types);
  warn_of_unseen("attribute", vocabulary.attributes, attributes);
  warn_of_unseen("relationship", vocabulary.relationships, relationships);
  console.print(fmt::format("{} scenes, with {} objects and {} relations; {} windows",
                            count_text(static_cast<double>(engine.scenes.size())), count_text(objects),
                            count_text(relations), vocabulary.windows.size()));
}

}  // namespace

int run_command(const TuringTrainOptions& options, const Console& console) {
  const bool sampled = !options.common.grammar.empty();
  if (sampled != options.annotations.empty()) throw UsageError("give either --annotations or --grammar");
  if (sampled && !(options.images.empty() && options.where.empty()))
    throw UsageError("--images and --where go with --annotations");
  if (!sampled && (options.count || !options.common.size.empty() || !options.common.settings.empty()))
    throw UsageError("--count, --size and --set go with --grammar");
  refuse_to_replace(options.output, options.vocabulary, options);
  refuse_to_replace_answers(options.output);

  TrainedEngine engine{load_vocabulary(options.vocabulary)};
  engine.settings = {options.tolerance.value_or(engine.settings.tolerance),
                     options.min_scenes.value_or(engine.settings.min_scenes)};
  engine.scenes = (sampled ? sample_scenes : load_annotations)(engine.vocabulary, options, console);
  print_census(engine, console);
  const Population population(engine.vocabulary, engine.scenes);
  if (!Interview(population, engine.settings, 0).next())
    throw sg::Error(fmt::format(
        "no first question is within {} of one half among at least {} scenes; give more scenes or windows of other "
        "sizes, or change --tolerance or --min-scenes",
        engine.settings.tolerance, engine.settings.min_scenes));
  const std::string text = format_engine(engine);
  console.stop_if_interrupted();
  replace_file(options.output, text);
  console.print("The engine is in " + options.output);
  return exit_done;
}

}  // namespace sgc
