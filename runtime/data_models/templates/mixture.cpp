#include "runtime/data_models/templates/mixture.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/data_models/windows/stored_table.h"
#include "runtime/support/error.h"

namespace sg::templates {
namespace {

constexpr double greatest_parameter = 1e6;
constexpr double greatest_sample = 1e38;
constexpr std::size_t per_component = 6;
constexpr std::array recipe_names{"size", "size", "components", "null", "method", "mask", "pixel"};

std::vector<double> recipe_table(const Settings& settings) {
  const Recipe& recipe = settings.recipe;
  return {1.0 * recipe.shape.columns,
          1.0 * recipe.shape.rows,
          1.0 * recipe.components,
          static_cast<double>(recipe.null),
          static_cast<double>(recipe.method),
          1.0 * recipe.kept_pixels,
          settings.relative_pitch};
}

/// Whole windows, with short numbers, so that the file is small and easy to plot.
void append_window(std::vector<double>& table, const Mixture& mixture, std::span<const float> values) {
  const std::size_t start = table.size();
  table.resize(start + mixture.shape.pixels());
  for (std::size_t i = 0; i < values.size(); i++) table[start + mixture.mask[i]] = std::round(values[i] * 1e7) / 1e7;
}

std::vector<float> window_at(const std::vector<double>& table, const Mixture& mixture, std::size_t index) {
  std::vector<float> values;
  for (const int pixel : mixture.mask)
    values.push_back(static_cast<float>(table[(index * mixture.shape.pixels()) + pixel]));
  normalise(values);
  return values;
}

void require_recipe(const Weights& weights, const Settings& settings, bool first_plane) {
  const std::vector<double> wanted = recipe_table(settings);
  const std::vector<double>& trained = stored_table(weights, "recipe", wanted.size(), greatest_sample);
  // The pixel may vary with the attributes in any way, and the weights keep that of the first plane.
  for (std::size_t i = 0; i < wanted.size() - (first_plane ? 0 : 1); i++)
    if (std::abs(trained[i] - wanted[i]) > 1e-6 * wanted[i])
      throw Error(fmt::format("its weights were trained with another `{}`; run `sgc learn` again", recipe_names.at(i)));
}

}  // namespace

Spread spread_of(std::span<const float> patch) {
  // Measured from one of its own values, a flat patch has no rounding errors.
  const double reference = patch[0];
  const auto count = static_cast<double>(patch.size());
  double sum = 0;
  double squares = 0;
  for (const float value : patch) {
    sum += value - reference;
    squares += (value - reference) * (value - reference);
  }
  return {reference + (sum / count), std::sqrt((squares - (sum * sum / count)) / count)};
}

Spread normalise(std::span<float> patch) {
  const Spread spread = spread_of(patch);
  const double factor = spread.deviation > 0 ? 1 / (spread.deviation * std::sqrt(patch.size())) : 0;
  for (float& value : patch) value = static_cast<float>((value - spread.mean) * factor);
  return spread;
}

Weights weights_from(const Mixture& mixture, const Settings& settings) {
  Weights weights{"templates",
                  {{"recipe", recipe_table(settings)},
                   {"counts", {static_cast<double>(mixture.components.size())}},
                   {"texture", {mixture.texture.deviations.begin(), mixture.texture.deviations.end()}},
                   {"exposure", {mixture.brightness, mixture.contrast}}}};
  append_window(weights.tables["mask"], mixture, std::vector<float>(mixture.mask.size(), 1));
  std::vector<double>& densities = weights.tables["densities"];
  for (const auto& [share, pattern, direction, on, off] : mixture.components) {
    append_window(weights.tables["templates"], mixture, pattern);
    append_window(weights.tables["appearances"], mixture, direction);
    densities.insert(densities.end(), {share, on.a, on.b, off.centre, off.scale, off.freedom});
  }
  return weights;
}

Mixture mixture_from(const Weights& weights, const Settings& settings, bool first_plane) {
  require_recipe(weights, settings, first_plane);
  const Recipe& recipe = settings.recipe;
  const std::size_t pixels = recipe.shape.pixels();
  const auto count = static_cast<std::size_t>(std::max(stored_table(weights, "counts", 1, recipe.components)[0], 1.0));
  const std::vector<double>& mask = stored_table(weights, "mask", pixels, 1);
  const std::vector<double>& patterns = stored_table(weights, "templates", count * pixels, 1);
  const std::vector<double>& directions = stored_table(weights, "appearances", count * pixels, 1);
  const std::vector<double>& densities = stored_table(weights, "densities", count * per_component, greatest_parameter);
  const std::vector<double>& texture = stored_table(weights, "texture", Texture::blurs.size(), greatest_sample);
  const std::vector<double>& exposure = stored_table(weights, "exposure", 2, greatest_sample);

  Mixture mixture{.shape = recipe.shape, .brightness = exposure[0], .contrast = exposure[1]};
  std::ranges::copy(texture, mixture.texture.deviations.begin());
  for (int pixel = 0; pixel < recipe.shape.pixels(); pixel++)
    if (mask[pixel] != 0) mixture.mask.push_back(pixel);
  if (std::ssize(mixture.mask) != recipe.kept_pixels)
    throw Error(fmt::format("its weights are damaged: the table `mask` should keep {} pixels", recipe.kept_pixels));
  for (std::size_t i = 0; i < count; i++) {
    const double* row = &densities[i * per_component];
    if (row[0] <= 0 || std::min({row[1], row[2], row[4], row[5]}) < 1 / greatest_parameter)
      throw Error("its weights are damaged: the table `densities` has a share or a shape that is not above 0");
    mixture.components.push_back({row[0],
                                  window_at(patterns, mixture, i),
                                  window_at(directions, mixture, i),
                                  {row[1], row[2]},
                                  {row[3], row[4], row[5]}});
  }
  return mixture;
}

}  // namespace sg::templates
