#include "runtime/data_models/weberized/weberized.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <tuple>

#include "runtime/data_models/piece_grid.h"
#include "runtime/data_models/weberized/painter.h"
#include "runtime/data_models/weberized/plane_ratios.h"
#include "runtime/data_models/weberized/scorer.h"
#include "runtime/data_models/weberized/stencil_shape.h"
#include "runtime/data_models/weberized/train.h"
#include "runtime/data_models/windows/lazy.h"
#include "runtime/grammar/links.h"
#include "runtime/support/error.h"

namespace sg {
namespace {

using namespace weberized;

constexpr int peak_reach = 2;  ///< In grid points.
/// The evidence of a pruned brick. A given can still turn it on.
constexpr float ruled_out = -20;

class Weberized final : public DataModel {
 public:
  explicit Weberized(Arguments& arguments)
      : design_(arguments),
        plane_(arguments.plane()),
        grid_plane_{.axes = 2, .step = arguments.model().planes[plane_].step} {
    const Weights* weights = arguments.weights();
    const Model& model = arguments.model();
    if (weights == nullptr || plane_ != model.symbols[model.planes[plane_].symbol].first) return;
    try {
      learned_ = learned_from(*weights, design_);
      if (const std::vector<int> missing = unlearned_channels(learned_, design_); !missing.empty())
        throw Error(fmt::format("its weights lack the filter `{}`; run `sgc learn` to add it",
                                design_.recipe.bank[missing[0]].name));
    } catch (const Error& error) {
      unfit_ = error.what();  // Refusing the grammar instead would keep it from being trained again.
    }
  }

  void link(const Model& model, std::span<const std::unique_ptr<DataModel>> planes) override {
    if (!family_) found_family(planes);
    const Weberized& first = *family_->planes[model.symbols[model.planes[plane_].symbol].first];
    if (&first == this && unfit_.empty()) make_looks();
    unfit_ = first.unfit_;
    if (design_.shape != first.design_.shape || design_.recipe.surround != first.design_.recipe.surround ||
        design_.strength != first.design_.strength)
      unfit_ = "its `cells`, `surround` and `strength` must not vary with the attributes";
    if (!unfit_.empty()) return;
    look_ = first.looks_[design_.look];
    find_parents(model);
  }

  void score(FeatureCache& cache, const Grid& grid, std::span<float> log_ratios) const override {
    if (scores_every_plane(cache)) share_work(cache);
    const windows::ScoreMap& raw = *ratios(cache, grid);
    windows::ScoreMap shaped;
    if (design_.sharpness != 1 || std::isfinite(design_.ceiling))
      windows::shape_peaks(shaped = raw, peak_reach, design_.ceiling, design_.sharpness);
    const float* values = (shaped.values.empty() ? raw : shaped).values.data();
    const float least = design_.prune.value_or(unseen);
    const float gain = design_.gain;
    const float bias = design_.bias;
    for (std::size_t i = 0; i < log_ratios.size(); i++) {
      const float seen = raw.values[i] < least ? ruled_out : (gain * values[i]) + bias;
      log_ratios[i] = raw.values[i] == unseen ? 0 : seen;
    }
  }

  [[nodiscard]] std::shared_ptr<const ParseScorer> scorer(FeatureCache& cache) const override {
    Readings readings;
    for (const Weberized* member : family_->planes) {
      const bool wanted = member != nullptr && (scores_every_plane(cache) || cache.holds(member->reading_key()));
      readings.push_back(wanted ? member->reading(cache) : nullptr);
    }
    return make_scorer(std::move(readings));
  }

  [[nodiscard]] Needs needs(const ImageLayout& image) const override {
    constexpr double kernels = 3;    // In cells.
    constexpr double responses = 4;  // Floats for each cell.
    const windows::Placement& placement = design_.placement;
    const double beyond = design_.recipe.surround + kernels + (peak_reach * grid_plane_.step / placement.pitch);
    Needs needs = placement.needs(image, placement.pitch / cell_pixels,
                                  {(design_.shape.columns / 2.0) + beyond, (design_.shape.rows / 2.0) + beyond},
                                  (static_cast<double>(design_.recipe.bank.size()) + responses) * sizeof(float));
    needs.scores_parses = true;
    needs.channel = brightness_channel(image, design_.recipe.bank);
    return needs;
  }
  void survey(FeatureCache& cache) const override { survey_sources(cache, design_.recipe); }

  [[nodiscard]] const Painter* painter() const override {
    return reads_channels(design_.recipe.bank) ? nullptr : &painter_;
  }

 private:
  /// All the planes that this model observes.
  struct Family {
    std::vector<Weberized*> planes;                       ///< Null where another model observes it, or none.
    std::vector<std::vector<const Weberized*>> lattices;  ///< The same, grouped, finest first.
  };
  struct Parent {
    const Weberized* model = nullptr;
    Rectangle reach;  ///< Of its stencil.
  };

  static void found_family(std::span<const std::unique_ptr<DataModel>> planes) {
    const auto family = std::make_shared<Family>();
    std::map<std::tuple<double, double, bool>, std::vector<const Weberized*>> lattices;
    for (const std::unique_ptr<DataModel>& plane : planes) {
      Weberized* member = family->planes.emplace_back(dynamic_cast<Weberized*>(plane.get()));
      if (member == nullptr) continue;
      member->family_ = family;
      const windows::Placement& placement = member->design_.placement;
      lattices[{placement.pitch, placement.angle, placement.mirrored}].push_back(member);
    }
    for (auto& [placement, members] : lattices) family->lattices.push_back(std::move(members));
  }

  /// Bricks have a joint ratio only if they share a null, so each takes the one with the most filters that will do.
  void make_looks() {
    const std::vector<std::string> names = names_of(design_.recipe.bank);
    std::shared_ptr<const Covariance> null;
    for (const Weberized* member : family_->planes) {
      if (member == nullptr || !member->learned_.null || member->design_.recipe.surround != design_.recipe.surround)
        continue;
      const std::vector<std::string>& filters = member->learned_.null->filters;
      if (std::ranges::includes(filters, names) && (!null || filters.size() > null->filters.size()))
        null = member->learned_.null;
    }
    if (!null) {
      unfit_ =
          "its weights need those of the object that it was trained in; observe that too, or run `sgc learn` again";
      return;
    }
    const Tails tails(design_.heavy_tails ? learned_.freedom : 0);
    for (const std::vector<Statistic>& statistics : learned_.looks)
      looks_.push_back(std::make_shared<Look>(statistics, design_.recipe.bank, null, tails, design_.strength));
  }

  /// Leaves none unless every parent can say where to look.
  void find_parents(const Model& model) {
    const std::vector<int> recursions = recursion_groups(*model.grammar);
    bool able = true;
    for (int plane = 0; plane < std::ssize(model.planes); plane++) {
      const Plane& parent = model.planes[plane];
      for_each_slot(parent, [&](const Slot& slot, double) {
        for_each_target(slot, [&](const Patch& patch, const Patch::Target& target) {
          if (target.plane != plane_) return;
          able &= family_->planes[plane] != nullptr && family_->planes[plane]->design_.prune &&
                  !patch.stencil->anywhere && recursions[parent.symbol] != recursions[model.planes[plane_].symbol];
          if (able) parents_.push_back({family_->planes[plane], reach_of(*patch.stencil)});
        });
      });
    }
    if (!able) parents_.clear();
  }

  /// Planes wait for their features and their parents, so threads that took them in order would queue. Instead each
  /// takes whole lattices, whose features then stay in its cache.
  void share_work(FeatureCache& cache) const {
    std::atomic<std::size_t>& next = *cache.shared(fmt::format("weberized lattices {}", fmt::ptr(family_.get())),
                                                   [] { return std::make_shared<std::atomic<std::size_t>>(); });
    for (std::size_t lattice = 0; (lattice = next++) < family_->lattices.size();)
      for (const Weberized* member : family_->lattices[lattice]) {
        try {
          std::ignore = member->ratios(cache, grid_in(cache, member->grid_plane_));
        } catch (const Error&) {
          return;  // The plane meets it again in its own turn, and reports it under its own name.
        }
      }
  }

  [[nodiscard]] const Look& look() const {
    if (!unfit_.empty()) throw Error(unfit_);
    return *look_;
  }

  [[nodiscard]] std::string reading_key() const { return fmt::format("weberized reading {}", fmt::ptr(this)); }

  [[nodiscard]] std::shared_ptr<Reading> reading(FeatureCache& cache) const {
    if (!unfit_.empty()) throw Error(unfit_);
    return windows::lazily(cache, reading_key(), [&] {
      const std::array<double, 3> shift = cache.grid_shift(grid_plane_.step);
      return std::make_shared<Reading>(look_, design_, features_of(cache, design_.recipe, design_.placement),
                                       windows::Point{shift[0], shift[1]});
    });
  }

  /// Of each brick by itself.
  [[nodiscard]] std::shared_ptr<const windows::ScoreMap> ratios(FeatureCache& cache, const Grid& grid) const {
    return windows::lazily(cache, fmt::format("weberized ratios {}", fmt::ptr(this)), [&] {
      Reading& own = *reading(cache);
      if (parents_.empty()) return std::make_shared<const windows::ScoreMap>(all_ratios(own, grid));
      std::vector<Rectangle> wanted;
      for (const Parent& parent : parents_) {
        const Grid coarse = grid_in(cache, parent.model->grid_plane_);
        list_reached(*parent.model->ratios(cache, coarse), *parent.model->design_.prune, coarse, parent.reach, grid,
                     wanted);
      }
      return std::make_shared<const windows::ScoreMap>(ratios_within(own, grid, wanted));
    });
  }

  Design design_;
  int plane_;
  Plane grid_plane_;   ///< Only what says how large its grid is.
  std::string unfit_;  ///< Why the weights cannot be used.
  Learned learned_;    ///< Only a symbol's first plane has this, and the looks.
  std::vector<std::shared_ptr<const Look>> looks_;
  std::shared_ptr<const Look> look_;
  std::shared_ptr<const Family> family_;
  std::vector<Parent> parents_;
  TexturePainter painter_{design_, [this]() -> const Look& { return look(); }};
};

}  // namespace

DataModelKind weberized_kind() {
  return {.parameters = {"cells", "cell", "mirror", "filters", "surround", "statistics", "ridge", "null", "strength",
                         "trust", "prune", "overlap", "ceiling", "sharpness", "gain", "bias"},
          .make = [](Arguments& arguments) { return std::make_unique<Weberized>(arguments); },
          .train = train,
          .trains_unlabelled = true};
}

}  // namespace sg
