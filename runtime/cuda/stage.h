#pragma once

#include <map>
#include <optional>

#include "runtime/cuda/reduction.h"
#include "runtime/cuda/route.h"
#include "runtime/inference/propagation.h"

namespace sg::cuda {

/// The wide slots that are updated together: their true edges, and the launches that send their messages.
class Stage {
 public:
  /// `capacities` says, by link, how many parents may have true edges; this fills in those that are 0.
  Stage(Workspace& workspace, int index, std::span<Word> capacities);

  void describe_reset(Fills& fills) const;
  /// A row of Bethe terms for each link, which settle() writes.
  void describe_totals(std::vector<Reduction::Row>& rows) const;

  void up();
  void down(double threshold, bp::Damping damping);
  void settle();
  void count(Counts& counts);

  /// After a link has run out of entries: room for more than were asked for.
  void raise(std::span<Word> capacities) const;

  /// The parent with the largest π into a child. Valid after settle().
  [[nodiscard]] std::optional<Brick> strongest_claim(const Brick& child) const;

 private:
  struct Member {
    int link = 0;
    int parent = 0;
    std::vector<Route> routes;
    TaskWords<LinkTask> task;
  };

  struct Receiver {
    std::vector<int> parents;  ///< The plane of each input.
    Launch launch;
    mutable std::vector<Word> claims;  ///< Fetched when first asked for.
  };

  void place(Cursor& cursor, bool describe);
  void write_links(std::span<Word> capacities);
  void write_gathers();

  Workspace& workspace_;
  int index_;
  Buffer rasters_;
  Buffer entries_;
  std::vector<Member> members_;
  std::map<int, Receiver> receivers_;  ///< By plane.
  Launch offers_;
  Launch links_;
  Launch fresh_links_;
  Launch gathers_;
  Launch tallies_;  ///< Written when first needed, like the room for their results.
  Buffer tally_results_;
  Word edge_threads_ = 0;
};

}  // namespace sg::cuda
