#include "runtime/data_models/weberized/train.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/data_models/weberized/fit.h"
#include "runtime/data_models/weberized/look.h"
#include "runtime/grammar/links.h"
#include "runtime/support/error.h"

namespace sg::weberized {
namespace {

using windows::Placement;

/// An image serves the null at about this many sizes and angles, and the next image at others.
constexpr std::size_t placements_an_image = 6;
constexpr Shape least_reach{12, 12};

/// One symbol's training.
struct Pupil {
  int symbol = 0;
  const Design* design = nullptr;  ///< Of its first plane.
  std::vector<Placement> placements;
  Learned learned;
  std::vector<Sample> samples;
  std::shared_ptr<const Null> null;

  [[nodiscard]] std::shared_ptr<const Covariance> covariance() const { return {null, &null->unbiased}; }

  [[nodiscard]] bool is_learned() const { return unlearned_channels(learned, *design).empty(); }
  [[nodiscard]] std::vector<Placement> placements_for(std::size_t entry) const {
    const std::size_t step = (placements.size() + placements_an_image - 1) / placements_an_image;
    std::vector<Placement> some;
    for (std::size_t i = entry % step; i < placements.size(); i += step) some.push_back(placements[i]);
    return some;
  }
};

/// The measuring of one null.
struct Survey {
  const Pupil* pupil = nullptr;
  Covariance wanted;
  std::vector<double> sums;
};

Shape room_for(const Site& site, const Shape& window) {
  int play = 0;
  for (const Shift& shift : site.shifts) play = std::max({play, std::abs(shift.x), std::abs(shift.y)});
  return {window.columns + (2 * play), window.rows + (2 * play)};
}

class Trainer {
 public:
  explicit Trainer(Training& training) : training_(training), finder_(training) {
    for (std::size_t entry = 0; entry < training.dataset.entries.size(); entry++)
      sites_.push_back(finder_.sites(entry));
    for (const Training::Subject& subject : training.subjects) enrol(subject);
    if (std::ranges::all_of(pupils_, &Pupil::is_learned))
      for (Pupil& pupil : pupils_) pupil.learned = {};
    std::erase_if(pupils_, [](const Pupil& pupil) { return pupil.is_learned(); });
  }

  std::map<int, Weights> run() {
    if (pupils_.empty()) return {};
    gather();
    for (Pupil& pupil : pupils_) {
      training_.options.progress("weberized: the templates of " + name_of(pupil.symbol));
      fit_statistics(pupil.samples, *pupil.design, *pupil.null, pupil.learned);
      pupil.samples = {};
    }
    fit_tails();
    std::map<int, Weights> trained;
    for (Pupil& pupil : pupils_) {
      pupil.learned.null = has_whole(pupil) ? nullptr : pupil.covariance();
      trained[pupil.symbol] = weights_from(pupil.learned, *pupil.design);
    }
    return trained;
  }

 private:
  [[nodiscard]] const std::string& name_of(int symbol) const { return training_.model.grammar->symbols[symbol].name; }
  [[nodiscard]] bool is_of(const Site& site, const Pupil& pupil) const {
    return training_.model.planes[site.plane].symbol == pupil.symbol;
  }

  void enrol(const Training::Subject& subject) {
    Pupil pupil{subject.symbol, &finder_.design(subject.planes[0].plane())};
    for (const Arguments& arguments : subject.planes) {
      const Design& design = finder_.design(arguments.plane());
      if (design.shape != pupil.design->shape || design.recipe.surround != pupil.design->recipe.surround)
        throw Error(
            fmt::format("the `cells` and `surround` of {} must not vary with its attributes", name_of(pupil.symbol)));
      if (std::ranges::count(pupil.placements, design.placement) == 0) pupil.placements.push_back(design.placement);
    }
    std::set<std::pair<std::size_t, int>> objects;
    for (std::size_t entry = 0; entry < sites_.size(); entry++)
      for (const Site& site : sites_[entry])
        if (is_of(site, pupil)) objects.emplace(entry, site.label);
    if (objects.empty() && !std::ranges::binary_search(training_.dataset.labelled, pupil.symbol)) return;
    if (objects.size() < least_objects)
      throw Error(
          fmt::format("`weberized` needs at least {} examples of {} at the grammar's sizes, and the labels give {}",
                      least_objects, name_of(pupil.symbol), objects.size()));
    try {
      if (const std::optional<Weights> earlier = training_.options.earlier(pupil.symbol))
        pupil.learned = learned_from(*earlier, *pupil.design);
    } catch (const Error&) {
      pupil.learned = {};  // They are for another window.
    }
    pupils_.push_back(std::move(pupil));
  }

  /// Whether it is a part of a symbol that will keep a null for it.
  [[nodiscard]] bool has_whole(const Pupil& part) const {
    const Grammar& grammar = *training_.model.grammar;
    const std::vector<int> recursions = recursion_groups(grammar);
    return std::ranges::any_of(pupils_, [&](const Pupil& whole) {
      const auto has_part = [&](const Rule& rule) {
        return std::ranges::count(rule.children, part.symbol, &Child::symbol) > 0;
      };
      return whole.null == part.null && recursions[whole.symbol] != recursions[part.symbol] &&
             std::ranges::any_of(grammar.symbols[whole.symbol].rules, has_part);
    });
  }

  /// One for each recipe, at the sizes of the first pupil that has it, and reaching across every pupil's window.
  [[nodiscard]] std::map<std::string, Survey> plan_surveys() const {
    std::map<std::string, Survey> surveys;
    for (const Pupil& pupil : pupils_) {
      const Design& design = *pupil.design;
      Shape& reach = surveys.emplace(design.recipe.key(), Survey{&pupil, {names_of(design.recipe.bank), least_reach}})
                         .first->second.wanted.reach;
      reach = {std::max(reach.columns, design.shape.columns - 1), std::max(reach.rows, design.shape.rows - 1)};
    }
    return surveys;
  }

  /// The samples and the nulls.
  void gather() {
    std::map<std::string, Survey> surveys = plan_surveys();
    const auto work = [&](const Example& example, std::size_t entry) {
      FeatureCache cache(example.image.view());
      std::vector<double> parcel;
      for (const auto& [key, survey] : surveys) {
        ProductSums products(survey.wanted);
        for (const Placement& placement : survey.pupil->placements_for(entry))
          products.add(features_of(cache, survey.pupil->design->recipe, placement)->level);
        std::ranges::copy(products.sums(), std::back_inserter(parcel));
      }
      for (const Pupil& pupil : pupils_)
        for (const Site& site : sites_[entry])
          if (is_of(site, pupil))
            std::ranges::copy(
                cut_patch(cache, pupil.design->recipe, site.lattice, room_for(site, pupil.design->shape)).values,
                std::back_inserter(parcel));
      return parcel;
    };
    std::size_t entry = 0;
    for_each_example(training_, "weberized", work, [&](std::span<const double> parcel) {
      for (auto& [key, survey] : surveys) {
        survey.sums.resize(ProductSums::size(survey.wanted));
        std::ranges::transform(survey.sums, parcel, survey.sums.begin(), std::plus());
        parcel = parcel.subspan(survey.sums.size());
      }
      for (Pupil& pupil : pupils_) take_samples(pupil, entry, parcel);
      entry++;
    });
    for (const auto& [key, survey] : surveys) {
      const auto null = std::make_shared<Null>(null_from(survey.wanted, survey.sums));
      for (Pupil& pupil : pupils_)
        if (pupil.design->recipe.key() == key) pupil.null = null;
    }
  }

  void take_samples(Pupil& pupil, std::size_t entry, std::span<const double>& parcel) const {
    int next = 0;
    for (const Sample& sample : pupil.samples) next = std::max(next, sample.object + 1);
    std::map<int, int> objects;
    for (const Site& site : sites_[entry]) {
      if (!is_of(site, pupil)) continue;
      const Shape room = room_for(site, pupil.design->shape);
      const std::span<const double> values = parcel.first(room.cells() * pupil.design->recipe.bank.size());
      parcel = parcel.subspan(values.size());
      const int object = objects.emplace(site.label, next + std::ssize(objects)).first->second;
      pupil.samples.push_back(
          {finder_.design(site.plane).look, object, site.weight, site.shifts, {room, {values.begin(), values.end()}}});
    }
  }

  /// Counts the windows that lie in the image, with their middles in no example.
  void count_null(const Features& features, const Look& look, std::size_t entry, std::span<double> counts) const {
    const auto [columns, rows] = look.summary().shape;
    const Rectangle inside{columns / 2, rows / 2, features.level.shape().columns - (columns / 2),
                           features.level.shape().rows - (rows / 2)};
    Responses responses(features.level, {&look.summary(), 1});
    responses.cover(inside);
    for (int y = inside.top; y < inside.bottom; y++)
      for (int x = inside.left; x < inside.right; x++) {
        const auto holds = [&, point = features.lattice.at(x, y)](const Site& site) {
          const Shape& window = finder_.design(site.plane).shape;
          const windows::Point at = site.lattice.locate(point);
          return 2 * std::abs(at[0]) < window.columns && 2 * std::abs(at[1]) < window.rows;
        };
        // Only the tail must be free of objects.
        const int bin = TailCounts::bin_of(responses.line(0, y)[x]);
        if (bin < 2 * TailCounts::bins_a_unit || std::ranges::none_of(sites_[entry], holds)) counts[bin]++;
      }
  }

  void fit_tails() {
    std::vector<std::vector<std::unique_ptr<Look>>> looks;
    for (const Pupil& pupil : pupils_)
      for (auto& own = looks.emplace_back(); const std::vector<Statistic>& statistics : pupil.learned.looks)
        own.push_back(std::make_unique<Look>(statistics, pupil.design->recipe.bank, pupil.covariance(), Tails(), 1));
    std::vector<double> counts(pupils_.size() * TailCounts::bins);
    const auto work = [&](const Example& example, std::size_t entry) {
      FeatureCache cache(example.image.view());
      std::vector<double> own(counts.size());
      training_.options.parallel_for(pupils_.size(), [&](std::size_t i) {
        for (std::size_t turn = entry; const Placement& placement : pupils_[i].placements_for(entry))
          count_null(*features_of(cache, pupils_[i].design->recipe, placement), *looks[i][turn++ % looks[i].size()],
                     entry, std::span(own).subspan(i * TailCounts::bins));
      });
      return own;
    };
    for_each_example(training_, "weberized, tails", work, [&](std::span<const double> own) {
      std::ranges::transform(counts, own, counts.begin(), std::plus());
    });
    for (std::size_t i = 0; i < pupils_.size(); i++)
      pupils_[i].learned.freedom = fit_freedom(std::span(counts).subspan(i * TailCounts::bins, TailCounts::bins));
  }

  Training& training_;
  SiteFinder finder_;
  std::vector<std::vector<Site>> sites_;  ///< By entry.
  std::vector<Pupil> pupils_;
};

}  // namespace

std::map<int, Weights> train(Training& training) { return Trainer(training).run(); }

}  // namespace sg::weberized
