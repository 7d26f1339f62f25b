#pragma once

#include <functional>
#include <map>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "runtime/data_models/arguments.h"
#include "runtime/data_models/feature_cache.h"
#include "runtime/grammar/parse_scorer.h"

namespace sg {

using Random = std::mt19937_64;

/// The side of a data model that makes images.
class Painter {
 public:
  virtual ~Painter() = default;
  /// The channel that it paints.
  [[nodiscard]] virtual int channel() const = 0;
  /// Fills the channel as it looks when no brick is on.
  virtual void paint_background(Image& image, Random& random) const = 0;
  virtual void paint_brick(Image& image, const Grid& grid, std::int64_t index, Random& random) const = 0;
};

/// A data model with its arguments evaluated for one plane, so that a caller may score any subset of the planes.
class DataModel {
 public:
  virtual ~DataModel() = default;
  /// Writes a natural-log likelihood ratio for each grid point, or NaN for none. Throws Error for an unfit image.
  virtual void score(FeatureCache& features, const Grid& grid, std::span<float> log_ratios) const = 0;
  /// A model that bounds its reach must score pieces of images too; see FeatureCache::grid_shift.
  [[nodiscard]] virtual Needs needs(const ImageLayout& /*image*/) const { return {}; }
  /// Makes the calls to FeatureCache::of_whole_image that score() makes.
  virtual void survey(FeatureCache& /*features*/) const {}
  /// Null for a model that cannot make images.
  [[nodiscard]] virtual const Painter* painter() const { return nullptr; }

  /// Called on each plane's model in turn once all are made, for one that works with others. Some of them are null.
  virtual void link(const Model& /*model*/, std::span<const std::unique_ptr<DataModel>> /*planes*/) {}
  /// For a model that scores whole parses, after every plane has been scored. The result does not need the cache.
  [[nodiscard]] virtual std::shared_ptr<const ParseScorer> scorer(FeatureCache& /*features*/) const { return nullptr; }
};

struct Training;

/// How EM fits a model's arguments to the probabilities that its bricks are on.
struct ArgumentFit {
  std::vector<std::string> arguments;
  /// How many statistics it keeps. Those of several images add up, and the first is the number of samples.
  std::function<std::size_t(Arguments&)> size;
  std::function<void(Arguments&, FeatureCache&, const Grid&, std::span<const float> marginal,
                     std::span<double> statistics)>
      add;
  std::function<double(Arguments&, std::span<const double> statistics)> log_likelihood;
};

struct DataModelKind {
  std::vector<std::string> parameters;  ///< In the order that arguments without names take.
  /// Reports what is wrong to the arguments, and may then return anything.
  std::function<std::unique_ptr<DataModel>(Arguments&)> make;
  /// Optional. Returns weights by symbol, leaving out a subject that needs none or lacks the right ground truth.
  std::function<std::map<int, Weights>(Training&)> train;
  ArgumentFit fit;                 ///< Optional.
  bool trains_unlabelled = false;  ///< Whether `train` also gets the symbols that have no ground truth.
};

/// The models that `observe` may name. A host adds its own to the built-in ones.
using DataModelRegistry = std::map<std::string, DataModelKind>;

DataModelRegistry built_in_data_models();

}  // namespace sg
