#include <cmath>

#include "runtime/api/engine_handle.h"
#include "runtime/api/errors.h"

using namespace sg;
using namespace sg::abi;

struct sg_scene {  // NOLINT(readability-identifier-naming)
  struct Sample {
    ImageLayout layout;
    std::uint64_t seed;
    std::vector<Brick> bricks;
  };

  sg_scene(const sg_grammar& grammar, const std::vector<Object>& found, std::optional<Sample> drawn = {})
      : model(grammar.model), observer(grammar.observer), sample(std::move(drawn)) {
    objects.reserve(found.size());
    for (const Object& object : found) {
      const auto [x, y, z] = object.position;
      const auto [width, height] = object.box.value_or(std::array<double, 2>{});
      objects.push_back({object.symbol,
                         object.parent.value_or(-1),
                         {x, y, z},
                         object.probability,
                         width,
                         height,
                         model->planes[object.plane].values.data()});
      scores.push_back(object.score.value_or(NAN));
    }
  }

  void draw() {
    if (!sample) throw Error("only a sampled scene has an image");
    observer->require_ready();
    image = observer->draw(sample->layout, sample->bricks, sample->seed);
    if (!image) throw Error("none of the grammar's data models can make an image");
    const ImageLayout& layout = image->layout;
    shape.assign(layout.size.rend() - position_axes(*model->grammar), layout.size.rend());
    if (layout.channels > 1) shape.insert(shape.begin(), layout.channels);
  }

  std::shared_ptr<const Model> model;
  std::shared_ptr<const Observer> observer;
  std::vector<sg_object> objects;
  std::vector<double> scores;
  std::optional<Sample> sample;
  std::optional<Image> image;
  Shape shape;
};

sg_error* sg_grammar_sample(const sg_grammar* grammar, const sg_size* size, uint64_t seed, sg_scene** scene) {
  return guard([&] {
    sg_scene*& result = cleared(scene, "scene");
    sg_scene::Sample sample{given(grammar, "grammar")->layout(*given(size, "size")), seed};
    const Extent extent = sample.layout.extent();
    const Scene drawn = sample_scene(*grammar->model, extent, seed);
    for (const Scene::Entry& entry : drawn.bricks) sample.bricks.push_back(entry.brick);
    result = new sg_scene(*grammar, objects_of(*grammar->model, extent, drawn), std::move(sample));
  });
}

sg_error* sg_engine_parse(const sg_engine* engine, double min_probability, sg_scene** scene) {
  return guard([&] {
    sg_scene*& result = cleared(scene, "scene");
    if (std::isnan(min_probability)) throw Error("min_probability is not a number");
    ParseOptions options;
    if (min_probability >= 0) options.min_probability = min_probability;
    const std::vector<Object> objects = given(engine, "engine")->session.parse(options);
    result = new sg_scene(engine->grammar, objects);
  });
}

sg_error* sg_scene_objects(const sg_scene* scene, const sg_object** objects, size_t* count) {
  return guard([&] {
    *given(objects, "objects") = given(scene, "scene")->objects.data();
    *given(count, "count") = scene->objects.size();
  });
}

sg_error* sg_scene_scores(const sg_scene* scene, const double** scores) {
  return guard([&] { *given(scores, "scores") = given(scene, "scene")->scores.data(); });
}

sg_error* sg_scene_image(sg_scene* scene, sg_buffer* view) {
  return guard([&] {
    sg_buffer& result = cleared(view, "view");
    if (!given(scene, "scene")->image) scene->draw();
    result = lend(scene->image->values, scene->shape);
  });
}

void sg_scene_free(sg_scene* scene) { delete scene; }
