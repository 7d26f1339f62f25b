#pragma once

#include "runtime/turing/stored.h"

namespace sg::turing {

/// A person's work on the tests of some photos. Each change is in the file before it counts.
class Preparation {
 public:
  /// Takes up the file where it was left, and adds the photos that it lacks. The engine must outlast it. Throws Error
  /// if the file holds anything else.
  Preparation(const TrainedEngine& engine, const std::vector<Photo>& photos, std::uint64_t seed,
              std::filesystem::path file);

  [[nodiscard]] const TestSet& tests() const { return set_; }
  /// None when the test is complete.
  [[nodiscard]] std::optional<Entry> next(std::size_t test) const;
  /// The first test that is not complete, or else the last.
  [[nodiscard]] std::size_t first_open() const;

  /// These throw Error, having changed nothing.
  void answer(std::size_t test, Truth truth);
  void undo(std::size_t test);

 private:
  void store(std::size_t test, std::vector<Entry> entries);

  const TrainedEngine& engine_;
  Population population_;
  std::filesystem::path file_;
  TestSet set_;
  std::string saved_;  ///< The file as it was last seen.
};

/// Throws Error if the file holds a person's answers, which nothing may replace.
void refuse_to_replace_answers(const std::filesystem::path& file);

}  // namespace sg::turing
