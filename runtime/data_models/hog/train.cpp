#include "runtime/data_models/hog/train.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/data_models/hog/stored.h"
#include "runtime/data_models/hog/survey.h"

namespace sg::hog {
namespace {

constexpr std::size_t wanted_positives = 6400;
constexpr std::size_t most_views = 10;
constexpr std::size_t wanted_random_negatives = 2000;
constexpr std::size_t wanted_hard_negatives = 5000;  ///< In each round.
constexpr std::size_t most_negatives_an_image = 200;
constexpr int mining_rounds = 2;
constexpr int passes = 3;  ///< After each round, and twice as many after the last.
/// A search takes a share of the images, but at least about this many.
constexpr std::size_t enough_images = 50;

/// One symbol's training.
struct Pupil {
  Training::Subject* subject = nullptr;
  Truth truth;
  Fit fit{truth.windows()[0].shape};
  Filter filter;
  std::vector<double> counts = std::vector<double>(Survey::bins);
  double counted_labels = 0;
};

/// One symbol's findings in one image, as the numbers that ranks exchange.
using Parcel = std::vector<double>;

class Trainer {
 public:
  explicit Trainer(Training& training) : training_(training), images_(training.dataset.entries.size()) {
    for (Training::Subject& subject : training.subjects)
      if (std::ranges::binary_search(training.dataset.labelled, subject.symbol))
        pupils_.push_back({&subject, Truth(training, subject)});
  }

  std::map<int, Weights> run() {
    if (pupils_.empty()) return {};
    gather();
    const std::size_t shares = std::clamp<std::size_t>(images_ / enough_images, 1, mining_rounds);
    for (int round = 0; round < mining_rounds; round++) {
      descend(passes);
      search("hog, hard negatives", shares, round % shares, an_image(wanted_hard_negatives * shares));
    }
    descend(2 * passes);
    search("hog, calibration", std::max<std::size_t>(images_ / enough_images, 1), 0, 0);
    each_pupil([](Pupil& pupil, std::size_t) {
      pupil.filter.bias += calibrate(pupil.fit.positive_scores(), std::max(pupil.counted_labels, 1.0), pupil.counts);
    });
    std::map<int, Weights> trained;
    for (const Pupil& pupil : pupils_)
      trained[pupil.subject->symbol] = weights_from(pupil.filter, pupil.truth.windows()[0], pupil.subject->planes[0]);
    return trained;
  }

 private:
  [[nodiscard]] std::size_t an_image(std::size_t negatives) const {
    return std::clamp<std::size_t>(negatives / images_, 1, most_negatives_an_image);
  }

  void each_pupil(const std::function<void(Pupil&, std::size_t)>& work) {
    training_.options.parallel_for(pupils_.size(), [&](std::size_t i) { work(pupils_[i], i); });
  }

  /// Lets every pupil look at each image, side by side, and gives each its parcels on every rank.
  void visit(std::string_view name, const std::function<Parcel(const Pupil&, std::size_t entry, FeatureCache&)>& look,
             const std::function<void(Pupil&, std::span<const double>)>& take) {
    const auto work = [&](const Example& example, std::size_t entry) {
      FeatureCache cache(example.image.view());
      std::vector<Parcel> parcels(pupils_.size());
      each_pupil([&](const Pupil& pupil, std::size_t i) { parcels[i] = look(pupil, entry, cache); });
      Parcel all;
      for (const Parcel& parcel : parcels) all.push_back(static_cast<double>(parcel.size()));
      for (const Parcel& parcel : parcels) all.insert(all.end(), parcel.begin(), parcel.end());
      return all;
    };
    for_each_example(training_, name, work, [&](std::span<const double> all) {
      std::span<const double> rest = all.subspan(pupils_.size());
      for (std::size_t i = 0; i < pupils_.size(); i++)
        if (all[i] > 0) take(pupils_[i], next(rest, static_cast<std::size_t>(all[i])));
    });
  }

  static std::span<const double> next(std::span<const double>& rest, std::size_t count) {
    return std::exchange(rest, rest.subspan(count)).first(count);
  }
  static Cells next_cells(std::span<const double>& rest, const Shape& shape) {
    Cells cells(shape.features());
    std::memcpy(cells.data(), next(rest, cells.size() / sizeof(double)).data(), cells.size());
    return cells;
  }
  /// Eight features travel in each number.
  static void pack(const Cells& cells, Parcel& parcel) {
    const std::size_t start = parcel.size();
    parcel.resize(start + (cells.size() / sizeof(double)));
    std::memcpy(&parcel[start], cells.data(), cells.size());
  }
  static void pack(const std::vector<Cells>& negatives, Parcel& parcel) {
    for (const Cells& cells : negatives) pack(cells, parcel);
  }
  static void take_negatives(Pupil& pupil, std::span<const double> rest) {
    while (!rest.empty()) pupil.fit.negatives.push_back(next_cells(rest, pupil.truth.windows()[0].shape));
  }

  void gather() {
    const auto look = [&](const Pupil& pupil, std::size_t entry, FeatureCache& cache) {
      Random random((entry * training_.model.symbols.size()) + pupil.subject->symbol);
      const Octaves& image = octaves_of(cache);
      const auto views =
          static_cast<int>(std::clamp<std::size_t>(wanted_positives / pupil.truth.labels(), 1, most_views));
      const std::vector<Positive> positives = pupil.truth.positives(entry, image, views, random);
      Parcel parcel{static_cast<double>(positives.size())};
      for (const Positive& positive : positives) {
        parcel.insert(parcel.end(), positive.truth.begin(), positive.truth.end());
        pack(positive.cells, parcel);
      }
      pack(pupil.truth.random_negatives(entry, image, static_cast<int>(an_image(wanted_random_negatives)), random),
           parcel);
      return parcel;
    };
    visit("hog, examples", look, [](Pupil& pupil, std::span<const double> rest) {
      for (auto count = static_cast<std::size_t>(next(rest, 1)[0]); count > 0; count--) {
        const std::span<const double> truth = next(rest, 2);
        const Shape points = Positive::shape_for(pupil.truth.windows()[0].shape);
        pupil.fit.positives.push_back({next_cells(rest, points), {truth[0], truth[1]}});
      }
      take_negatives(pupil, rest);
    });
  }

  /// Surveys one of several shares of the images.
  void search(std::string_view name, std::size_t shares, std::size_t share, std::size_t hardest) {
    for (Pupil& pupil : pupils_) {
      std::ranges::fill(pupil.counts, 0);
      pupil.counted_labels = 0;
    }
    const auto look = [&](const Pupil& pupil, std::size_t entry, FeatureCache& cache) {
      if (entry % shares != share || !pupil.truth.is_complete(entry)) return Parcel();
      Survey found = survey(pupil.truth, entry, cache, pupil.filter, hardest);
      Parcel parcel = std::move(found.counts);
      const std::vector<Label>& labels = training_.dataset.entries[entry].labels;
      parcel.push_back(static_cast<double>(std::ranges::count(labels, pupil.subject->symbol, &Label::symbol)));
      pack(found.hardest, parcel);
      return parcel;
    };
    visit(name, look, [](Pupil& pupil, std::span<const double> rest) {
      std::ranges::transform(pupil.counts, next(rest, Survey::bins), pupil.counts.begin(), std::plus());
      pupil.counted_labels += next(rest, 1)[0];
      take_negatives(pupil, rest);
    });
  }

  /// The rate falls to nothing over the passes.
  void descend(int count) {
    for (int pass = 0; pass < count; pass++) {
      training_.options.progress(fmt::format("hog: pass {} of {}", pass + 1, count));
      each_pupil(
          [&](Pupil& pupil, std::size_t) { pupil.fit.descend(1 - (1.0 * pass / count), 1 - ((pass + 1.0) / count)); });
    }
    for (Pupil& pupil : pupils_) pupil.filter = pupil.fit.filter();
  }

  const Training& training_;
  std::size_t images_;
  std::vector<Pupil> pupils_;
};

}  // namespace

std::map<int, Weights> train(Training& training) { return Trainer(training).run(); }

}  // namespace sg::hog
