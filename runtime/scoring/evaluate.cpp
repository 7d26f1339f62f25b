#include "runtime/scoring/evaluate.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "runtime/io/evidence.h"
#include "runtime/scenes/batches.h"
#include "runtime/scenes/session.h"
#include "runtime/scoring/mask_tally.h"

namespace sg {
namespace {

using Subject = Evaluation::Subject;

/// What the grammar, or a data model alone, makes of an image.
struct Reading {
  std::function<std::span<const float>(int plane)> marginals;
  const ParseScorer* scorer = nullptr;
  bool with_parts = true;
};

/// An image's result is two tallies for each subject, then these.
enum Cost { Unsettled, Sweeps, EvidenceMs, InferenceMs, Costs };

Tally tally_in(std::span<double> result, std::size_t subject, bool no_context) {
  return Tally(result.subspan(((2 * subject) + (no_context ? 1 : 0)) * Tally::size, Tally::size));
}

bool is_part(const Grammar& grammar, int symbol) {
  for (int parent = 0; parent < std::ssize(grammar.symbols); parent++)
    for (const Rule& rule : grammar.symbols[parent].rules)
      if (parent != symbol && std::ranges::count(rule.children, symbol, &Child::symbol) > 0) return true;
  return false;
}

template <class Item>
std::vector<Item> of_symbol(std::span<const Item> items, int symbol) {
  std::vector<Item> own;
  std::ranges::copy_if(items, std::back_inserter(own), [&](const Item& item) { return item.symbol == symbol; });
  return own;
}

class Evaluator {
 public:
  Evaluator(std::shared_ptr<const Model> model, const Observer& observer, const Dataset& dataset,
            std::shared_ptr<KernelSource> kernels, const EvaluationOptions& options)
      : model_(std::move(model)),
        observer_(observer),
        dataset_(dataset),
        kernels_(std::move(kernels)),
        options_(options),
        batches_(model_, options.engine,
                 {dataset.entries.size(), static_cast<std::size_t>(options.ranks->count()),
                  [this](std::size_t entry) { return dataset_.entries[entry].layout.extent(); },
                  [this] { sessions_ = {}; }}) {
    for (const int symbol : dataset.masked) subjects_.push_back({.symbol = symbol, .from_masks = true});
    for (const int symbol : dataset.labelled) subjects_.push_back({.symbol = symbol});
    if (subjects_.empty()) throw Error("there is nothing to score against: no masks and no labels");
  }

  Evaluation run() {
    find_priors();
    std::array<std::vector<double>, largest_batch> results;
    const auto work = [&](std::size_t entry, std::size_t lane) { results[lane] = score(entry, sessions_[lane]); };
    std::vector<double> sums =
        sum_over_images("", [&](std::size_t entry) { return std::move(results[batches_.finish(entry, work)]); });
    for (std::size_t i = 0; i < subjects_.size(); i++) {
      const auto scores = [&](bool no_context) {
        const Tally tally = tally_in(sums, i, no_context);
        return subjects_[i].from_masks ? mask_scores(tally, options_.matching.within, options_.threshold)
                                       : object_scores(tally, options_.threshold);
      };
      subjects_[i].grammar = scores(false);
      if (is_observed(subjects_[i])) subjects_[i].no_context = scores(true);
    }
    const std::span<const double> costs = std::span(sums).last(Costs);
    const auto images = static_cast<double>(dataset_.entries.size());
    return {subjects_,
            dataset_.entries.size(),
            static_cast<int>(costs[Unsettled]),
            costs[Sweeps] / images,
            costs[EvidenceMs] / images,
            costs[InferenceMs] / images};
  }

 private:
  [[nodiscard]] bool is_observed(const Subject& subject) const {
    return observer_.observes(model_->symbols[subject.symbol].first);
  }

  std::vector<double> sum_over_images(std::string_view verb,
                                      const std::function<std::vector<double>(std::size_t)>& work) {
    return sum_items(*options_.ranks, dataset_.entries.size(), [&](std::size_t entry) {
      status_ = fmt::format("{}image {} of {}", verb, entry + 1, dataset_.entries.size());
      options_.progress(status_);
      try {
        return work(entry);
      } catch (const Cancelled&) {
        throw;
      } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", dataset_.entries[entry].name, error.what()));
      }
    });
  }

  /// For each subject, the truths and the places that they might have had.
  [[nodiscard]] std::vector<double> count_truths(std::size_t entry) const {
    const Example example = dataset_.masked.empty() ? Example() : dataset_.load(entry);
    std::vector<double> counts;
    for (const Subject& subject : subjects_) {
      const SymbolPlanes& planes = model_->symbols[subject.symbol];
      std::int64_t truths = 0;
      std::int64_t places = 0;
      if (subject.from_masks) {
        const std::vector<float>& mask = example.masks.at(subject.symbol);
        truths = std::ranges::count_if(mask, [](float state) { return state > 0; });
        places = planes.count * std::ranges::count_if(mask, [](float state) { return state >= 0; });
      } else {
        truths = std::ranges::count(dataset_.entries[entry].labels, subject.symbol, &Label::symbol);
        for (const Plane& plane : std::span(model_->planes).subspan(planes.first, planes.count))
          places += grid_of(plane, dataset_.entries[entry].layout.extent()).count();
      }
      counts.insert(counts.end(), {static_cast<double>(truths), static_cast<double>(places)});
    }
    return counts;
  }

  void find_priors() {
    const std::vector<double> counts =
        sum_over_images("counting ", [&](std::size_t entry) { return count_truths(entry); });
    for (std::size_t i = 0; i < subjects_.size(); i++) {
      subjects_[i].truths = counts[2 * i];
      prior_log_odds_.push_back(
          std::log((counts[2 * i] + 0.5) / (std::max(counts[(2 * i) + 1] - counts[2 * i], 0.0) + 0.5)));
    }
  }

  std::vector<double> score(std::size_t entry, std::optional<Session>& kept) {
    const Example example = dataset_.load(entry);
    const ImageLayout& layout = example.image.layout;
    if (!kept || kept->extent() != layout.extent()) kept.emplace(model_, layout.extent(), kernels_, options_.engine);
    Session& session = *kept;
    const auto start = std::chrono::steady_clock::now();
    Evidence evidence(*model_, layout);
    evidence.add_image(observer_, example.image.view(), options_.engine.parallel_for);
    const std::chrono::duration<double, std::milli> evidence_time = std::chrono::steady_clock::now() - start;
    const std::vector<std::span<const float>> log_ratios = evidence.planes();
    for (int plane = 0; plane < std::ssize(log_ratios); plane++) session.set_evidence(plane, log_ratios[plane]);
    InferOptions infer = options_.infer;
    infer.progress = [&](const Summary&) {
      batches_.report([&] { options_.progress(status_); });
      return true;
    };
    const Summary summary = session.infer(infer);

    std::vector<double> result(2 * subjects_.size() * Tally::size);
    for (std::size_t i = 0; i < subjects_.size(); i++) {
      const Subject& subject = subjects_[i];
      count(subject, example, entry,
            {[&](int plane) { return session.marginal(plane); }, evidence.scorer().get(), true},
            tally_in(result, i, false));
      if (!is_observed(subject)) continue;
      const std::map<int, std::vector<float>> alone = without_context(i, log_ratios);
      count(subject, example, entry,
            {[&](int plane) { return std::span(alone.at(plane)); }, evidence.scorer().get(), false},
            tally_in(result, i, true));
    }
    result.insert(result.end(),
                  {summary.converged ? 0.0 : 1.0, 1.0 * summary.sweeps, evidence_time.count(), summary.inference_ms});
    return result;
  }

  [[nodiscard]] std::map<int, std::vector<float>> without_context(
      std::size_t subject, std::span<const std::span<const float>> log_ratios) const {
    const SymbolPlanes& planes = model_->symbols[subjects_[subject].symbol];
    const auto prior = static_cast<float>(prior_log_odds_[subject]);
    std::map<int, std::vector<float>> marginals;
    for (int plane = planes.first; plane < planes.first + planes.count; plane++) {
      marginals[plane].resize(log_ratios[plane].size());
      std::ranges::transform(log_ratios[plane], marginals[plane].begin(),
                             [&](float ratio) { return 1 / (1 + std::exp(-prior - (std::isnan(ratio) ? 0 : ratio))); });
    }
    return marginals;
  }

  /// It asks only for the marginals of the subject's own planes.
  void count(const Subject& subject, const Example& example, std::size_t entry, const Reading& reading,
             const Tally& tally) const {
    const ImageLayout& layout = example.image.layout;
    if (subject.from_masks) {
      const PositionMap map = any_plane_on(*model_, subject.symbol, layout.extent(), reading.marginals);
      std::vector<float> probabilities(layout.samples());
      spread_over_samples(map, layout, probabilities);
      return tally_mask(layout, probabilities, example.masks.at(subject.symbol), options_.matching.within, tally);
    }
    const std::vector<Label>& all = dataset_.entries[entry].labels;
    const std::vector<Label> labels = of_symbol<Label>(all, subject.symbol);
    // A part that is not listed is unobserved, not absent.
    if (labels.empty() && !all.empty() && is_part(*model_->grammar, subject.symbol)) return;
    tally_objects(find_objects(subject.symbol, layout.extent(), reading), labels, options_.matching, tally);
  }

  static void spread_over_samples(const PositionMap& map, const ImageLayout& layout, std::span<float> samples) {
    std::array<std::vector<int>, 3> nearest;
    for (int axis = 0; axis < 3; axis++)
      for (int i = 0; i < layout.size[axis]; i++)
        nearest[axis].push_back(map.grid.nearest(axis, i * layout.spacing[axis]));
    auto sample = samples.begin();
    for (const int z : nearest[2])
      for (const int y : nearest[1])
        for (const int x : nearest[0]) *sample++ = map.values[map.grid.index({x, y, z})];
  }

  /// However faint the best object is, it is found, so that it can be localised.
  [[nodiscard]] std::vector<Object> find_objects(int symbol, const Extent& extent, const Reading& reading) const {
    float peak = 0;
    std::int64_t largest = 0;
    const std::vector<Grid> grids = grids_of(*model_, extent);
    for (int plane = 0; plane < std::ssize(grids); plane++) {
      largest = std::max(largest, grids[plane].count());
      if (model_->planes[plane].symbol == symbol) peak = std::max(peak, std::ranges::max(reading.marginals(plane)));
    }
    if (peak == 0) return {};
    const std::vector<float> zeros(largest);
    const Beliefs beliefs{.marginal =
                              [&](int plane) {
                                return model_->planes[plane].symbol == symbol
                                           ? reading.marginals(plane)
                                           : std::span(zeros).first(grids[plane].count());
                              },
                          .likeliest_parent = [](const Brick&) { return std::nullopt; },
                          .scorer = reading.scorer};
    std::vector<Object> objects =
        parse_objects(*model_, extent, beliefs, {std::min(least_detection, peak / 100.0), reading.with_parts});
    std::ranges::stable_sort(objects, std::greater{}, &Object::score);
    return objects;
  }

  std::shared_ptr<const Model> model_;
  const Observer& observer_;
  const Dataset& dataset_;
  std::shared_ptr<KernelSource> kernels_;
  const EvaluationOptions& options_;
  std::vector<Subject> subjects_;
  std::vector<double> prior_log_odds_;
  Batches batches_;
  std::array<std::optional<Session>, largest_batch> sessions_;
  std::string status_;
};

}  // namespace

Evaluation evaluate_grammar(const std::shared_ptr<const Model>& model, const Observer& observer, const Dataset& dataset,
                            const std::shared_ptr<KernelSource>& kernels, const EvaluationOptions& options) {
  observer.require_ready();
  return Evaluator(model, observer, dataset, kernels, options).run();
}

}  // namespace sg
