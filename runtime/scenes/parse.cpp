#include "runtime/scenes/parse.h"

#include <algorithm>

#include "runtime/scenes/clusters.h"
#include "runtime/scenes/forest.h"

namespace sg {
namespace {

/// A curve reads as well from either end. Discounting roots makes it one chain, not two that meet in the middle.
constexpr double root_discount = 0.5;

/// Every cluster's votes for a parent, each with the first pose that cast it.
struct Ballot {
  std::vector<Vote> votes;
  std::vector<Brick> poses;
};

Ballot vote_for_parents(const Clustering& clustering, const Beliefs& beliefs) {
  Ballot ballot;
  for (int child = 0; child < static_cast<int>(clustering.clusters.size()); child++) {
    const auto first = static_cast<std::ptrdiff_t>(ballot.votes.size());
    const auto cast = [&](int parent, double weight, const Brick& pose) {
      const auto earlier = std::ranges::find(ballot.votes.begin() + first, ballot.votes.end(), parent, &Vote::parent);
      if (earlier != ballot.votes.end()) {
        earlier->weight += weight;
        return;
      }
      ballot.votes.push_back({child, parent, weight});
      ballot.poses.push_back(pose);
    };
    const std::vector<Cluster::Pose>& leading = clustering.clusters[child].leading;
    for (const auto& [brick, probability] : leading) {
      const std::optional<Brick> parent = beliefs.likeliest_parent(brick);
      const int index = parent ? std::max(clustering.owners.of(*parent), -1) : -1;
      if (index != child) cast(index, index < 0 ? root_discount * probability : probability, brick);
    }
    cast(-1, 0, leading[0].brick);
  }
  return ballot;
}

}  // namespace

std::vector<Object> parse_objects(const Model& model, const Extent& extent, const Beliefs& beliefs,
                                  const ParseOptions& options) {
  const std::vector<Grid> grids = grids_of(model, extent);
  Clustering clustering = find_clusters(model, grids, beliefs, options);
  std::vector<Cluster>& clusters = clustering.clusters;
  std::vector<Proposal> proposals(beliefs.scorer != nullptr ? clusters.size() : 0);
  const auto judge = [&](const auto& parent_of, bool with_parts) {
    for (std::size_t i = 0; i < proposals.size(); i++)
      proposals[i] = {clusters[i].poses, parent_of(i), clusters[i].position};
    if (!proposals.empty())
      beliefs.scorer->judge(model, grids, proposals, with_parts,
                            beliefs.parallel_for ? beliefs.parallel_for : thread_pool(1));
  };
  // Many poses of a clear object are certain, so the one that fits the image best votes for it.
  judge([](std::size_t) { return -1; }, false);
  for (std::size_t i = 0; i < proposals.size(); i++)
    if (proposals[i].score) clusters[i].leading[0] = proposals[i].poses[0];
  const Ballot ballot = vote_for_parents(clustering, beliefs);
  const std::vector<int> winners = heaviest_forest(static_cast<int>(clusters.size()), ballot.votes);
  const auto parent_of = [&](std::size_t cluster) { return ballot.votes[winners[cluster]].parent; };
  judge(parent_of, options.score_parts);
  const auto score = [&](int cluster) { return proposals.empty() ? std::nullopt : proposals[cluster].score; };

  const auto probability = [&](int cluster) { return std::min(clusters[cluster].mass, 1.0); };
  std::vector<int> order;
  for (int cluster = 0; cluster < std::ssize(clusters); cluster++)
    if (proposals.empty() || !proposals[cluster].duplicate) order.push_back(cluster);
  // Of two certain objects, the one with the higher score, or else with more poses on, has the stronger evidence.
  std::ranges::stable_sort(order, std::greater{}, [&](int cluster) {
    return std::pair(probability(cluster), score(cluster).value_or(clusters[cluster].mass));
  });
  std::vector<int> ids(clusters.size());
  for (int id = 0; id < static_cast<int>(order.size()); id++) ids[order[id]] = id;

  std::vector<Object> objects;
  objects.reserve(order.size());
  for (const int cluster : order) {
    const Brick& pose = score(cluster) ? proposals[cluster].poses[0].brick : ballot.poses[winners[cluster]];
    Object& object = objects.emplace_back(object_at(model, grids[pose.plane], pose));
    object.id = ids[cluster];
    object.position = score(cluster) ? proposals[cluster].position : clusters[cluster].position;
    object.score = score(cluster);
    object.probability = probability(cluster);
    if (const int parent = parent_of(cluster); parent >= 0) object.parent = ids[parent];
  }
  return objects;
}

}  // namespace sg
