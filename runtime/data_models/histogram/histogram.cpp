#include "runtime/data_models/histogram/histogram.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "runtime/data_models/pixel_fits.h"
#include "runtime/data_models/pixel_model.h"
#include "runtime/data_models/training.h"

namespace sg {
namespace {

using Table = std::vector<double>;
using Range = Arguments::Range;

constexpr double default_bins = 32;

double total(const Table& table) { return std::accumulate(table.begin(), table.end(), 0.0); }

class Histogram final : public PixelModel {
 public:
  explicit Histogram(Arguments& arguments) : PixelModel(arguments) {
    const bool inline_tables = arguments.has("on") || arguments.has("off");
    const Weights* weights = inline_tables ? nullptr : arguments.weights();
    const auto table = [&](const std::string& name, Range range) {
      const bool stored = weights != nullptr && weights->tables.contains(name);
      return stored ? weights->tables.at(name) : arguments.tuple(name, range);
    };
    on_ = table("on", Range::NonNegative);
    off_ = table("off", Range::NonNegative);
    const auto longest = static_cast<double>(std::max({on_.size(), off_.size(), std::size_t{1}}));
    bins_.count = static_cast<int>(arguments.number("bins", Range::Count, longest));
    set_range(arguments, table("range", Range::Finite));
    expect(bins_.low, bins_.high, (bins_.high - bins_.low) / (2 * plausible_sigmas));
    if (!inline_tables && weights == nullptr) return;
    const bool on_fits = fits(arguments, "on", on_);
    if (!fits(arguments, "off", off_) || !on_fits) return;
    const double log_totals = std::log(total(off_) / total(on_));
    for (int bin = 0; bin < bins_.count; bin++)
      log_ratios_.push_back(static_cast<float>(std::log(on_[bin]) - std::log(off_[bin]) + log_totals));
  }

 private:
  void set_range(Arguments& arguments, const Table& range) {
    if (range.empty()) return;
    if (range.size() != 2 || range[0] >= range[1])
      return arguments.refuse("range", "`range` must be a low and a higher value", "write it as `range = (0, 256)`");
    if (arguments.has("range") && arguments.tuple("range", Range::Finite) != range)
      arguments.refuse("range", fmt::format("the weights were trained with `range = ({:g}, {:g})`", range[0], range[1]),
                       "remove the argument, or train them again");
    bins_.low = range[0];
    bins_.high = range[1];
  }

  bool fits(Arguments& arguments, std::string_view name, const Table& table) const {
    if (std::ssize(table) != bins_.count) {
      arguments.refuse(name, fmt::format("the table `{}` has {} values for {} bins", name, table.size(), bins_.count),
                       "give `on` and `off` one value for each bin");
    } else if (std::ranges::min(table) < 0 || !std::isnormal(total(table))) {
      arguments.refuse(name, fmt::format("the table `{}` is not a distribution", name),
                       "give counts or probabilities that are not all 0");
    } else {
      return true;
    }
    return false;
  }

  [[nodiscard]] pixel::Formula formula() const override {
    return {.table = log_ratios_, .low = bins_.low, .high = bins_.high};
  }

  /// Draws the middle of a bin.
  void draw(bool on, std::span<float> samples, Random& random) const override {
    const Table& table = on ? on_ : off_;
    std::discrete_distribution<int> bin(table.begin(), table.end());
    const double width = (bins_.high - bins_.low) / bins_.count;
    for (float& sample : samples) sample = static_cast<float>(bins_.low + (bin(random) + 0.5) * width);
  }

  Bins bins_;
  Table on_, off_;
  std::vector<float> log_ratios_;
};

/// Its tables are the same for every plane, so it describes the samples under a mask.
std::optional<Weights> train_histogram(const Training& training, int symbol, Arguments& arguments) {
  if (arguments.has("on") || !std::ranges::binary_search(training.dataset.masked, symbol)) return std::nullopt;
  Bins bins{.count = static_cast<int>(arguments.number("bins", Range::Count, default_bins))};
  if (const Table range = arguments.tuple("range", Range::Finite); !range.empty())
    bins = {bins.count, range[0], range[1]};
  const std::optional<int> channel = channel_argument(arguments);
  HistogramFit fit(bins);
  for_each_example(
      training, "histogram",
      [&](const Example& example, std::size_t) {
        FeatureCache features(example.image.view());
        HistogramFit one(bins);
        one.add(samples_of(features, channel), example.masks.at(symbol));
        return one.counts();
      },
      [&](std::span<const double> counts) { fit.add_counts(counts); });
  return fit.weights();
}

}  // namespace

DataModelKind histogram_kind() {
  return {{"bins", "range", "on", "off", "channel"},
          [](Arguments& arguments) { return std::make_unique<Histogram>(arguments); },
          train_each(train_histogram),
          histogram_fit()};
}

int Bins::of(float sample) const { return static_cast<int>(pixel::bin_of<double>(sample, low, high, count)); }

void HistogramFit::add(std::span<const float> samples, std::span<const float> on) {
  if (samples.size() != on.size())
    throw Error(fmt::format("the mask has {} samples and its image {}", on.size(), samples.size()));
  for (std::size_t i = 0; i < samples.size(); i++) {
    if (!std::isfinite(samples[i]) || std::isnan(on[i])) continue;
    const int bin = bins_.of(samples[i]);
    const double share = std::clamp(on[i], 0.0F, 1.0F);
    on_[bin] += share;
    off_[bin] += 1 - share;
  }
}

std::vector<double> HistogramFit::counts() const {
  Table counts = on_;
  counts.insert(counts.end(), off_.begin(), off_.end());
  return counts;
}

void HistogramFit::add_counts(std::span<const double> counts) {
  for (int bin = 0; bin < bins_.count; bin++) {
    on_[bin] += counts[bin];
    off_[bin] += counts[bins_.count + bin];
  }
}

Weights HistogramFit::weights() const {
  const auto smoothed = [](Table counts) {
    const double sum = total(counts) + static_cast<double>(counts.size());
    for (double& count : counts) count = (count + 1) / sum;
    return counts;
  };
  return {"histogram", {{"range", {bins_.low, bins_.high}}, {"on", smoothed(on_)}, {"off", smoothed(off_)}}};
}

}  // namespace sg
