#include "runtime/data_models/weberized/stored.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/data_models/weberized/tails.h"
#include "runtime/data_models/windows/stored_table.h"
#include "runtime/support/error.h"

namespace sg::weberized {
namespace {

using windows::stored_table;

constexpr double largest = 1e9;
constexpr double per_unit = 1e5;  ///< Weights and covariances are kept as whole numbers of these parts.
constexpr std::string_view template_prefix = "template ";

std::vector<double> window_of(const Design& design) {
  return {1.0 * design.shape.columns,   1.0 * design.shape.rows, design.relative_cell,
          1.0 * design.recipe.surround, 1.0 * design.looks,      design.statistic_a_filter ? 1.0 : 0.0};
}

void store(std::span<const float> values, std::vector<double>& table) {
  for (const float value : values) table.push_back(std::round(value * per_unit) + 0.0);
}

void fetch(std::span<const double> table, std::vector<float>& values) {
  for (const double value : table) values.push_back(static_cast<float>(value / per_unit));
}

void check_design(const Weights& weights, const Design& design) {
  const std::vector<double> wanted = window_of(design);
  const std::vector<double>& trained = stored_table(weights, "window", wanted.size(), largest);
  constexpr std::array names{"other `cells`",      "other `cells`",    "another `cell`",
                             "another `surround`", "other attributes", "other `statistics`"};
  for (std::size_t i = 0; i < wanted.size(); i++)
    if (std::abs(wanted[i] - trained[i]) > 1e-6 * wanted[i])
      throw Error(fmt::format("its weights were trained with {}; run `sgc learn` again", names[i]));
}

/// The channel of each filter that the weights have. Both are in the order of their names.
std::vector<int> stored_channels(const Weights& weights, const Bank& bank) {
  std::vector<int> channels;
  for (const auto& [key, table] : weights.tables) {
    if (!key.starts_with(template_prefix)) continue;
    const std::string name = key.substr(template_prefix.size());
    const auto filter = std::ranges::find(bank, name, &Filter::name);
    if (filter == bank.end())
      throw Error(fmt::format("its weights were trained with the filter `{:.40}` too; run `sgc learn` again", name));
    channels.push_back(static_cast<int>(filter - bank.begin()));
  }
  return channels;
}

/// The file has the pairs with k <= l.
std::shared_ptr<const Covariance> stored_null(const Weights& weights, const Bank& bank) {
  const std::size_t count = bank.size();
  const std::vector<double>& reach = stored_table(weights, "reach", 2, windows::most_cells);
  Covariance null{names_of(bank), {static_cast<int>(std::abs(reach[0])), static_cast<int>(std::abs(reach[1]))}};
  const std::size_t offsets = null.offsets();
  std::vector<float> values;
  fetch(stored_table(weights, "covariance", count * (count + 1) / 2 * offsets, largest), values);
  null.values.resize(count * count * offsets);
  const float* pair = values.data();
  for (std::size_t k = 0; k < count; k++)
    for (std::size_t l = k; l < count; l++, pair += offsets) {
      std::reverse_copy(pair, pair + offsets, &null.values[((l * count) + k) * offsets]);
      std::copy_n(pair, offsets, &null.values[((k * count) + l) * offsets]);
    }
  return std::make_shared<const Covariance>(std::move(null));
}

}  // namespace

Weights weights_from(const Learned& learned, const Design& design) {
  const Bank& bank = design.recipe.bank;
  Weights weights{"weberized", {{"window", window_of(design)}, {"freedom", {learned.freedom}}}};
  std::vector<double>& statistic_of = weights.tables["statistics"] = std::vector<double>(bank.size());
  for (const std::vector<Statistic>& look : learned.looks)
    for (std::size_t i = 0; i < look.size(); i++) {
      const Pattern& pattern = look[i].pattern;
      const std::size_t cells = pattern.shape.cells();
      weights.tables["means"].push_back(std::round(look[i].mean * per_unit) / per_unit);
      for (std::size_t k = 0; k < pattern.channels.size(); k++) {
        statistic_of[pattern.channels[k]] = static_cast<double>(i);
        store(std::span(pattern.weights).subspan(k * cells, cells),
              weights.tables[std::string(template_prefix) + bank[pattern.channels[k]].name]);
      }
    }
  if (!learned.null) return weights;
  weights.tables["reach"] = {1.0 * learned.null->reach.columns, 1.0 * learned.null->reach.rows};
  const std::size_t offsets = learned.null->offsets();
  for (std::size_t k = 0; k < bank.size(); k++)
    store(std::span(learned.null->values).subspan(k * (bank.size() + 1) * offsets, (bank.size() - k) * offsets),
          weights.tables["covariance"]);
  return weights;
}

Learned learned_from(const Weights& weights, const Design& design) {
  check_design(weights, design);
  const Bank& bank = design.recipe.bank;
  const std::vector<int> channels = stored_channels(weights, bank);
  const std::vector<double>& statistic_of =
      stored_table(weights, "statistics", std::max<std::size_t>(channels.size(), 1), std::ssize(channels) - 1.0);
  const auto index_at = [&](std::size_t k) { return static_cast<std::size_t>(std::abs(statistic_of[k])); };
  std::size_t statistics = 0;
  for (std::size_t k = 0; k < channels.size(); k++) statistics = std::max(statistics, index_at(k) + 1);

  Learned learned{.freedom = std::max(stored_table(weights, "freedom", 1, largest)[0], Tails::least_freedom)};
  auto mean = stored_table(weights, "means", design.looks * statistics, 1e4).begin();
  const std::size_t cells = design.shape.cells();
  for (int look = 0; look < design.looks; look++) {
    std::vector<Statistic>& own = learned.looks.emplace_back();
    while (own.size() < statistics) own.push_back({{design.shape}, *mean++});
    for (std::size_t k = 0; k < channels.size(); k++) {
      const std::string key = std::string(template_prefix) + bank[channels[k]].name;
      Pattern& pattern = own[index_at(k)].pattern;
      pattern.channels.push_back(channels[k]);
      fetch(std::span(stored_table(weights, key, design.looks * cells, largest)).subspan(look * cells, cells),
            pattern.weights);
    }
  }
  if (weights.tables.contains("covariance") && channels.size() == bank.size())
    learned.null = stored_null(weights, bank);
  return learned;
}

std::vector<int> unlearned_channels(const Learned& learned, const Design& design) {
  std::vector<int> channels;
  for (int channel = 0; channel < std::ssize(design.recipe.bank); channel++) {
    const auto has = [&](const Statistic& each) { return std::ranges::count(each.pattern.channels, channel) > 0; };
    if (learned.looks.empty() || std::ranges::none_of(learned.looks[0], has)) channels.push_back(channel);
  }
  return channels;
}

}  // namespace sg::weberized
