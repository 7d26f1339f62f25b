#pragma once

#include <optional>

#include "runtime/inference/route.h"

namespace sg::bp {

/// A wide slot of one plane, on actual grids.
struct WideLink {
  int parent = 0;
  const Slot* slot = nullptr;
  double heaviest = 0;  ///< The largest weight of an edge.
  Word most_pieces = 0;
  std::vector<Word> first_counts{0};  ///< For each route and one more: its first vector of counts, by target and chunk.
  PlaneArrays::Link ports;
  std::vector<Route> routes;
  std::vector<Word> first_keys;  ///< For each route, the key of its children's first brick.
};

/// A band of the parents of one wide slot, with the true edges of those that have any.
class Section {
 public:
  Section(const Workspace& workspace, const WideLink& link, const Box& parents, Arena& entries);

  [[nodiscard]] const WideLink& link() const { return link_; }

  void reset();

  /// Refreshes each parent's S.
  void up();

  /// Chooses the parents that get true edges, and works out π. The others' is left in the port of odds.
  void down(double threshold, Damping damping);

  /// Combines the true π into the children whose keys lie from `low` up to `high`.
  void scatter(Word low, Word high) const;

  /// Σ π over the parents without true edges, for an edge of weight 1.
  [[nodiscard]] double sent() const { return sent_; }

  /// Its edges' share of the log evidence.
  [[nodiscard]] double log_evidence() const;

  /// The expected counts of each route. It uses up the odds that the read-out left.
  [[nodiscard]] std::vector<Counts::Patch> count();

  /// log π of the true edge from a parent in this band to a child, if it has one.
  [[nodiscard]] std::optional<double> true_edge(Word parent, Word target_record, Word child) const;
  [[nodiscard]] bool holds(Word parent) const { return parent >= first_ && parent < first_ + parents_.count(); }
  [[nodiscard]] std::vector<Word> active_parents() const;

 private:
  struct Active {
    Word* entry;
    Word parent;
    Word lowest_key;
    Word highest_key;
  };

  Active activate(Word parent);
  void add_pieces(Active& active, std::size_t route, double& absent) const;
  void choose(Word turn_on, Word turn_off);
  void update_actives();
  void count_true_edges(std::vector<Counts::Patch>& counts) const;
  void run(LinkPass pass, const std::vector<Word>& entries, std::array<Word, 4> extras = {}) const;

  const Workspace& workspace_;
  const WideLink& link_;
  Box parents_;
  Word first_;
  Arena& arena_;
  std::vector<Word> active_bits_;
  std::vector<Active> actives_;  ///< In raster order.
  std::vector<Active> previous_;
  std::vector<Word> entries_;  ///< The same, as the kernels take them.
  std::vector<Word> fresh_;
  std::vector<Word*> unused_;
  Word lowest_key_ = 0;
  Word highest_key_ = -1;
  double sent_ = 0;
  double used_ = 0;
};

}  // namespace sg::bp
