#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/grammar/grammar.h"

namespace sg {

using Offset = std::array<int, 3>;  ///< x, y, z in grid points; an axis that a symbol lacks is 0.

/// A distribution over offsets from the child's grid point nearest to the parent.
struct Stencil {
  struct Tap {
    Offset offset{};
    double probability = 0;
    bool operator==(const Tap&) const = default;
  };
  std::vector<Tap> taps;  ///< Distinct, sorted by z, y, x.
  bool anywhere = false;  ///< No taps: uniform over the child's grid, and absent where it picks the parent itself.
  bool operator==(const Stencil&) const = default;
};

/// The planes that a child reaches through one stencil. They have the same step.
struct Patch {
  struct Target {
    int plane = 0;
    double probability = 0;
    bool operator==(const Target&) const = default;
  };
  std::vector<Target> targets;
  std::shared_ptr<const Stencil> stencil;
};

/// Symbol::rules[rule].children[child].
struct ChildOrigin {
  int rule = 0;
  int child = 0;
  auto operator<=>(const ChildOrigin&) const = default;
};

/// One child of a brick. An edge weighs keep × target probability × tap probability; with `absent` they sum to 1.
/// No tap leads to the brick itself. Edges whose probability is 0 for now stay, so that numbers do not change the
/// shape. A child that could reach no brick has no slot, so there is always an edge.
struct Slot {
  std::vector<Patch> patches;
  double keep = 1;
  double absent = 0;     ///< Not kept, outside an attribute's range, or its own parent.
  bool certain = false;  ///< One edge of weight 1, whatever the constants are.
  bool elastic = false;  ///< Its edges come from a spread or a region, so their number can change with the numbers.
  int part = 0;          ///< Which point of an `each` region this is.
  std::vector<ChildOrigin> origins;  ///< Several where children were merged or hoisted.
};

struct Expansion {
  int rule = 0;  ///< Index into Symbol::rules.
  double probability = 0;
  std::vector<Slot> slots;
};

/// The bricks of one symbol with one value for each attribute: a grid of positions that all expand alike.
struct Plane {
  int symbol = 0;
  std::vector<int> values;  ///< For each attribute, an index into its values.
  int axes = 0;
  double step = 1;
  double root = 0;
  std::vector<Slot> shared;           ///< Children hoisted out of every rule; with one rule, all of them.
  std::vector<Expansion> expansions;  ///< The rules that apply, less the shared children. Empty for a terminal.
};

struct SymbolPlanes {
  int first = 0;  ///< Its planes are consecutive, the last attribute varying fastest.
  int count = 0;
  /// For each attribute, its values as expressions read them: an angle's or a direction's index, a scale's pixels,
  /// an integer, 0 or 1, or an index into Grammar::names.
  std::vector<std::vector<double>> values;
};

/// A grammar with every expression evaluated. It does not depend on the image's size.
struct Model {
  std::shared_ptr<const Grammar> grammar;
  std::vector<double> constants;
  std::vector<bool> in_degrees;  ///< For each constant, whether it is an angle such as 30deg.
  std::vector<SymbolPlanes> symbols;
  std::vector<Plane> planes;
};

using Settings = std::map<std::string, double>;  ///< Overrides of constants, by name.

/// Throws GrammarError with every problem that the numbers reveal, or Error for a setting that names no constant.
std::shared_ptr<const Model> resolve(std::shared_ptr<const Grammar> grammar, const Settings& settings = {});

/// The value of an expression without random parts, for the bricks of one plane. An angle such as 30deg is in degrees.
double evaluate(const Model& model, int plane, const Expression& expression);

/// Warnings and notes about a grammar that runs, but perhaps not as its author meant; in source order.
std::vector<Problem> advise(const Model& model);

}  // namespace sg
