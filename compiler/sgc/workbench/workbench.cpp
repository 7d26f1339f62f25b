// Keeps the model, the evidence and the session in step with the setup.
#include "compiler/sgc/workbench/workbench.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/codegen/jit.h"
#include "compiler/sgc/inputs.h"
#include "compiler/sgc/memory.h"
#include "compiler/sgc/run_options.h"
#include "runtime/grammar/pose.h"

namespace sgc {
namespace {

constexpr std::size_t undo_steps = 100;

std::vector<int> default_size(int axes) {
  const std::array<std::vector<int>, 4> sizes{{{}, {200}, {160, 120}, {32, 32, 32}}};
  return sizes[axes];
}

/// A data model may take far longer than inference, so it runs again only if this changes.
std::string evidence_key(const Setup& setup, const sg::Model& model) {
  std::string key = fmt::format("{} {}", setup.reading, fmt::join(setup.size, "x"));
  for (const auto& [symbol, path] : setup.evidence) key += fmt::format(" {}={}", symbol, path.string());
  for (int plane = 0; plane < std::ssize(model.planes); plane++) {
    const sg::Symbol& symbol = model.grammar->symbols[model.planes[plane].symbol];
    key += fmt::format("\n{} {} {} {}", symbol.name, symbol.axes, model.planes[plane].step,
                       sg::describe_attributes(model, plane));
    for (const sg::Attribute& attribute : symbol.attributes) key += fmt::format(" {}", fmt::underlying(attribute.kind));
    for (const sg::Expression& side : symbol.box) key += fmt::format(" {}", sg::evaluate(model, plane, side));
    if (!symbol.observation) continue;
    key += fmt::format(" ~{} {}", symbol.observation->model, symbol.observation->weights);
    for (const sg::Observation::Argument& argument : symbol.observation->arguments) {
      key += fmt::format(", {}={}", argument.name, argument.word);
      for (const sg::Expression& value : argument.values) key += fmt::format(" {}", sg::evaluate(model, plane, value));
    }
  }
  return key;
}

bool same_planes(const sg::Model& one, const sg::Model& other) {
  const auto shape = [](const sg::Plane& plane) { return std::tuple(plane.symbol, plane.axes, plane.step); };
  return std::ranges::equal(one.planes, other.planes, {}, shape, shape);
}

}  // namespace

Workbench::Workbench(const WorkbenchOptions& options, const Console& console)
    : console_(console), options_(options), engine_(engine_options(options.run)), kernels_(make_jit()) {
  const bool has_image = !options.input.images.empty();
  if (has_image && !options.common.size.empty())
    throw UsageError("--size stands in for an image; give one or the other");
  if (options.common.grammar.empty()) {
    if (!options.givens.empty() || !options.input.evidence.empty() || !options.common.settings.empty())
      throw UsageError("--given, --evidence and --set need a grammar");
    setup_.size = options.common.size;
    return;
  }
  Setup next = with_source(source_of(options.common), {});
  next.settings = options.common.settings;
  next.size = options.common.size;
  adopt(next);
  if (has_image) {
    next.image = image_at(options.input.images[0]);
    next.image_name = options.input.images[0];
  }
  next.evidence = options.input.evidence;
  next.givens = options.givens;
  adopt(std::move(next));
}

const LoadedGrammar& Workbench::loaded() const {
  if (!observed_) throw sg::Error("there is no grammar yet; declare a symbol, or `load` one such as std.curves");
  return observed_->loaded;
}

sg::ImageView Workbench::image() const {
  static_cast<void>(loaded());
  return setup_.image ? setup_.image->view() : sg::ImageView{observed_->layout, {}};
}

CommonOptions Workbench::common_options() const {
  const sg::SourceFile& main = loaded().grammar().files[0];
  const std::span size = std::span(observed_->layout.size).first(loaded().axes);
  return {main.name, setup_.settings, {size.begin(), size.end()}, options_.common.spacing, main.text};
}

std::unique_ptr<Workbench::Observed> Workbench::observe(const Setup& next,
                                                        const std::shared_ptr<const sg::Model>& model,
                                                        std::string key) const {
  auto observed = std::make_unique<Observed>(std::move(key), LoadedGrammar(model, options_.common.spacing));
  const LoadedGrammar& grammar = observed->loaded;
  observed->first_model = model;
  observed->layout = next.image
                         ? next.image->layout
                         : grammar.layout_of(next.size.empty() ? default_size(grammar.axes) : next.size, console_);
  if (next.image &&
      std::ranges::any_of(std::span(observed->layout.size).subspan(grammar.axes), [](int n) { return n > 1; }))
    throw sg::Error(fmt::format("{} has more axes than this grammar", next.image_name));
  memory_for_engine(*model, {observed->layout, next.image != nullptr}, options_.run);
  sg::Evidence& evidence = observed->evidence.emplace(*model, observed->layout);
  for (const auto& [symbol, path] : next.evidence) evidence.add_file(symbol_named(*model->grammar, symbol), path);
  if (next.image) {
    grammar.observer.require_ready();
    evidence.add_image(grammar.observer, next.image->view(), engine_.parallel_for);
  }
  return observed;
}

void Workbench::adopt(Setup next) {
  std::vector<sg::Given> givens;
  std::vector<std::string> dropped;
  std::unique_ptr<Observed> observed;
  if (next.grammar) {
    const bool same_model = next.grammar == setup_.grammar && next.settings == setup_.settings;
    const auto model = same_model ? observed_->loaded.model : sg::resolve(next.grammar, next.settings);
    std::string key = evidence_key(next, *model);
    if (!observed_ || key != observed_->key || next.image != setup_.image)
      observed = observe(next, model, std::move(key));
    const sg::Extent extent = (observed ? observed : observed_)->layout.extent();
    for (const std::string& text : std::exchange(next.givens, {})) {
      try {
        const sg::Given given = sg::parse_given(*model, text);
        sg::blocks_of(*model, extent, given.region);
        givens.push_back(given);
        next.givens.push_back(text);
      } catch (const sg::Error& error) {
        if (std::ranges::count(setup_.givens, text) == 0) throw;
        dropped.emplace_back(error.what());
      }
    }
    if (observed) observed_ = std::move(observed);
    observed_->loaded.model = model;
  } else {
    session_.reset();
    observed_.reset();
  }
  if (!dropped.empty()) console_.warn(fmt::format("retracted {} of the givens: {}", dropped.size(), dropped[0]));
  givens_ = std::move(givens);
  setup_ = std::move(next);
  summary_.reset();
}

void Workbench::remember(Setup step) {
  earlier_.push_back(std::move(step));
  if (earlier_.size() > undo_steps) earlier_.pop_front();
}

void Workbench::change(Setup next) {
  Setup before = setup_;
  adopt(std::move(next));
  remember(std::move(before));
  if (!observed_ || !setup_.observes_anything()) return;
  try {
    infer();
  } catch (const sg::Cancelled&) {
    throw;
  } catch (const std::exception&) {
    undo();
    throw;
  }
}

void Workbench::undo() {
  if (earlier_.empty()) throw sg::Error("there is nothing to undo");
  adopt(earlier_.back());
  earlier_.pop_back();
}

void Workbench::prepare_session() {
  const std::shared_ptr<const sg::Model>& current = loaded().model;
  const sg::Extent extent = observed_->layout.extent();
  // One that fails to take the new model is not kept.
  std::optional<sg::Session> kept = std::exchange(session_, std::nullopt);
  if (!kept || kept->extent() != extent || !same_planes(kept->model(), *current)) {
    kept.reset();
    sg::EngineOptions engine = engine_;
    engine.memory_limit = memory_for_engine(*current, {observed_->layout, setup_.image != nullptr}, options_.run);
    kept.emplace(current, extent, kernels_, engine);
  } else if (&kept->model() != current.get()) {
    kept->set_model(current);
  }
  session_ = std::move(kept);
  hand_evidence(*observed_->evidence, *session_);
}

sg::Summary Workbench::run(std::vector<sg::Given> givens) {
  summary_.reset();
  prepare_session();
  session_->set_givens(std::move(givens));
  sg::InferOptions options = infer_options(options_.run);
  options.progress = [this](const sg::Summary& so_far) {
    progress_->update([&] { return fmt::format("sweep {}, residual {:.2g}", so_far.sweeps, so_far.residual); });
    return true;
  };
  return with_progress([&] { return session_->infer(options); });
}

const sg::Summary& Workbench::infer() { return summary_.emplace(run(givens_)); }

const sg::Summary& Workbench::summary() { return summary_ ? *summary_ : infer(); }

sg::Session& Workbench::session() {
  summary();
  return *session_;
}

double Workbench::ask(const sg::Region& region) {
  summary();
  const std::optional<sg::Summary> current = std::exchange(summary_, std::nullopt);  // A failure loses the posterior.
  const double probability = with_progress([&] { return session_->ask(region); });
  summary_ = current;
  return probability;
}

Explanation Workbench::why(const sg::Region& region) {
  const sg::Session& current = session();
  return explain(region, current, givens_, *observed_->evidence,
                 [this](std::vector<sg::Given> givens) -> const sg::Session& {
                   run(std::move(givens));
                   return *session_;
                 });
}

Sample Workbench::sample(std::uint64_t seed) const {
  const sg::ImageLayout shown = image().layout;
  const sg::ImageLayout layout{.size = shown.size, .spacing = shown.spacing};
  const sg::Scene scene = sg::sample_scene(model(), layout.extent(), seed);
  std::vector<sg::Brick> bricks;
  bricks.reserve(scene.bricks.size());
  for (const sg::Scene::Entry& entry : scene.bricks) bricks.push_back(entry.brick);
  std::optional<sg::Image> drawn = loaded().observer.draw(layout, bricks, seed);
  return {sg::objects_of(model(), layout.extent(), scene),
          drawn ? std::make_shared<const sg::Image>(std::move(*drawn)) : nullptr};
}

}  // namespace sgc
