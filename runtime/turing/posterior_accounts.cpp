#include "runtime/turing/posterior_accounts.h"

#include <algorithm>
#include <cmath>

#include "runtime/turing/random.h"

namespace sg::turing {
namespace {

constexpr int accounts = 500;
constexpr double least_probability = 0.02;
/// No posterior is taken at its word, so that some accounts are left when an answer contradicts it.
constexpr double most_probability = 0.97;
constexpr double box_error = 0.1;  ///< The most that a box moves, as a share of its size.
constexpr double echo_discount = 0.2;
constexpr double unexplained_part = 0.01;

/// Draws indices in proportion to their weights.
class Urn {
 public:
  void add(double weight) { totals_.push_back(total() + weight); }
  [[nodiscard]] double total() const { return totals_.empty() ? 0 : totals_.back(); }
  std::size_t draw(Random& random) const {
    const auto found = std::ranges::upper_bound(totals_, random.uniform() * total());
    return std::min<std::size_t>(found - totals_.begin(), totals_.size() - 1);
  }

 private:
  std::vector<double> totals_;
};

struct Candidate {
  std::size_t root = 0;
  std::vector<std::size_t> parts;
  std::vector<Brick> poses;
  Urn urn;
};

void gather_poses(const Session& session, const Object& object, Candidate& candidate) {
  const SymbolPlanes& planes = session.model().symbols[object.symbol];
  for (int plane = planes.first; plane < planes.first + planes.count; plane++) {
    Block near{plane, session.grid(plane)};
    for (int axis = 0; axis < std::min(near.grid.axes, 2); axis++) {
      const double reach = std::max(1.5 * near.grid.step, object.box ? (*object.box)[axis] / 4 : 0);
      near.low[axis] = std::max(near.grid.nearest(axis, object.position[axis] - reach), 0);
      near.high[axis] = std::min(near.grid.nearest(axis, object.position[axis] + reach), near.grid.size[axis] - 1);
    }
    const std::span<const float> marginal = session.marginal(plane);
    near.for_each([&](std::int64_t index) {
      if (marginal[index] < object.probability * 1e-4) return;
      candidate.poses.push_back({plane, index});
      candidate.urn.add(marginal[index]);
    });
  }
}

/// `parts` holds their symbols.
int draw_rule(const Model& model, int plane_index, const std::vector<int>& parts, Random& random) {
  const Plane& plane = model.planes[plane_index];
  if (plane.expansions.empty()) return -1;
  Urn urn;
  for (const Expansion& expansion : plane.expansions) {
    std::vector<int> left = parts;
    double weight = expansion.probability;
    for (const std::vector<Slot>* slots : {&plane.shared, &expansion.slots}) {
      for (const Slot& slot : *slots) {
        const auto part = std::ranges::find(left, model.planes[slot.patches[0].targets[0].plane].symbol);
        weight *= std::max(part == left.end() ? slot.absent : 1 - slot.absent, unexplained_part);
        if (part != left.end()) left.erase(part);
      }
    }
    for (std::size_t i = 0; i < left.size(); i++) weight *= unexplained_part;
    urn.add(weight);
  }
  return plane.expansions[urn.draw(random)].rule;
}

/// Whether most of the smaller box lies in the other.
bool coincide(const Object& a, const Object& b) {
  double shared = 1;
  for (const int axis : {0, 1}) {
    const double reach = (((*a.box)[axis] + (*b.box)[axis]) / 2) - std::abs(a.position[axis] - b.position[axis]);
    shared *= std::clamp(reach / std::min((*a.box)[axis], (*b.box)[axis]), 0.0, 1.0);
  }
  return shared > 0.7;
}

/// Nothing in a grammar excludes anything, so an object of another size on top of a likelier one is mostly its echo.
void discount_echoes(std::vector<Object>& parse) {
  std::vector<const Object*> likely;
  for (Object& object : parse) {
    if (!object.box) continue;
    const auto is_source = [&](const Object* other) {
      return other->symbol == object.symbol && other->box != object.box && coincide(*other, object);
    };
    if (std::ranges::any_of(likely, is_source)) object.probability *= echo_discount;
    if (object.probability > 0.5) likely.push_back(&object);
  }
}

class Drawer {
 public:
  Drawer(const GrammarTerms& terms, const Session& session)
      : terms_(terms), session_(session), parse_(session.parse({least_probability})), candidates_(parse_.size()) {
    discount_echoes(parse_);
    for (std::size_t i = 0; i < parse_.size(); i++) {
      if (terms.uses(parse_[i].symbol)) gather_poses(session, parse_[i], candidates_[i]);
      if (parse_[i].parent) candidates_[*parse_[i].parent].parts.push_back(i);
    }
    std::vector<std::size_t> waiting;
    for (std::size_t root = 0; root < parse_.size(); root++) {
      if (!parse_[root].parent) waiting.push_back(root);
      while (!waiting.empty()) {
        Candidate& candidate = candidates_[waiting.back()];
        waiting.pop_back();
        candidate.root = root;
        waiting.insert(waiting.end(), candidate.parts.begin(), candidate.parts.end());
      }
    }
  }

  AnnotatedScene draw(const ImageLayout& layout, Random& random) const {
    // The objects of one tree share a draw, so a whole seldom comes without its parts.
    std::vector<double> draws(parse_.size());
    for (double& value : draws) value = random.uniform() / most_probability;
    const auto present = [&](std::size_t i) { return draws[candidates_[i].root] < parse_[i].probability; };
    std::vector<Object> objects;
    std::vector<int> rules;
    std::vector<std::optional<int>> ids(parse_.size());
    for (std::size_t i = 0; i < parse_.size(); i++) {
      if (!present(i) || !terms_.uses(parse_[i].symbol)) continue;
      ids[i] = static_cast<int>(objects.size());
      objects.push_back(draw_pose(i, random));
      std::vector<int> parts;
      for (const std::size_t part : candidates_[i].parts)
        if (present(part)) parts.push_back(parse_[part].symbol);
      rules.push_back(draw_rule(terms_.model(), objects.back().plane, parts, random));
    }
    for (std::size_t i = 0; i < parse_.size(); i++)
      if (ids[i] && parse_[i].parent) objects[*ids[i]].parent = ids[*parse_[i].parent];
    return terms_.scene_of(objects, rules, layout);
  }

 private:
  Object draw_pose(std::size_t index, Random& random) const {
    const Candidate& candidate = candidates_[index];
    Object object = parse_[index];
    if (!candidate.poses.empty()) {
      const Brick& pose = candidate.poses[candidate.urn.draw(random)];
      object = object_at(terms_.model(), session_.grid(pose.plane), pose);
    }
    object.parent.reset();
    for (int axis = 0; axis < 2 && object.box; axis++) {
      const double error = box_error * (*object.box)[axis];
      object.position[axis] += error * random.about_zero() * random.uniform();
      (*object.box)[axis] += 2 * error * random.about_zero() * random.uniform();
    }
    return object;
  }

  const GrammarTerms& terms_;
  const Session& session_;
  std::vector<Object> parse_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<AnnotatedScene> posterior_accounts(const GrammarTerms& terms, const Session& session,
                                               const ImageLayout& layout, std::uint64_t seed) {
  const Drawer drawer(terms, session);
  Random random(seed, "accounts");
  std::vector<AnnotatedScene> scenes;
  scenes.reserve(accounts);
  while (scenes.size() < accounts) scenes.push_back(drawer.draw(layout, random));
  return scenes;
}

}  // namespace sg::turing
