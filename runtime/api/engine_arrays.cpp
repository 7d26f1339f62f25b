// Evidence into an engine, and marginals out of it.
#include <fmt/core.h>

#include <numeric>

#include "runtime/api/engine_handle.h"
#include "runtime/api/errors.h"
#include "runtime/data_models/log_ratios.h"

using namespace sg;
using namespace sg::abi;

namespace {

using Planes = std::vector<std::span<const float>>;

void add_image(sg_engine& engine, const sg_image& image, Planes& planes) {
  const Observer& observer = *engine.grammar.observer;
  const Model& model = *engine.grammar.model;
  observer.require_ready();
  std::vector<int> observed;
  for (int plane = 0; plane < std::ssize(planes); plane++)
    if (observer.observes(plane)) observed.push_back(plane);
  if (observed.empty())
    throw Error("the grammar has no `observe`, so it cannot use an image; give it evidence instead");
  GpuArrays* gpu = engine.session.gpu();
  ImageView view = view_of(image, engine.layout, position_axes(*model.grammar), engine.pixels, gpu);
  if (gpu != nullptr) {
    const Planes scored = gpu->score(model, observer, view, planes);
    std::erase_if(observed, [&](int plane) { return !scored[plane].empty(); });
    for (std::size_t plane = 0; plane < planes.size(); plane++)
      if (!scored[plane].empty()) planes[plane] = scored[plane];
    if (observed.empty()) return;
    view.values = on_host(view.values, gpu, engine.pixels.on_host);
  }
  engine.features.reset(view);
  engine.settings.parallel_for(observed.size(), [&](std::size_t index) {
    const int plane = observed[index];
    std::vector<float>& scores = engine.scores[plane];
    scores.resize(engine.session.grid(plane).count());
    observer.score(engine.features, plane, scores);
    if (std::vector<float> copy; !planes[plane].empty())
      add_log_ratios(scores, on_host(planes[plane], gpu, copy), engine.grammar.symbol(model.planes[plane].symbol));
    planes[plane] = scores;
  });
  engine.session.set_scorer(observer.scorer(engine.features));
}

/// None where the part mixes several planes.
std::vector<int> planes_of(const sg_engine& engine, int symbol, const Part& part) {
  const SymbolPlanes& all = engine.grammar.model->symbols[symbol];
  return part.array.planes.empty() && all.count == 1 ? std::vector{all.first} : part.array.planes;
}

/// A part's marginals, a plane at a time.
Planes marginals(sg_engine& engine, int symbol, Part& part) {
  Planes planes;
  for (const int plane : planes_of(engine, symbol, part)) planes.push_back(engine.session.marginal(plane));
  if (planes.empty()) planes.emplace_back(part.gathered.on_host = engine.session.at_least_one(symbol).values);
  return planes;
}

void marginals_to_gpu(sg_engine& engine, int symbol, Part& part, std::span<float> to) {
  const std::vector<int> planes = planes_of(engine, symbol, part);
  if (planes.empty()) return engine.session.gpu()->copy(to, marginals(engine, symbol, part)[0]);
  const std::size_t count = to.size() / planes.size();
  for (std::size_t i = 0; i < planes.size(); i++)
    engine.session.marginal_to_gpu(planes[i], to.subspan(i * count, count));
}

}  // namespace

void sg_engine::load_evidence(const sg_image* image) {
  evidence_changed = true;
  session.set_scorer(nullptr);
  Planes planes(scores.size());
  for (int symbol = 0; symbol < std::ssize(symbols); symbol++)
    for (Part& part : symbols[symbol].parts) {
      const std::span<const float> values =
          part.evidence ? part.evidence->floats(part.converted, session.gpu()) : std::span<float>();
      const std::vector<int>& own = part.array.planes;
      if (own.empty()) session.set_position_evidence(symbol, values, part.evidence_step);
      for (std::size_t i = 0; i < own.size(); i++)
        planes[own[i]] = values.subspan(i * (values.size() / own.size()), values.size() / own.size());
    }
  if (image != nullptr) add_image(*this, *image, planes);
  for (int plane = 0; plane < std::ssize(planes); plane++) session.set_evidence(plane, planes[plane]);
  evidence_changed = false;
}

sg_error* sg_engine_parts(const sg_engine* engine, int symbol, const sg_part** parts, int* count) {
  return guard([&] {
    std::ignore = given(engine, "engine")->grammar.symbol(symbol);
    const std::vector<sg_part>& all = engine->symbols[symbol].for_c;
    *given(parts, "parts") = &all[1];
    *given(count, "count") = static_cast<int>(all.size()) - 1;
  });
}

sg_error* sg_engine_set_evidence(sg_engine* engine, int symbol, int part, const sg_buffer* log_ratios) {
  return guard([&] {
    Part& target = given(engine, "engine")->part(symbol, part);
    std::optional<Strided> values;
    if (log_ratios != nullptr) values.emplace(*log_ratios, "the evidence");
    const auto take = [&] {
      target.evidence = std::move(values);
      engine->evidence_changed = true;
    };
    if (!values || (part != SG_POSITIONS && values->fits(target.array.shape))) return take();
    if (part == SG_POSITIONS)
      for (const Grid& grid : position_grids(*engine->grammar.model, symbol, engine->layout))
        if (values->fits(shape_of(grid))) {
          target.evidence_step = grid.step;
          return take();
        }
    const bool positions = values->shape() == engine->part(symbol, SG_POSITIONS).array.shape;
    throw Error(fmt::format("the evidence for {} has the shape {}, but must be {}{}",
                            engine->grammar.symbol(symbol).name, to_text(values->shape()), to_text(target.array.shape),
                            positions ? "; for \"at least one pose\" give the part SG_POSITIONS" : ""));
  });
}

sg_error* sg_engine_marginal(sg_engine* engine, int symbol, int part, sg_buffer* view) {
  return guard([&] {
    sg_buffer& result = cleared(view, "view");
    Part& source = given(engine, "engine")->part(symbol, part);
    const Planes planes = marginals(*engine, symbol, source);
    std::vector<float>& gathered = source.gathered.on_host;
    if (planes.size() > 1) {
      gathered.resize(planes.size() * planes[0].size());
      Strided(lend(gathered, source.array.shape), "the marginal").write(planes);
    }
    result = lend(planes.size() > 1 ? gathered : planes[0], source.array.shape);
  });
}

sg_error* sg_engine_device_marginal(sg_engine* engine, int symbol, int part, sg_buffer* view) {
  return guard([&] {
    sg_buffer& result = cleared(view, "view");
    Part& source = given(engine, "engine")->part(symbol, part);
    GpuArrays* gpu = engine->session.gpu();
    if (gpu == nullptr) throw Error("the engine runs on the CPU, so it has no marginals on a GPU");
    const Shape& shape = source.array.shape;
    const std::int64_t count = std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
    // The caller may still be reading what it was lent last time.
    gpu->holds(gpu->resize(source.gathered.on_gpu, count).data());
    marginals_to_gpu(*engine, symbol, source, source.gathered.on_gpu.values);
    result = lend(source.gathered.on_gpu.values, shape);
  });
}

sg_error* sg_engine_copy_marginal(sg_engine* engine, int symbol, int part, const sg_buffer* output) {
  return guard([&] {
    Part& source = given(engine, "engine")->part(symbol, part);
    const Strided target(*given(output, "output"), "the output");
    if (!target.fits(source.array.shape))
      throw Error(fmt::format("the output for {} has the shape {}, but must be {}", engine->grammar.symbol(symbol).name,
                              to_text(target.shape()), to_text(source.array.shape)));
    const StridedArray& array = target.array();
    if (array.element > StridedArray::Element::Float64) throw Error("probabilities need a float32 or float64 buffer");
    GpuArrays* gpu = engine->session.gpu();
    if (gpu == nullptr || !gpu->holds(array.data)) return target.write(marginals(*engine, symbol, source));
    if (!array.in_place().empty()) return marginals_to_gpu(*engine, symbol, source, array.in_place());
    marginals_to_gpu(*engine, symbol, source, gpu->resize(source.gathered.on_gpu, array.count));
    gpu->write(array, source.gathered.on_gpu.values);
  });
}
