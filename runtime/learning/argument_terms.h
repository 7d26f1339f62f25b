#pragma once

#include "runtime/learning/objective.h"
#include "runtime/scenes/runner.h"

namespace sg::em {

/// The data models whose arguments hold unknowns.
class ArgumentTerms {
 public:
  ArgumentTerms(const Unknowns& unknowns, const DataModelRegistry& registry);

  [[nodiscard]] bool empty() const { return fits_.empty(); }
  /// How many numbers append_statistics() appends.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// What an image and its marginals say about the arguments. The statistics of several images add up.
  void append_statistics(const Image& image, const Engine& engine, std::vector<double>& numbers) const;
  [[nodiscard]] std::vector<Term> terms(std::span<const double> statistics) const;

 private:
  /// Planes whose fitted arguments are the same.
  struct Fit {
    const DataModelKind* kind = nullptr;
    std::vector<int> planes;
    std::set<int> unknowns;
    std::size_t first = 0;
    std::size_t size = 0;
  };

  const Unknowns* unknowns_;
  std::vector<Fit> fits_;
  std::size_t size_ = 0;
};

}  // namespace sg::em
