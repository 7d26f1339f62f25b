#include "runtime/turing/boosting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace sg::turing {
namespace {

using Example = BoostedTrees::Example;
using Tree = BoostedTrees::Tree;

constexpr int bins = 32;
constexpr int depth = 3;
constexpr int max_trees = 300;
constexpr int patience = 30;
constexpr double learning_rate = 0.1;
constexpr double ridge = 30;

double value_in(const Tree& tree, std::span<const float> features) {
  std::size_t at = 0;
  while (tree[at].feature >= 0) at = (2 * at) + (features[tree[at].feature] < tree[at].threshold ? 1 : 2);
  return tree[at].value;
}

/// The first two derivatives of the log likelihood.
struct Slope {
  double gradient = 0;
  double curvature = 0;
  void operator+=(const Slope& other) {
    gradient += other.gradient;
    curvature += other.curvature;
  }
  [[nodiscard]] double step() const { return gradient / (curvature + ridge); }
  [[nodiscard]] double gain() const { return gradient * step(); }
};

class Grower {
 public:
  explicit Grower(std::span<const Example> examples) : slopes_(examples.size()) {
    for (std::size_t feature = 0; feature < examples[0].features.size(); feature++) {
      std::vector<float> values;
      for (const Example& example : examples) values.push_back(example.features[feature]);
      std::sort(values.begin(), values.end());
      Column& column = columns_.emplace_back();
      for (std::size_t bin = 1; bin < bins; bin++) column.edges.push_back(values[values.size() * bin / bins]);
      for (const Example& example : examples)
        column.bins.push_back(std::ranges::upper_bound(column.edges, example.features[feature]) - column.edges.begin());
    }
  }

  Tree grow(std::span<const Example> examples, std::span<const double> log_odds) {
    for (std::size_t i = 0; i < examples.size(); i++) {
      const double probability = 1 / (1 + std::exp(-log_odds[i]));
      slopes_[i] = {(examples[i].yes ? 1 : 0) - probability, probability * (1 - probability)};
    }
    std::vector<int> members(examples.size());
    std::iota(members.begin(), members.end(), 0);
    Tree tree((2 << depth) - 1);
    split(tree, 0, members);
    return tree;
  }

 private:
  struct Column {
    std::vector<float> edges;
    std::vector<std::uint8_t> bins;
  };

  void split(Tree& tree, std::size_t at, std::span<int> members) const {
    Slope total;
    for (const int i : members) total += slopes_[i];
    tree[at].value = learning_rate * total.step();
    if ((2 * at) + 1 >= tree.size()) return;
    double best_gain = total.gain();
    int best_bin = 0;
    for (int feature = 0; feature < std::ssize(columns_); feature++) {
      std::array<Slope, bins> sums{};
      for (const int i : members) sums[columns_[feature].bins[i]] += slopes_[i];
      Slope left;
      for (int bin = 0; bin + 1 < bins; bin++) {
        left += sums[bin];
        const double gain =
            left.gain() + Slope{total.gradient - left.gradient, total.curvature - left.curvature}.gain();
        if (gain <= best_gain) continue;
        best_gain = gain;
        best_bin = bin;
        tree[at].feature = feature;
      }
    }
    if (tree[at].feature < 0) return;
    const Column& column = columns_[tree[at].feature];
    tree[at].threshold = column.edges[best_bin];
    const auto middle =
        std::partition(members.begin(), members.end(), [&](int i) { return column.bins[i] <= best_bin; });
    split(tree, (2 * at) + 1, {members.begin(), middle});
    split(tree, (2 * at) + 2, {middle, members.end()});
  }

  std::vector<Column> columns_;
  std::vector<Slope> slopes_;
};

/// Examples with their log odds under the trees so far.
struct Fit {
  explicit Fit(std::span<const Example> all) : examples(all) {
    for (const Example& example : all) log_odds.push_back(example.features[0]);
  }
  void add(const Tree& tree) {
    for (std::size_t i = 0; i < examples.size(); i++) log_odds[i] += value_in(tree, examples[i].features);
  }
  [[nodiscard]] double loss() const {
    double sum = 0;
    for (std::size_t i = 0; i < examples.size(); i++)
      sum += std::log1p(std::exp(examples[i].yes ? -log_odds[i] : log_odds[i]));
    return sum;
  }

  std::span<const Example> examples;
  std::vector<double> log_odds;
};

}  // namespace

BoostedTrees::BoostedTrees(std::span<const Example> training, std::span<const Example> held_out) {
  if (training.empty()) return;
  Grower grower(training);
  Fit fit(training);
  Fit check(held_out);
  double least_loss = check.loss();
  std::size_t best = 0;
  while (trees_.size() < max_trees && trees_.size() < best + patience) {
    trees_.push_back(grower.grow(training, fit.log_odds));
    fit.add(trees_.back());
    check.add(trees_.back());
    if (const double loss = check.loss(); loss < least_loss) {
      least_loss = loss;
      best = trees_.size();
    }
  }
  trees_.resize(best);
}

double BoostedTrees::log_odds(std::span<const float> features) const {
  double sum = features[0];
  for (const Tree& tree : trees_) sum += value_in(tree, features);
  return sum;
}

}  // namespace sg::turing
