#pragma once

#include <filesystem>
#include <optional>

#include "runtime/data_models/data_model.h"

namespace sg {

/// Returns the text of a weights file, or throws Error.
using WeightsReader = std::function<std::string(const std::filesystem::path&)>;

/// Returns a weights file's contents, or throws Error.
using WeightsSource = std::function<WeightsFile(const std::filesystem::path&)>;

/// A program that never calls this links no JSON parser.
inline WeightsSource parsing(WeightsReader read) {
  return [read = std::move(read)](const std::filesystem::path& path) {
    const std::string text = read(path);
    try {
      return parse_weights(text);
    } catch (const Error& error) {
      throw Error(path.string() + ": " + error.what());
    }
  };
}

/// Where the file after an observation's `from` lies.
std::filesystem::path weights_path(const Grammar& grammar, const Observation& observation);

/// The weights of an observed symbol. Throws Error.
Weights load_weights(const Grammar& grammar, const Symbol& symbol, const WeightsSource& read_weights);

/// The data models of a grammar: from an image to evidence, and from a scene to an image.
class Observer {
 public:
  /// Throws GrammarError with every wrong argument.
  Observer(std::shared_ptr<const Model> model, const DataModelRegistry& registry, const WeightsSource& read_weights);
  Observer(std::shared_ptr<const Model> model, const DataModelRegistry& registry, const WeightsReader& read_text)
      : Observer(std::move(model), registry, parsing(read_text)) {}

  /// Unknown models and missing weights. They stop only the use of images.
  [[nodiscard]] const std::vector<Problem>& warnings() const { return warnings_; }
  /// Throws those as a GrammarError.
  void require_ready() const;

  /// Whether the plane has a data model that can run.
  [[nodiscard]] bool observes(int plane) const { return planes_[plane] != nullptr; }
  [[nodiscard]] const DataModel& data_model(int plane) const { return *planes_[plane]; }
  /// For an observed plane, one log likelihood ratio for each point of its grid. Threads may score planes at once.
  void score(FeatureCache& features, int plane, std::span<float> log_ratios) const;
  /// What scores whole parses of the image that has just been scored, or null if no model does.
  [[nodiscard]] std::shared_ptr<const ParseScorer> scorer(FeatureCache& features) const;

  /// DataModel::survey for an observed plane.
  void survey(FeatureCache& features, int plane) const;
  /// Throws the Error that scoring would, as far as that is quick to find.
  void require_fit(const ImageView& image) const;
  /// A warning if the values are far from those that a model describes, as with 16 bits for 8. Otherwise empty.
  [[nodiscard]] std::string doubt(const ImageView& image) const;

  /// An image of these bricks with the layout's size and spacing, or none if no model makes images. Where several
  /// models share a channel, the first one gives the background.
  [[nodiscard]] std::optional<Image> draw(ImageLayout layout, std::span<const Brick> bricks, std::uint64_t seed) const;
  [[nodiscard]] bool draws(int plane) const { return painter(plane) != nullptr; }
  /// How many channels draw() gives.
  [[nodiscard]] int drawn_channels() const;

 private:
  void bind(int symbol, const DataModelKind& kind, const WeightsSource& read_weights, std::vector<Problem>& errors);
  [[nodiscard]] const Painter* painter(int plane) const {
    return observes(plane) ? planes_[plane]->painter() : nullptr;
  }

  std::shared_ptr<const Model> model_;
  std::vector<std::unique_ptr<DataModel>> planes_;
  std::vector<Problem> warnings_;
};

}  // namespace sg
