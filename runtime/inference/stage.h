#pragma once

#include <deque>
#include <limits>

#include "runtime/inference/section.h"
#include "runtime/inference/workers.h"

namespace sg::bp {

/// A parent and the log of its π into some child.
struct Claim {
  std::optional<Brick> parent;
  double log_odds = -std::numeric_limits<double>::infinity();
};

/// The wide slots that are updated together, with their messages.
class Stage {
 public:
  Stage(const Workspace& workspace, int index, StencilCache& stencils, Arena& entries);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  void reset();

  /// Sends λ: refreshes the parents' sums.
  void up(Workers& workers);

  /// Sends π: refreshes the children's inflows, and uses up the parents' odds.
  void down(Workers& workers, double threshold, Damping damping);

  [[nodiscard]] double log_evidence(Workers& workers) const;

  /// Adds the expected counts of its slots, once, after a read-out.
  void count(Workers& workers, Counts& counts);

  /// The largest π into a child. Valid after a read-out.
  [[nodiscard]] Claim strongest_claim(const Brick& child) const;

 private:
  struct Member {
    WideLink link;
    std::size_t first_section = 0;
    std::size_t end_section = 0;
  };

  /// Child planes that routes join, so that one task must serve them all.
  struct Family {
    std::vector<int> planes;
    std::vector<std::pair<const Member*, const Route*>> routes;
    std::vector<const Member*> members;
    Offset halo{};
    Word first_key = 0;
  };

  struct Band {
    const Family* family;
    Box children;
  };

  void add_member(const Schedule::Link& link, int position, StencilCache& stencils, Arena& entries);
  void form_families();
  void receive(const Band& band) const;
  [[nodiscard]] const PlaneArrays::Inflow& inflow(int plane) const;
  [[nodiscard]] double log_pi(const Member& member, const Route& route, std::size_t target, Word parent, Word child,
                              double tap) const;

  const Workspace& workspace_;
  int index_;
  std::deque<Member> members_;
  std::vector<Section> sections_;
  std::vector<Family> families_;
  std::map<int, int> family_of_;  ///< By plane.
  std::vector<Band> bands_;
};

}  // namespace sg::bp
