#include <bit>

#include "runtime/cuda/solver.h"

// The tasks that a solver writes once for each set of numbers and of observed planes.
namespace sg::cuda {

void Solver::write_tables(const bp::Evidence& evidence) {
  Queue& queue = workspace_.queue;
  queue.wait();
  groups_.clear();
  stages_.clear();
  queue.restart(helpers_, workspace_.flags);
  for (GroupArrays& group : workspace_.groups) group.layout = queue.table(group.front.record());
  const Word one = queue.table(std::array{workspace_.number(1)});
  for (std::size_t plane = 0; plane < evidence.size(); plane++) {
    const bool observed = !evidence[plane].empty();
    workspace_.planes[plane].likelihood = observed ? workspace_.likelihoods[plane] : one;
    workspace_.planes[plane].likelihood_mask = observed ? -1 : 0;
  }
  for (int index = 0; const auto& [shape, kernels] : kernels_)
    groups_.emplace_back(workspace_, index++, *shape, kernels);
  for (int index = 0; index < std::ssize(workspace_.schedule->stages); index++)
    stages_.emplace_back(workspace_, index, capacities_);
  write_transfers(evidence);
  write_reductions();

  Fills reset;
  Fills totals;
  Fills flags;
  // Even a warm start begins without true edges, since the stages are new.
  for (const Stage& stage : stages_) stage.describe_reset(reset);
  queue.push(reset.prepare(queue));
  for (const Group& group : groups_) {
    group.describe_reset(reset);
    group.describe_totals(totals);
  }
  flags.add(workspace_.flags, Workspace::flag_bytes, 0);
  reset_ = reset.prepare(queue);
  clear_totals_ = totals.prepare(queue);
  clear_flags_ = flags.prepare(queue);
  tables_current_ = true;
}

void Solver::write_transfers(const bp::Evidence& evidence) {
  Queue& queue = workspace_.queue;
  const auto row_bytes = [&](int plane) { return workspace_.group_of(plane).front.threads * Word{sizeof(double)}; };
  Word bytes = 0;
  for (int plane = 0; plane < std::ssize(evidence); plane++)
    bytes += evidence[plane].empty() ? 0 : 2 * row_bytes(plane);
  if (bytes > evidence_totals_.bytes())
    evidence_totals_ = Buffer(workspace_.device, workspace_.budget, bytes, "the sums of the evidence");

  loads_.assign(evidence.size(), {});
  exports_.clear();
  std::vector<Reduction::Row> rows;
  Word totals = evidence_totals_.address();
  for (int plane = 0; plane < std::ssize(evidence); plane++) {
    const GroupArrays& group = workspace_.group_of(plane);
    TaskWords<ExportTask> out(group.front.grid.count());
    out[ExportTask::Layout] = group.layout;
    out[ExportTask::In] = workspace_.planes[plane].belief;
    out[ExportTask::Out] = workspace_.raster;
    exports_.push_back(queue.prepare(Helper::Export, std::vector{out}));
    if (evidence[plane].empty()) continue;

    TaskWords<EvidenceTask> in(group.front.threads);
    in[EvidenceTask::Layout] = group.layout;
    in[EvidenceTask::In] = workspace_.raster;
    in[EvidenceTask::Out] = workspace_.likelihoods[plane];
    const double cap = certainty_cap(workspace_.model->planes[plane], workspace_.numbers);
    in[EvidenceTask::Cap] = std::bit_cast<Word>(cap);
    in[EvidenceTask::Certain] = encode_log(workspace_.numbers, cap);
    in[EvidenceTask::Totals] = totals;
    loads_[plane] = queue.prepare(Helper::Evidence, std::vector{in});
    for (const auto kind : {Reduction::Kind::SumDoubles, Reduction::Kind::LargestDouble})
      rows.push_back({std::exchange(totals, totals + row_bytes(plane)), group.front.threads, kind});
  }
  evidence_ = Reduction(queue, std::move(rows));
}

void Solver::add_flags(std::vector<Reduction::Row>& rows) const {
  for (int flag = 0; flag < Flag::Fields; flag++) rows.push_back({workspace_.flags + flag * Word{sizeof(float)}, 1});
}

void Solver::write_reductions() {
  std::vector<Reduction::Row> statistics;
  std::vector<Reduction::Row> totals;
  std::vector<Reduction::Row> counts;
  for (const Group& group : groups_) {
    group.describe_statistics(statistics);
    group.describe_totals(totals);
    if (counting_) group.describe_counts(counts);
  }
  for (const Stage& stage : stages_) stage.describe_totals(totals);
  add_flags(statistics);
  add_flags(totals);
  statistics_ = Reduction(workspace_.queue, std::move(statistics));
  totals_ = Reduction(workspace_.queue, std::move(totals));
  counts_ = Reduction(workspace_.queue, std::move(counts));
}

}  // namespace sg::cuda
