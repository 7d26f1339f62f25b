#include "runtime/data_models/filters/examples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/support/error.h"

namespace sg::filters {
namespace {

/// Decisions are made at high ratios, which only many examples that are off can pin down.
constexpr double wanted_on = 40'000;
constexpr double wanted_off = 280'000;

/// Which bricks of one symbol are on in one image. Planes count from the symbol's first.
class Truth {
 public:
  Truth(const Training& training, int symbol, std::span<const Bank> banks, const Example& example, std::size_t entry)
      : banks_(banks), layout_(example.image.layout), samples_{.size = layout_.size, .axes = 3} {
    if (example.masks.contains(symbol)) {
      mask_ = example.masks.at(symbol);
      return;
    }
    mask_.resize(layout_.samples());
    for (const Label& label : training.dataset.entries[entry].labels) {
      if (label.symbol != symbol) continue;
      Offset at{};
      for (int axis = 0; axis < 3; axis++)
        at[axis] = samples_.nearest(axis, label.position[axis] / layout_.spacing[axis]);
      mask_[samples_.index(at)] = 1;
      for (const int plane : planes_of(training.model, label))
        labelled_[samples_.index(at)].push_back(plane - training.model.symbols[symbol].first);
    }
  }

  [[nodiscard]] const std::vector<float>& mask() const { return mask_; }
  [[nodiscard]] Offset position(std::int64_t sample) const { return samples_.position(sample); }

  /// Where the mask is on. A mask gives no attributes, so a brick that turns is taken to lie along it.
  [[nodiscard]] std::vector<int> planes_on(std::int64_t sample) const {
    if (labelled_.contains(sample)) return labelled_.at(sample);
    std::vector<double> spreads(banks_.size());
    if (banks_.size() > 1 && banks_[0].heading()) {
      const std::vector<Vector3> around = neighbours(position(sample));
      for (std::size_t plane = 0; plane < banks_.size(); plane++)
        spreads[plane] = spread_along(banks_[plane].heading().value_or(Vector3{}), around);
    }
    const double most = std::ranges::max(spreads);
    std::vector<int> planes;
    for (int plane = 0; plane < std::ssize(banks_); plane++)
      if (spreads[plane] >= most * (1 - 1e-6)) planes.push_back(plane);
    return planes;
  }

 private:
  /// The offsets of the nearby samples that are on, this one included.
  [[nodiscard]] std::vector<Vector3> neighbours(const Offset& at) const {
    constexpr double most_samples = 12;
    const double finest = std::ranges::min(layout_.spacing);
    const double radius = std::clamp(2 * banks_[0].largest_scale(), 4 * finest, most_samples * finest);
    Offset reach{};
    for (int axis = 0; axis < 3; axis++)
      reach[axis] = std::min(static_cast<int>(radius / layout_.spacing[axis]), layout_.size[axis] - 1);
    std::vector<Vector3> found;
    for (int z = -reach[2]; z <= reach[2]; z++)
      for (int y = -reach[1]; y <= reach[1]; y++)
        for (int x = -reach[0]; x <= reach[0]; x++) {
          const Offset other{at[0] + x, at[1] + y, at[2] + z};
          const Vector3 offset{x * layout_.spacing[0], y * layout_.spacing[1], z * layout_.spacing[2]};
          if (samples_.contains(other) && mask_[samples_.index(other)] > 0 && dot(offset, offset) <= radius * radius)
            found.push_back(offset);
        }
    return found;
  }

  static double spread_along(const Vector3& heading, const std::vector<Vector3>& points) {
    double sum = 0;
    double squares = 0;
    for (const Vector3& point : points) {
      sum += dot(heading, point);
      squares += dot(heading, point) * dot(heading, point);
    }
    return std::max(0.0, squares - (sum * sum / static_cast<double>(points.size())));
  }

  std::span<const Bank> banks_;
  ImageLayout layout_;
  Grid samples_;
  std::vector<float> mask_;
  std::map<std::int64_t, std::vector<int>> labelled_;
};

/// For each brick that is drawn: whether it is on, then its features.
std::vector<double> draw_from(const Truth& truth, std::span<const Bank> banks, const Image& image, double on_rate,
                              double off_rate, Random random) {
  FeatureCache cache(image.view());
  std::vector<std::vector<const Smoothed*>> smoothed;
  for (const Bank& bank : banks) smoothed.push_back(bank.smoothed(cache));
  std::vector<Lanes> features(banks[0].features());
  std::vector<double> rows;
  const auto add = [&](bool on, std::int64_t sample, std::size_t plane) {
    if (!std::isfinite(banks[plane].samples(cache)[sample])) return;
    banks[plane].describe(smoothed[plane], image.layout, truth.position(sample), 1, features);
    rows.push_back(on ? 1 : 0);
    for (const Lanes& feature : features) rows.push_back(feature[0]);
  };
  std::bernoulli_distribution take_on(on_rate);
  std::bernoulli_distribution take_off(off_rate);
  for (std::int64_t sample = 0; sample < std::ssize(truth.mask()); sample++) {
    const float state = truth.mask()[sample];
    if (state > 0 && take_on(random)) {
      const std::vector<int> planes = truth.planes_on(sample);
      add(true, sample, planes[random() % planes.size()]);
    }
    if (std::isnan(state) || !take_off(random)) continue;
    const std::size_t plane = random() % banks.size();
    if (state == 0 || std::ranges::count(truth.planes_on(sample), plane) == 0) add(false, sample, plane);
  }
  return rows;
}

}  // namespace

Examples draw_examples(const Training& training, int symbol, std::span<const Bank> banks) {
  double on = 0;
  double known = 0;
  for_each_example(
      training, "filters",
      [&](const Example& example, std::size_t entry) {
        const Truth truth(training, symbol, banks, example, entry);
        const auto count = [&](auto test) { return static_cast<double>(std::ranges::count_if(truth.mask(), test)); };
        return std::vector{count([](float state) { return state > 0; }), count([](float state) { return state >= 0; })};
      },
      [&](std::span<const double> counts) {
        on += counts[0];
        known += counts[1];
      });

  Examples examples{.features = banks[0].features()};
  for_each_example(
      training, "filters",
      [&](const Example& example, std::size_t entry) {
        // Where few bricks are on, so many that are off would leave most batches without one that is on.
        const double off = std::min(wanted_off, 30 * on);
        return draw_from(Truth(training, symbol, banks, example, entry), banks, example.image,
                         wanted_on / std::max(on, wanted_on), off / std::max({known, off, 1.0}), Random(entry));
      },
      [&](std::span<const double> rows) {
        for (; !rows.empty(); rows = rows.subspan(examples.features + 1)) {
          examples.on.push_back(rows[0] != 0);
          examples.values.insert(examples.values.end(), rows.begin() + 1, rows.begin() + 1 + examples.features);
        }
      });
  for (const bool state : {true, false})
    if (std::ranges::count(examples.on, state) == 0)
      throw Error(fmt::format("cannot train `filters` for {}: its ground truth is never {}",
                              training.model.grammar->symbols[symbol].name, state ? "on" : "off"));
  return examples;
}

}  // namespace sg::filters
