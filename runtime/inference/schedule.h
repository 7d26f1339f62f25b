#pragma once

#include <map>
#include <vector>

#include "runtime/grammar/model.h"

namespace sg {

/// How a model is run: which slots are swept edge by edge, which are convolved, and in what order.
/// It does not depend on the image's size, and it points into its model.
struct Schedule {
  /// One edge of a narrow slot, for every brick of the parent plane.
  struct Edge {
    enum class Kind { Ahead, Behind, Local };
    /// The last two only carry a number to a pool; their parent and child are its terminal.
    enum class Role { Message, Total, Likelihood };
    int parent = 0;
    int child = 0;
    Offset offset{};
    double weight = 0;
    bool elastic = false;
    Role role = Role::Message;
    int pool = -1;   ///< That it leads into, that its total comes from, or that its likelihood is for.
    int vector = 0;  ///< Its place in the cell.
    [[nodiscard]] Kind kind() const;
  };

  /// The edges from one cell into a terminal at one offset; see pools.h. Their own offsets are zero.
  struct Pool {
    int child = 0;
    Offset offset{};
    std::vector<int> edges;
    std::vector<int> totals_in;
    std::vector<int> totals_out;
    int likelihood = -1;  ///< None at offset zero, where the terminal itself lies.
  };

  /// A narrow slot, a wide one, or several rules of one narrow child each, which together behave as one slot.
  struct Choice {
    std::vector<int> edges;
    int link = -1;
    double absent = 0;
    bool certain = false;
    bool elastic = false;
  };

  struct Alternative {
    double probability = 0;
    std::vector<Choice> choices;
    int expansion = -1;  ///< -1 for the rules that behave as one slot.
  };

  /// A plane's bricks make all their choices, and those of one alternative if there are any.
  struct Node {
    std::vector<Choice> choices;
    std::vector<Alternative> alternatives;
    std::vector<int> edges_in;   ///< Ahead, behind, local: as the read-out numbers them.
    std::vector<int> edges_out;  ///< In the order in which a kernel reads them.
    std::vector<int> links_out;
    std::vector<int> stages_in;
    int group = 0;
    int kept_below = -1;  ///< Its place in the cell, if local parents need its odds from below.
    int first_count = 0;  ///< Where its counts lie after the edges': the brick's, then each alternative's.
    bool lifted = false;

    [[nodiscard]] bool terminal() const { return edges_out.empty() && links_out.empty(); }
    /// Whether wide slots above it need odds that only a sweep can give.
    [[nodiscard]] bool has_outflow() const { return !stages_in.empty() && !(terminal() && edges_in.empty()); }
  };

  /// Planes that narrow slots join. They share a grid and are swept together.
  struct Group {
    std::vector<int> planes;  ///< Local parents first.
    std::vector<int> edges;   ///< In the cell's order: ahead, behind, local.
    std::vector<int> pools;
    int ahead = 0;
    int behind = 0;
    int ahead_to_terminals = 0;  ///< These come first among the edges of their kind.
    int behind_to_terminals = 0;
    int cell_vectors = 0;
    int count_vectors = 0;
    Offset reach{};
    [[nodiscard]] bool tiled() const { return ahead + behind > 0; }
  };

  /// A wide slot of one plane.
  struct Link {
    int parent = 0;
    const Slot* slot = nullptr;
  };

  /// Wide slots that are updated together: one child of one symbol's rules.
  struct Stage {
    std::vector<int> links;
    std::vector<int> child_layers;
  };

  /// The groups of symbols that narrow slots join, and the stages below them.
  struct Layer {
    std::vector<int> groups;
    std::vector<int> stages;
  };

  /// Its kernels loop over the edges of spreads, so that a spread can change without new code. That is slower.
  bool elastic = false;
  std::vector<Edge> edges;
  std::vector<Node> nodes;  ///< One for each plane.
  std::vector<Pool> pools;
  std::vector<Group> groups;
  std::vector<Link> links;
  std::vector<Stage> stages;
  std::map<const Slot*, int> first_edges;  ///< A narrow slot's edges are in order of patch, target and tap.
  std::vector<Layer> layers;               ///< Parents first, as far as cycles allow.
};

/// Pools need the cells of a tile to be swept one at a time.
Schedule make_schedule(const Model& model, bool elastic = false, bool pooled = false);

/// Whether the messages of one schedule mean the same in the other.
bool same_edges(const Schedule& a, const Schedule& b);

}  // namespace sg
