#include "runtime/data_models/pixel_fits.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "runtime/data_models/histogram/histogram.h"
#include "runtime/data_models/pixel_model.h"

namespace sg {
namespace {

using Range = Arguments::Range;

/// The samples of one bin and one state, weighted by that state's probability.
struct Sums {
  double count = 0;
  double sum = 0;
  double squares = 0;
};

/// Statistics are the number of samples, then for each bin the Sums of on and of off.
constexpr std::size_t numbers_per_bin = 6;
std::size_t size_for(std::size_t bins) { return 1 + (bins * numbers_per_bin); }

Sums sums_of(std::span<const double> statistics, std::size_t bin, bool on) {
  const std::size_t first = size_for(bin) + (on ? 0 : 3);
  return {statistics[first], statistics[first + 1], statistics[first + 2]};
}

/// `binning(arguments)` returns a function from a sample to its bin.
template <class Binning>
auto add_by(Binning binning) {
  return [binning](Arguments& arguments, FeatureCache& features, const Grid& grid, std::span<const float> marginal,
                   std::span<double> statistics) {
    std::vector<float> samples(marginal.size());
    gather_nearest(features.image().layout, samples_of(features, channel_argument(arguments)), grid, samples);
    const auto bin_of = binning(arguments);
    // Neighbours mostly share a bin, so its sums stay in registers until the bin changes.
    std::array<double, numbers_per_bin> sums{};
    std::size_t bin = 0;
    const auto flush = [&] {
      statistics[0] += sums[0] + sums[3];
      for (std::size_t i = 0; i < numbers_per_bin; i++) statistics[size_for(bin) + i] += sums[i];
      sums = {};
    };
    for (std::size_t i = 0; i < samples.size(); i++) {
      if (!std::isfinite(samples[i])) continue;
      if (const std::size_t next = bin_of(samples[i]); next != bin) {
        flush();
        bin = next;
      }
      const double x = samples[i];
      const double on = marginal[i];
      const double off = 1 - on;
      sums = {sums[0] + on,  sums[1] + (on * x),  sums[2] + (on * x * x),
              sums[3] + off, sums[4] + (off * x), sums[5] + (off * x * x)};
    }
    flush();
  };
}

ArgumentFit unbinned(std::vector<std::string> arguments,
                     std::function<double(Arguments&, const char* state, const Sums&)> log_likelihood) {
  return {std::move(arguments), [](Arguments&) { return size_for(1); },
          add_by([](Arguments&) { return [](float) { return std::size_t{0}; }; }),
          [of = std::move(log_likelihood)](Arguments& given, std::span<const double> statistics) {
            return of(given, "on", sums_of(statistics, 0, true)) + of(given, "off", sums_of(statistics, 0, false));
          }};
}

/// Scores have no known range, so their bins follow a float's bits: 16 an octave, for each sign.
constexpr float least_score = 0x1p-8F;
constexpr float greatest_score = 0x1p16F;
constexpr std::size_t magnitude_bin(float magnitude) {
  return (std::bit_cast<std::uint32_t>(magnitude) - std::bit_cast<std::uint32_t>(least_score)) >> 19;
}
constexpr std::size_t score_bins = 2 * (magnitude_bin(greatest_score) + 1);

double log_sigmoid(double x) { return std::min(x, 0.0) - std::log1p(std::exp(-std::abs(x))); }

/// Logistic regression of the state on the score, less the overall odds of being on.
double logit_log_likelihood(Arguments& arguments, std::span<const double> statistics) {
  double all_on = 0;
  for (std::size_t bin = 0; bin < score_bins; bin++) all_on += sums_of(statistics, bin, true).count;
  const double all_off = statistics[0] - all_on;
  if (all_on < 1 || all_off < 1) return 0;
  const double gain = arguments.number("gain", Range::Finite, 1);
  const double offset = arguments.number("bias", Range::Finite, 0) + std::log(all_on / all_off);
  double total = 0;
  for (std::size_t bin = 0; bin < score_bins; bin++)
    for (const bool on : {true, false}) {
      const Sums sums = sums_of(statistics, bin, on);
      if (sums.count <= 0) continue;
      const double log_odds = (on ? 1 : -1) * ((gain * sums.sum / sums.count) + offset);
      // A hundredth of an imagined mistake in each state keeps the gain finite where the scores separate them.
      total += sums.count * (log_sigmoid(log_odds) - (0.01 * log_odds / (on ? all_on : all_off)));
    }
  return total;
}

Bins bins_of(Arguments& arguments) {
  Bins bins{.count = static_cast<int>(arguments.tuple("on", Range::NonNegative).size())};
  if (const std::vector<double> range = arguments.tuple("range", Range::Finite); range.size() == 2)
    bins = {bins.count, range[0], range[1]};
  return bins;
}

double histogram_log_likelihood(Arguments& arguments, std::span<const double> statistics) {
  double total = 0;
  for (const bool on : {true, false}) {
    const std::vector<double> table = arguments.tuple(on ? "on" : "off", Range::NonNegative);
    const double sum = std::accumulate(table.begin(), table.end(), 0.0);
    // One imagined sample in each bin keeps an unseen value from forcing a brick.
    for (std::size_t bin = 0; bin < table.size(); bin++)
      if (table[bin] > 0) total += (sums_of(statistics, bin, on).count + 1) * std::log(table[bin] / sum);
  }
  return total;
}

}  // namespace

ArgumentFit gaussian_fit() {
  return unbinned({"on", "off", "sigma"}, [](Arguments& arguments, const char* state, const Sums& sums) {
    const double mean = arguments.number(state, Range::Finite);
    const double sigma = arguments.number("sigma", Range::Positive);
    // Images without noise would drive sigma to 0.
    const double squares =
        std::max(sums.squares - (2 * mean * sums.sum) + (mean * mean * sums.count), 0.0) + (1e-10 * sums.squares);
    return -(squares / (2 * sigma * sigma)) - (sums.count * std::log(sigma));
  });
}

ArgumentFit poisson_fit() {
  return unbinned({"on", "off"}, [](Arguments& arguments, const char* state, const Sums& sums) {
    const double mean = arguments.number(state, Range::Positive);
    // A state that counted nothing keeps a mean above 0.
    return (std::max(sums.sum, std::min(sums.count * mean, 0.5)) * std::log(mean)) - (sums.count * mean);
  });
}

ArgumentFit logit_fit() {
  const auto bin_of = [](float score) {
    return (2 * magnitude_bin(std::clamp(std::abs(score), least_score, greatest_score))) + (score < 0 ? 1 : 0);
  };
  return {{"gain", "bias"},
          [](Arguments&) { return size_for(score_bins); },
          add_by([bin_of](Arguments&) { return bin_of; }),
          logit_log_likelihood};
}

ArgumentFit histogram_fit() {
  return {{"on", "off"},
          [](Arguments& arguments) { return size_for(bins_of(arguments).count); },
          add_by([](Arguments& arguments) {
            return [bins = bins_of(arguments)](float sample) { return static_cast<std::size_t>(bins.of(sample)); };
          }),
          histogram_log_likelihood};
}

}  // namespace sg
