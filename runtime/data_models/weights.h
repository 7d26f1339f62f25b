#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sg {

/// What training found for one symbol's data model.
struct Weights {
  std::string model;
  std::map<std::string, std::vector<double>> tables;
  bool operator==(const Weights&) const = default;
};

/// A weights file, by symbol.
using WeightsFile = std::map<std::string, Weights>;

/// Throws Error for damaged text or a later version.
WeightsFile parse_weights(std::string_view text);
std::string format_weights(const WeightsFile& weights);

}  // namespace sg
