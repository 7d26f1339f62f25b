#include "runtime/data_models/filters/filters.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "runtime/data_models/filters/examples.h"
#include "runtime/data_models/pixel_model.h"
#include "runtime/support/error.h"

namespace sg {
namespace {

using filters::Bank;
using filters::Lanes;
using filters::Network;
using Range = Arguments::Range;

int units_of(Arguments& arguments) {
  constexpr double usual = 12;
  constexpr double most = 256;
  const double units = arguments.number("units", Range::Count, usual);
  if (units > most) arguments.refuse("units", fmt::format("`units` is above {}", most), "a few dozen are plenty");
  return static_cast<int>(units);
}

/// Each float as the shortest decimal that reads back as it, which halves the file.
std::vector<double> to_table(const std::vector<float>& values) {
  std::vector<double> table;
  for (const float value : values) {
    const std::string text = fmt::format("{}", value);
    std::from_chars(text.data(), text.data() + text.size(), table.emplace_back());
  }
  return table;
}

class Filters final : public DataModel {
 public:
  explicit Filters(Arguments& arguments) : bank_(arguments) {
    const std::size_t units = units_of(arguments);
    const auto gain = static_cast<float>(arguments.number("gain", Range::Finite, 1));
    const auto bias = static_cast<float>(arguments.number("bias", Range::Finite, 0));
    const Weights* weights = arguments.weights();
    if (weights == nullptr) return;
    const auto table = [&](const std::string& name) {
      return weights->tables.contains(name) ? weights->tables.at(name) : std::vector<double>();
    };
    const std::vector<double> hidden = table("hidden");
    const std::vector<double> output = table("output");
    // The scales may vary with the attributes, and the weights keep those of the first plane.
    const Model& model = arguments.model();
    const bool first = arguments.plane() == model.symbols[model.planes[arguments.plane()].symbol].first;
    if (first && table("settings") != bank_.settings()) return;
    if (output.size() != units + 1 || hidden.size() != units * (bank_.features() + 1)) return;
    network_ = {bank_.features(), {hidden.begin(), hidden.end()}, {output.begin(), output.end()}};
    for (float& weight : network_.output) weight *= gain;
    network_.output.back() += bias;
  }

  void score(FeatureCache& cache, const Grid& grid, std::span<float> log_ratios) const override {
    // Refusing the grammar instead would keep it from being trained again.
    if (network_.output.empty()) throw Error("its weights were trained with other arguments; run `sgc learn` again");
    const ImageLayout& layout = cache.image().layout;
    const std::vector<const filters::Smoothed*> smoothed = bank_.smoothed(cache);
    const std::span<const float> samples = bank_.samples(cache);
    const Grid sample_grid{.size = layout.size, .axes = 3};
    std::vector<float> scores(samples.size());
    std::vector<Lanes> features(bank_.features());
    Lanes ratios;
    const std::array<double, 3> shift = cache.grid_shift(grid.step);
    for (std::int64_t start = 0; start < grid.count(); start += grid.size[0]) {
      const std::int64_t row = nearest_sample(layout, grid, start, shift);
      for (Offset at = sample_grid.position(row); at[0] < layout.size[0]; at[0] += filters::lanes) {
        const int count = std::min(filters::lanes, layout.size[0] - at[0]);
        bank_.describe(smoothed, layout, at, count, features);
        network_.apply(features, ratios);
        const float* sample = &samples[row + at[0]];
        float* score = &scores[row + at[0]];
        // Adding 0 × a missing or overflowed value gives NaN, without a branch.
        for (int x = 0; x < count; x++) score[x] = ratios[x] + (0 * sample[x]) + (0 * ratios[x]);
      }
    }
    gather_nearest(layout, scores, grid, log_ratios, shift);
  }

  [[nodiscard]] Needs needs(const ImageLayout& image) const override { return bank_.needs(image); }
  void survey(FeatureCache& cache) const override { bank_.contrast(cache); }

 private:
  Bank bank_;
  Network network_;
};

std::map<int, Weights> train(Training& training) {
  std::map<int, Weights> trained;
  for (Training::Subject& subject : training.subjects) {
    std::vector<Bank> banks(subject.planes.begin(), subject.planes.end());
    const Network network = fit_network(
        draw_examples(training, subject.symbol, banks), units_of(subject.planes[0]),
        [&](int pass, int passes) { training.options.progress(fmt::format("filters: pass {} of {}", pass, passes)); });
    trained[subject.symbol] = {"filters",
                               {{"settings", banks[0].settings()},
                                {"hidden", to_table(network.hidden)},
                                {"output", to_table(network.output)}}};
  }
  return trained;
}

}  // namespace

DataModelKind filters_kind() {
  return {.parameters = {"scales", "surround", "units", "gain", "bias", "channel"},
          .make = [](Arguments& arguments) { return std::make_unique<Filters>(arguments); },
          .train = train};
}

}  // namespace sg
