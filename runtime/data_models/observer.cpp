#include "runtime/data_models/observer.h"

#include <fmt/format.h>

#include <ranges>

#include "runtime/data_models/piece_grid.h"
#include "runtime/data_models/pixel_model.h"
#include "runtime/grammar/limits.h"
#include "runtime/grammar/standard_names.h"

namespace sg {
namespace {

/// Runs the work, and names the plane's `observe` in any Error.
void on_behalf_of(const Model& model, int plane, const std::function<void()>& work) try {
  work();
} catch (const Error& error) {
  const Symbol& symbol = model.grammar->symbols[model.planes[plane].symbol];
  throw Error(fmt::format("`observe {} ~ {}` does not fit: {}", symbol.name, symbol.observation->model, error.what()));
}

}  // namespace

Weights load_weights(const Grammar& grammar, const Symbol& symbol, const WeightsSource& read_weights) {
  const Observation& observation = *symbol.observation;
  if (observation.weights.empty()) throw Error("it names no weights file");
  const auto path = weights_path(grammar, observation);
  const WeightsFile file = read_weights(path);
  try {
    // Imported with `as`, a symbol has a prefix that its own weights do not know.
    std::string name = symbol.name;
    while (!file.contains(name) && name.find('.') != std::string::npos) name.erase(0, name.find('.') + 1);
    if (!file.contains(name)) throw Error(fmt::format("it has nothing for {}", symbol.name));
    if (file.at(name).model != observation.model) throw Error(fmt::format("it is for `{}`", file.at(name).model));
    return file.at(name);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::filesystem::path weights_path(const Grammar& grammar, const Observation& observation) {
  const std::filesystem::path source = grammar.files[observation.span.file].name;
  return (is_standard_name(source.native()) ? standard_folder : source.parent_path()) / observation.weights;
}

Observer::Observer(std::shared_ptr<const Model> model, const DataModelRegistry& registry,
                   const WeightsSource& read_weights)
    : model_(std::move(model)), planes_(model_->planes.size()) {
  const Grammar& grammar = *model_->grammar;
  std::vector<Problem> errors;
  std::map<std::filesystem::path, WeightsFile> files;  // Several symbols often share one.
  const WeightsSource read_once = [&](const std::filesystem::path& path) {
    if (!files.contains(path)) files.emplace(path, read_weights(path));
    return files.at(path);
  };
  for (int symbol = 0; symbol < std::ssize(grammar.symbols); symbol++) {
    const std::optional<Observation>& observation = grammar.symbols[symbol].observation;
    if (!observation) continue;
    if (std::ssize(errors) >= limits::errors) break;
    if (const auto kind = registry.find(observation->model); kind != registry.end()) {
      bind(symbol, kind->second, read_once, errors);
      continue;
    }
    warnings_.push_back(
        {"unknown-data-model",
         fmt::format("there is no data model `{}`, so this grammar cannot run on an image", observation->model),
         fmt::format("use one of {}, or supply the evidence as arrays", fmt::join(std::views::keys(registry), ", ")),
         observation->span, Problem::Severity::Warning});
  }
  if (!errors.empty()) throw GrammarError(std::move(errors), grammar.files);
  for (const std::unique_ptr<DataModel>& plane : planes_)
    if (plane) plane->link(*model_, planes_);
}

void Observer::bind(int symbol, const DataModelKind& kind, const WeightsSource& read_weights,
                    std::vector<Problem>& errors) {
  const Symbol& declared = model_->grammar->symbols[symbol];
  std::optional<Weights> weights;
  bool missing = false;
  const auto load_once = [&]() -> const Weights* {
    try {
      if (!weights && !missing) weights = load_weights(*model_->grammar, declared, read_weights);
    } catch (const Error& error) {
      missing = true;
      warnings_.push_back({"missing-weights",
                           fmt::format("`{}` cannot run on an image without its weights: {}",
                                       declared.observation->model, error.what()),
                           fmt::format("{}name a weights file after `from`, or supply the evidence as arrays",
                                       kind.train ? "train it with `sgc learn`, " : ""),
                           declared.observation->span, Problem::Severity::Warning});
    }
    return weights ? &*weights : nullptr;
  };
  const SymbolPlanes& planes = model_->symbols[symbol];
  for (int plane = planes.first; plane < planes.first + planes.count; plane++) {
    Arguments arguments(*model_, plane, kind.parameters, load_once, errors);
    planes_[plane] = kind.make(arguments);
    if (missing) planes_[plane].reset();
  }
}

void Observer::require_ready() const {
  if (warnings_.empty()) return;
  std::vector<Problem> errors = warnings_;
  for (Problem& problem : errors) problem.severity = Problem::Severity::Error;
  throw GrammarError(std::move(errors), model_->grammar->files);
}

void Observer::score(FeatureCache& features, int plane, std::span<float> log_ratios) const {
  const Grid grid = grid_in(features, model_->planes[plane]);
  if (std::ssize(log_ratios) != grid.count())
    throw Error(fmt::format("the plane has {} bricks, and the buffer {} values", grid.count(), log_ratios.size()));
  on_behalf_of(*model_, plane, [&] { planes_[plane]->score(features, grid, log_ratios); });
}

std::shared_ptr<const ParseScorer> Observer::scorer(FeatureCache& features) const {
  for (const std::unique_ptr<DataModel>& plane : planes_)
    if (auto found = plane ? plane->scorer(features) : nullptr) return found;
  return nullptr;
}

void Observer::survey(FeatureCache& features, int plane) const {
  on_behalf_of(*model_, plane, [&] { planes_[plane]->survey(features); });
}

void Observer::require_fit(const ImageView& image) const {
  FeatureCache features(image);
  for (const SymbolPlanes& symbol : model_->symbols) {
    const int plane = symbol.first + symbol.count - 1;
    if (!observes(plane)) continue;
    const Needs needs = planes_[plane]->needs(image.layout);
    if (needs.survey_reach) on_behalf_of(*model_, plane, [&] { samples_of(features, needs.channel); });
    if (needs.reach > 0) continue;
    std::vector<float> log_ratios(grid_of(model_->planes[plane], image.layout.extent()).count());
    score(features, plane, log_ratios);
  }
}

std::string Observer::doubt(const ImageView& image) const {
  constexpr std::size_t looked_at = 2048;
  constexpr double least_count = 64;
  const ImageLayout& layout = image.layout;
  for (const SymbolPlanes& planes : model_->symbols) {
    if (!observes(planes.first)) continue;
    const Needs needs = planes_[planes.first]->needs(layout);
    const int channel = needs.channel.value_or(layout.kind == ImageLayout::Kind::Colour ? 1 : 0);
    if (needs.noise == 0 || channel >= layout.channels) continue;
    const std::span<const float> samples = image.channel(channel);
    Statistics seen;
    double outside = 0;
    for (std::size_t i = 0; i < samples.size(); i += (samples.size() / looked_at) | 1U) {
      seen.add(samples[i]);
      outside += std::isfinite(samples[i]) && (samples[i] < needs.low || samples[i] > needs.high) ? 1 : 0;
    }
    const bool flat = seen.count >= least_count && seen.range() > 0 && seen.range() < needs.noise / 4;
    if (!flat && outside <= seen.count / 2) continue;
    const Symbol& symbol = model_->grammar->symbols[model_->planes[planes.first].symbol];
    return fmt::format(
        "its values run from about {:g} to {:g}, but `observe {} ~ {}` describes {:g} to {:g}; values are taken as "
        "stored, so scale the image or the model's numbers",
        seen.least, seen.greatest, symbol.name, symbol.observation->model, needs.low, needs.high);
  }
  return "";
}

int Observer::drawn_channels() const {
  int channels = 0;
  for (int plane = 0; plane < std::ssize(planes_); plane++)
    if (painter(plane) != nullptr) channels = std::max(channels, painter(plane)->channel() + 1);
  return channels;
}

std::optional<Image> Observer::draw(ImageLayout layout, std::span<const Brick> bricks, std::uint64_t seed) const {
  layout.kind = ImageLayout::Kind::Values;
  layout.channels = drawn_channels();
  if (layout.channels == 0) return std::nullopt;
  Image image{layout, std::vector<float>(layout.channels * layout.samples())};
  // Going through a sequence keeps the noise unrelated to a scene that was drawn from the same seed.
  std::seed_seq sequence{seed, seed >> 32};
  Random random(sequence);

  std::vector<bool> has_background(layout.channels);
  std::vector<Grid> grids;
  for (int plane = 0; plane < std::ssize(planes_); plane++) {
    grids.push_back(grid_of(model_->planes[plane], layout.extent()));
    if (painter(plane) == nullptr || has_background[painter(plane)->channel()]) continue;
    has_background[painter(plane)->channel()] = true;
    painter(plane)->paint_background(image, random);
  }
  for (const Brick& brick : bricks) {
    if (painter(brick.plane) == nullptr) continue;
    on_behalf_of(*model_, brick.plane,
                 [&] { painter(brick.plane)->paint_brick(image, grids[brick.plane], brick.index, random); });
  }
  return image;
}

}  // namespace sg
