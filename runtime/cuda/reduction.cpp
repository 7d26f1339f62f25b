#include "runtime/cuda/reduction.h"

#include <algorithm>
#include <numeric>

namespace sg::cuda {
namespace {

/// Copying this many doubles takes no longer than another launch.
constexpr Word few_values = 2048;

Word total_length(const std::vector<Reduction::Row>& rows) {
  Word length = 0;
  for (const Reduction::Row& row : rows) length += row.length;
  return length;
}

}  // namespace

Reduction::Reduction(Queue& queue, std::vector<Row> rows) : remaining_(std::move(rows)) {
  if (remaining_.empty()) return;
  do {
    const std::vector<Row> inputs = remaining_;
    for (Row& row : remaining_) row.length = divide_up(row.length, FoldTask::width);
    Word out = queue.reserve(total_length(remaining_));
    std::vector<TaskWords<FoldTask>> reals;
    std::vector<TaskWords<FoldTask>> doubles;
    for (std::size_t i = 0; i < inputs.size(); i++) {
      Row& row = remaining_[i];
      auto& task = (row.kind == Kind::TakeReals ? reals : doubles).emplace_back(row.length);
      task[FoldTask::In] = inputs[i].address;
      task[FoldTask::Length] = inputs[i].length;
      task[FoldTask::Largest] = row.kind == Kind::LargestDouble ? 1 : 0;
      task[FoldTask::Out] = row.address = std::exchange(out, out + row.length * Word{sizeof(double)});
      if (row.kind == Kind::TakeReals) row.kind = Kind::SumDoubles;
    }
    launches_.push_back(queue.prepare(Helper::FoldReals, reals));
    launches_.push_back(queue.prepare(Helper::FoldDoubles, doubles));
  } while (total_length(remaining_) > few_values + std::ssize(remaining_));
}

std::vector<double> Reduction::run(Queue& queue) const {
  if (remaining_.empty()) return {};
  queue.push(launches_);
  std::vector<double> parts(total_length(remaining_));
  queue.download(parts, remaining_[0].address);
  std::vector<double> results;
  results.reserve(remaining_.size());
  for (auto first = parts.begin(); const Row& row : remaining_) {
    const auto end = first + row.length;
    results.push_back(row.kind == Kind::LargestDouble ? *std::max_element(first, end)
                                                      : std::accumulate(first, end, 0.0));
    first = end;
  }
  return results;
}

}  // namespace sg::cuda
