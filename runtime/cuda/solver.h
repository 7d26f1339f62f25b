#pragma once

#include <deque>
#include <map>

#include "runtime/cuda/group.h"
#include "runtime/cuda/stage.h"

namespace sg::cuda {

/// The messages on a GPU. A round's launches go to the device together, and only its statistics come back; results
/// cross to the host when they are first asked for.
class Solver final : public bp::Propagation {
 public:
  Solver(const Model& model, const Schedule& schedule, const Extent& extent, Numbers numbers, bp::MemoryBudget& budget,
         Device& device, CodeSource& code);

  std::optional<Summary> run(const bp::Evidence& evidence, const InferOptions& options, double true_edge_odds) override;
  [[nodiscard]] std::span<const float> marginal(int plane) override;
  void copy_marginal(int plane, std::span<float> to) override;

 private:
  void fetch_kernels(const Model& model, const Schedule& schedule, bool counting) override;
  [[nodiscard]] const Grid& grid(int plane) const override { return workspace_.grid(plane); }
  std::vector<bp::LoadedEvidence> load(const bp::Evidence& evidence, bool warm) override;
  void reset() override { workspace_.queue.push(reset_); }
  int resume() override { return 0; }
  void set_damping(bp::Damping damping) override;
  void sweep(int layer, bool measure) override;
  void send_lambda(int stage) override { stages_[stage].up(); }
  void send_pi(int stage, double true_edge_odds) override { stages_[stage].down(true_edge_odds, damping_); }
  void collect(std::span<bp::Movement> symbols) override;
  bp::Audit read_out(Counts* counts) override;
  [[nodiscard]] bool overflowed() const override { return overflowed_; }
  [[nodiscard]] bool may_have_underflowed() const override;
  [[nodiscard]] std::size_t source(const Brick& brick) override;
  [[nodiscard]] double log_inflow(const Brick& brick, std::size_t inflow) override;
  [[nodiscard]] int parent_plane(const Schedule::Edge& edge, Word parent) override;
  [[nodiscard]] std::optional<Brick> strongest_claim(int stage, const Brick& child) override {
    return stages_[stage].strongest_claim(child);
  }

  void write_tables(const bp::Evidence& evidence);
  void write_transfers(const bp::Evidence& evidence);
  void write_reductions();
  void add_flags(std::vector<Reduction::Row>& rows) const;
  /// Runs a reduction whose last rows are the flags.
  std::vector<double> reduce(const Reduction& reduction);
  const std::byte* fetch(const Brick& brick, Word port, Numbers numbers);

  CodeSource& code_;
  std::vector<Word> helpers_;
  std::vector<std::pair<std::shared_ptr<const RecordShape>, Group::Kernels>> kernels_;  ///< By group.
  bool counting_ = false;
  std::vector<Word> capacities_;  ///< By link.
  std::deque<Group> groups_;
  std::deque<Stage> stages_;
  Buffer evidence_totals_;
  Workspace workspace_;  ///< After the buffers, so that its queue's work ends before they go.

  bool tables_current_ = false;
  std::vector<Launch> reset_;
  std::vector<Launch> clear_flags_;
  std::vector<Launch> clear_totals_;
  std::vector<Launch> loads_;    ///< By plane.
  std::vector<Launch> exports_;  ///< By plane.
  Reduction evidence_;
  Reduction statistics_;
  Reduction totals_;
  Reduction counts_;

  bp::Damping damping_;
  bool overflowed_ = false;
  bool underflowed_ = false;
  std::vector<std::vector<float>> marginals_;  ///< By plane; each is stale until it is asked for.
  std::vector<bool> fetched_;
  std::map<Word, std::vector<std::byte>> ports_;  ///< Those fetched since the last read-out, by address.
};

}  // namespace sg::cuda
