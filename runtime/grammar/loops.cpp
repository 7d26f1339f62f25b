#include "runtime/grammar/loops.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>
#include <utility>

#include "runtime/grammar/grid.h"
#include "runtime/grammar/links.h"
#include "runtime/grammar/stencil_moments.h"

namespace sg {
namespace {

/// Two spreads whose Bhattacharyya coefficient passes this overlap: equal normals less than about 5 sigma apart.
constexpr double noticeable_overlap = 0.04;
/// The searches are quadratic or worse, so each looks only so far, and at a few planes of each symbol.
constexpr std::size_t slots_compared = 64;
constexpr std::int64_t edges_followed = 200'000;
constexpr int planes_searched = 16;
/// Edges and comparisons for the whole grammar, of which each symbol with rules gets an equal share.
constexpr std::int64_t total_effort = 12'000'000;

/// A brick, relative to where a search began.
struct Visit {
  int plane = 0;
  Offset at{};
  bool operator==(const Visit&) const = default;
};

struct VisitHash {
  std::size_t operator()(const Visit& visit) const noexcept {
    return BrickHash{}({visit.plane, visit.at[0] + (8191 * (visit.at[1] + (std::int64_t{8191} * visit.at[2])))});
  }
};

class LoopFinder {
 public:
  explicit LoopFinder(const Model& model) : model_(&model), groups_(recursion_groups(*model.grammar)) {}

  std::vector<Problem> run() {
    find_turns_in_place();
    const auto has_rules = [](const Symbol& symbol) { return !symbol.rules.empty(); };
    const std::int64_t sharers = std::max<std::int64_t>(std::ranges::count_if(model_->grammar->symbols, has_rules), 1);
    for (const SymbolPlanes& symbol : model_->symbols) {
      const int searched = std::min(symbol.count, planes_searched);
      effort_ = total_effort / sharers;
      for (int i = 0; i < searched && effort_ > 0; i++) {
        const int plane = symbol.first + (i * (symbol.count - 1) / std::max(searched - 1, 1));
        find_overlaps(plane);
        find_returns(plane, edges_followed / searched);
      }
    }
    return notes_;
  }

 private:
  /// One note of each kind for a symbol is enough.
  void note(const char* id, int plane, const Slot& slot, const char* message, const char* fix) {
    const int index = model_->planes[plane].symbol;
    if (!noted_.emplace(id, index).second) return;
    const Symbol& symbol = model_->grammar->symbols[index];
    const Child& child = symbol.rules[slot.origins[0].rule].children[slot.origins[0].child];
    notes_.push_back({id, fmt::format(fmt::runtime(message), model_->grammar->symbols[child.symbol].name), fix,
                      child.span, Problem::Severity::Note});
  }

  /// Returns whether the present symbol had any effort left.
  bool spend(std::size_t effort) { return std::exchange(effort_, effort_ - static_cast<std::int64_t>(effort)) > 0; }

  /// The Bhattacharyya coefficient of two slots' bricks, given that both are kept.
  double overlap(const Slot& a, const Slot& b) {
    double total = 0;
    for (const Patch& p : a.patches)
      for (const Patch& q : b.patches) {
        if (!spend(p.targets.size() + q.targets.size())) return total;
        double planes = 0;
        auto other = q.targets.begin();
        for (const Patch::Target& target : p.targets) {
          while (other != q.targets.end() && other->plane < target.plane) ++other;
          if (other != q.targets.end() && other->plane == target.plane)
            planes += std::sqrt(target.probability * other->probability);
        }
        if (planes > 0) total += planes * overlap(*p.stencil, *q.stencil);
      }
    return total;
  }

  double overlap(const Stencil& a, const Stencil& b) {
    if (a.anywhere || b.anywhere) return a.anywhere == b.anywhere ? 1 : 0;
    const auto [entry, is_new] = overlaps_.try_emplace({&a, &b});
    if (is_new && spend(a.taps.size()))
      for (const Stencil::Tap& tap : a.taps)
        if (const Stencil::Tap* same = find_tap(b, tap.offset))
          entry->second += std::sqrt(tap.probability * same->probability);
    return entry->second;
  }

  /// The slots that a brick has together under each of its rules.
  static std::vector<std::vector<const Slot*>> families(const Plane& plane) {
    std::vector<std::vector<const Slot*>> result;
    for (const Expansion& expansion : plane.expansions) {
      if (expansion.probability == 0 || result.size() == slots_compared) continue;
      std::vector<const Slot*>& family = result.emplace_back();
      for (const auto* slots : {&plane.shared, &expansion.slots})
        for (const Slot& slot : *slots)
          if (slot.keep > 0 && family.size() < slots_compared) family.push_back(&slot);
    }
    return result;
  }

  void find_overlaps(int plane) {
    for (const auto& family : families(model_->planes[plane]))
      for (std::size_t i = 0; i < family.size(); i++)
        for (std::size_t j = 0; j < i; j++)
          if (overlap(*family[i], *family[j]) > noticeable_overlap)
            note("overlapping-spreads", plane, *family[i],
                 "this {} can be the same brick as another child of the rule, whose evidence then counts twice",
                 "keep the two at least 6 sigma apart, or make them different symbols");
  }

  /// Calls visit(slot, target plane, stencil) for the edges that could lead back to a plane's symbol on its own grid.
  template <class F>
  void for_each_recursion(int plane, const F& visit) {
    const Plane& parent = model_->planes[plane];
    spend(parent.expansions.size());
    for_each_slot(parent, [&](const Slot& slot, double chosen) {
      spend(1);
      if (chosen * slot.keep == 0 || groups_[symbol_of(*model_, slot)] != groups_[parent.symbol]) return;
      for_each_target(slot, [&](const Patch& patch, const Patch::Target& target) {
        spend(1);
        if (target.probability > 0 && model_->planes[target.plane].step == parent.step)
          visit(slot, target.plane, *patch.stencil);
      });
    });
  }

  static bool stays(const Stencil& stencil) {
    const Stencil::Tap* tap = find_tap(stencil, {});
    return tap != nullptr && tap->probability > 0;
  }

  void find_turns_in_place() {
    Links links(model_->planes.size());
    const auto count = static_cast<int>(links.size());
    for (int plane = 0; plane < count; plane++)
      for_each_recursion(plane, [&](const Slot&, int child, const Stencil& stencil) {
        if (stays(stencil)) links[plane].push_back(child);
      });
    const std::vector<int> cycles = cycle_groups(links);
    for (int plane = 0; plane < count; plane++)
      for_each_recursion(plane, [&](const Slot& slot, int child, const Stencil& stencil) {
        if (stays(stencil) && cycles[child] == cycles[plane])
          note("turns-in-place", plane, slot,
               "this {} can lead back to its parent without moving, which raises its marginals above the sampler's",
               "move it as it turns, as in `at (1, 0)`");
      });
  }

  using Visits = std::unordered_set<Visit, VisitHash>;

  /// The bricks that one slot of a plane's brick leads to, nearest in generations first.
  Visits descendants(int plane, const Slot& first, std::int64_t edges) {
    Visits seen;
    std::vector<Visit> queue{{plane, {}}};
    for (std::size_t next = 0; next < queue.size() && edges > 0 && effort_ > 0; next++) {
      const Visit from = queue[next];
      for_each_recursion(from.plane, [&](const Slot& slot, int child, const Stencil& stencil) {
        edges--;
        if (next == 0 && &slot != &first) return;
        for (auto tap = stencil.taps.begin(); tap != stencil.taps.end() && edges > 0 && spend(1); ++tap, edges--) {
          Visit to{child, from.at};
          for (int axis = 0; axis < 3; axis++) to.at[axis] += tap->offset[axis];
          const bool in_range = std::abs(to.at[0]) + std::abs(to.at[1]) + std::abs(to.at[2]) < 1 << 28;
          if (tap->probability > 0 && in_range && seen.insert(to).second) queue.push_back(to);
        }
      });
    }
    return seen;
  }

  void find_returns(int plane, std::int64_t edges) {
    std::map<const Slot*, Visits> reached;
    for_each_recursion(plane, [&](const Slot& slot, int, const Stencil& stencil) {
      const bool moves = stencil.taps.size() > 1 || !stays(stencil);
      if (moves && reached.size() < 8) reached.try_emplace(&slot);
    });
    for_each_slot(model_->planes[plane], [&](const Slot& slot, double) {
      if (!reached.contains(&slot)) return;
      reached[&slot] = descendants(plane, slot, edges);
      if (reached[&slot].contains({plane, {}}))
        note("closed-ring", plane, slot,
             "a chain through this {} can close into a ring, which evidence turns on however small its root is",
             "expect closed shapes to be overconfident; an attribute that only counts up rules them out");
    });
    for (const auto& family : families(model_->planes[plane]))
      for (std::size_t i = 0; i < family.size(); i++)
        for (std::size_t j = 0; j < i && reached.contains(family[i]); j++)
          if (reached.contains(family[j]) && spend(reached[family[i]].size()) &&
              std::ranges::any_of(reached[family[i]], [&](const Visit& v) { return reached[family[j]].contains(v); }))
            note("branches-meet", plane, *family[i],
                 "the branch through this {} can meet another of the rule, which raises marginals above the sampler's",
                 "keep the expected number of children that branch on well below 1");
  }

  const Model* model_;
  std::vector<int> groups_;
  std::int64_t effort_ = 0;
  std::map<std::pair<const Stencil*, const Stencil*>, double> overlaps_;
  std::set<std::pair<std::string, int>> noted_;
  std::vector<Problem> notes_;
};

}  // namespace

std::vector<Problem> advise_on_loops(const Model& model) { return LoopFinder(model).run(); }

}  // namespace sg
