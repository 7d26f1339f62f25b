#include "runtime/data_models/hog/stored.h"

#include <fmt/core.h>

#include <cmath>

#include "runtime/data_models/windows/stored_table.h"
#include "runtime/grammar/pose.h"
#include "runtime/support/error.h"

namespace sg::hog {
namespace {

constexpr double greatest_weight = 127;
constexpr double greatest_score = 1e6;

double relative_cell(const Window& window, const Arguments& arguments) {
  return window.cell / frame_of(arguments.model(), arguments.plane()).scale;
}

}  // namespace

Weights weights_from(const Filter& filter, const Window& window, const Arguments& arguments) {
  return {"hog",
          {{"window", {1.0 * filter.shape.columns, 1.0 * filter.shape.rows, relative_cell(window, arguments)}},
           {"filter", {filter.weights.begin(), filter.weights.end()}},
           {"calibration", {filter.unit, filter.bias}}}};
}

Filter filter_from(const Weights& weights, const Window& window, const Arguments& arguments) {
  const std::vector<double>& trained = stored_table(weights, "window", 3, greatest_score);
  const Shape& shape = window.shape;
  if (trained[0] != shape.columns || trained[1] != shape.rows)
    throw Error(fmt::format("its weights were trained with cells = ({:g}, {:g}), not ({}, {}); run `sgc learn` again",
                            trained[0], trained[1], shape.columns, shape.rows));
  // The cell may vary with the attributes in any way, and the weights keep that of the first plane.
  const Model& model = arguments.model();
  const bool first = arguments.plane() == model.symbols[model.planes[arguments.plane()].symbol].first;
  if (const double cell = relative_cell(window, arguments); first && std::abs(cell - trained[2]) > 1e-6 * cell)
    throw Error(fmt::format("its weights were trained with a `cell` {:.3g} times this one; run `sgc learn` again",
                            trained[2] / cell));
  const std::vector<double>& filter = stored_table(weights, "filter", shape.features(), greatest_weight);
  const std::vector<double>& calibration = stored_table(weights, "calibration", 2, greatest_score);
  return {
      shape, {filter.begin(), filter.end()}, static_cast<float>(calibration[0]), static_cast<float>(calibration[1])};
}

}  // namespace sg::hog
