#pragma once

#include <string>
#include <vector>

namespace sg::testing {

/// A UAI MARKOV file, read as a general engine would read it.
struct MarkovNetwork {
  struct Factor {
    std::vector<int> scope;
    std::vector<long double> table;  ///< The last variable varies fastest.
  };
  std::vector<int> states;
  std::vector<Factor> factors;
};

/// Throws std::runtime_error if the text does not follow the format.
MarkovNetwork read_uai(const std::string& text);

/// The sum over all assignments of the product of the factors, by variable elimination.
long double partition_function(MarkovNetwork network);

}  // namespace sg::testing
