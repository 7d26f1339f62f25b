#include "runtime/data_models/dataset.h"

#include <algorithm>
#include <cmath>

#include "runtime/grammar/pose.h"

namespace sg {
namespace {

double attribute_distance(Attribute::Kind kind, double count, double value, double wanted) {
  if (kind == Attribute::Kind::Scale) return std::abs(std::log(value / wanted));
  if (kind == Attribute::Kind::Angle) return std::abs(std::remainder(value - wanted, count));
  return std::abs(value - wanted);
}

/// Keeps the planes at the least distance.
void keep_nearest(std::vector<int>& planes, const std::function<double(int plane)>& distance) {
  const double least = distance(std::ranges::min(planes, {}, distance));
  std::erase_if(planes, [&](int plane) { return distance(plane) > least + 1e-9; });
}

}  // namespace

std::vector<int> planes_of(const Model& model, const Label& label) {
  const Symbol& symbol = model.grammar->symbols[label.symbol];
  const SymbolPlanes& own = model.symbols[label.symbol];
  std::vector<int> planes(own.count);
  for (int i = 0; i < own.count; i++) planes[i] = own.first + i;
  for (int i = 0; i < std::ssize(label.attributes); i++) {
    const std::optional<double>& wanted = label.attributes[i];
    if (!wanted) continue;
    const auto count = static_cast<double>(own.values[i].size());
    keep_nearest(planes, [&](int plane) {
      return attribute_distance(symbol.attributes[i].kind, count, attribute_value(model, plane, i), *wanted);
    });
  }
  if (label.box && !symbol.box.empty()) {
    keep_nearest(planes, [&, box = *label.box](int plane) {
      return std::hypot(std::log(evaluate(model, plane, symbol.box[0]) / box[0]),
                        std::log(evaluate(model, plane, symbol.box[1]) / box[1]));
    });
  }
  return planes;
}

}  // namespace sg
