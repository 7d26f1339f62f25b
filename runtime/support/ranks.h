#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace sg {

/// The processes that share one job. All of them must make the same calls in the same order.
class Ranks {
 public:
  using Bytes = std::vector<std::byte>;

  virtual ~Ranks() = default;
  [[nodiscard]] virtual int count() const = 0;
  /// From 0. Rank 0 speaks to the user, and writes the results that all have in common.
  [[nodiscard]] virtual int rank() const = 0;
  /// Gives every rank what each rank passed, in the order of the ranks.
  [[nodiscard]] virtual std::vector<Bytes> exchange(const Bytes& mine) const = 0;

  [[nodiscard]] bool leads() const { return rank() == 0; }
  [[nodiscard]] bool owns(std::size_t item) const { return item % count() == static_cast<std::size_t>(rank()); }
};

/// This process alone.
std::shared_ptr<const Ranks> one_rank();

/// Runs work(item) on the rank that owns each item. Every rank then sees take(item, result) for all the items in
/// order, so a sum has the same bits on any number of ranks. Only a few results are held at a time.
/// If the work throws on one rank, all throw: Cancelled as it is, and anything else as an Error with its message.
void share_items(const Ranks& ranks, std::size_t items, const std::function<std::vector<double>(std::size_t)>& work,
                 const std::function<void(std::size_t, std::span<const double>)>& take);

/// The element-wise sum of share_items' results, which must be equally long.
std::vector<double> sum_items(const Ranks& ranks, std::size_t items,
                              const std::function<std::vector<double>(std::size_t)>& work);

/// Runs the work on rank 0 while the others wait. If it throws, all do.
void on_first_rank(const Ranks& ranks, const std::function<void()>& work);

}  // namespace sg
