#include "tests/unit/graph/markov_network.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>

namespace sg::testing {
namespace {

using Factor = MarkovNetwork::Factor;

std::size_t table_size(const MarkovNetwork& network, const auto& scope) {
  std::size_t size = 1;
  for (const int variable : scope) size *= network.states.at(variable);
  return size;
}

bool holds(const Factor& factor, int variable) { return std::ranges::count(factor.scope, variable) > 0; }

std::set<int> neighbours(const MarkovNetwork& network, int variable) {
  std::set<int> found;
  for (const Factor& factor : network.factors)
    if (holds(factor, variable)) found.insert(factor.scope.begin(), factor.scope.end());
  found.erase(variable);
  return found;
}

void eliminate(MarkovNetwork& network, int variable) {
  const std::set<int> scope = neighbours(network, variable);
  const auto touching = std::ranges::partition(network.factors, [&](const Factor& f) { return !holds(f, variable); });
  Factor sum{{scope.begin(), scope.end()}, std::vector<long double>(table_size(network, scope))};
  std::vector<std::size_t> assignment(network.states.size());
  for (std::size_t entry = 0; entry < sum.table.size(); entry++) {
    for (std::size_t i = sum.scope.size(), rest = entry; i-- > 0; rest /= network.states[sum.scope[i]])
      assignment[sum.scope[i]] = rest % network.states[sum.scope[i]];
    for (int state = 0; state < network.states[variable]; state++) {
      assignment[variable] = state;
      long double product = 1;
      for (const Factor& factor : touching) {
        std::size_t index = 0;
        for (const int member : factor.scope) index = index * network.states[member] + assignment[member];
        product *= factor.table[index];
      }
      sum.table[entry] += product;
    }
  }
  network.factors.erase(touching.begin(), touching.end());
  network.factors.push_back(std::move(sum));
}

}  // namespace

MarkovNetwork read_uai(const std::string& text) {
  std::istringstream in(text);
  const auto read_list = [&](auto& list) {
    std::size_t count = 0;
    in >> count;
    list.resize(count);
    for (auto& item : list) in >> item;
  };
  MarkovNetwork network;
  std::string type;
  std::size_t factors = 0;
  in >> type;
  read_list(network.states);
  in >> factors;
  network.factors.resize(factors);
  for (Factor& factor : network.factors) read_list(factor.scope);
  for (Factor& factor : network.factors) {
    read_list(factor.table);
    if (factor.table.size() != table_size(network, factor.scope)) throw std::runtime_error("a table of the wrong size");
  }
  if (type != "MARKOV" || !in || !(in >> std::ws).eof()) throw std::runtime_error("not a UAI MARKOV file");
  return network;
}

long double partition_function(MarkovNetwork network) {
  std::vector<std::size_t> costs(network.states.size());
  const auto reckon = [&](int variable) { costs[variable] = table_size(network, neighbours(network, variable)); };
  for (int variable = 0; variable < std::ssize(costs); variable++) reckon(variable);
  for (std::size_t done = 0; done < costs.size(); done++) {
    const auto cheapest = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
    eliminate(network, cheapest);
    costs[cheapest] = SIZE_MAX;
    for (const int variable : network.factors.back().scope) reckon(variable);
  }
  long double product = 1;
  for (const Factor& factor : network.factors) product *= factor.table[0];
  return product;
}

}  // namespace sg::testing
