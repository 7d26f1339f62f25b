#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <vector>

namespace sg {

/// What is wrong with a dataset, kept short: the first few faults of each kind, and a count of the rest.
class Faults {
 public:
  /// The kind completes "and 12 more ...", such as "missing masks".
  void add(const std::string& kind, const std::string& message) {
    if (++counts_[kind] <= shown_of_a_kind && lines_.size() < shown_in_all) lines_.emplace_back(kind, message);
  }

  [[nodiscard]] std::vector<std::string> lines() const {
    std::vector<std::string> lines;
    std::map<std::string, std::size_t> shown;
    for (const auto& [kind, message] : lines_) {
      lines.push_back(message);
      if (++shown[kind] == shown_of_a_kind && counts_.at(kind) > shown_of_a_kind)
        lines.back() += fmt::format(" (and {} more {})", counts_.at(kind) - shown_of_a_kind, kind);
    }
    if (lines_.size() == shown_in_all) lines.emplace_back("there may be more");
    return lines;
  }

 private:
  static constexpr std::size_t shown_of_a_kind = 3;
  static constexpr std::size_t shown_in_all = 60;

  std::vector<std::pair<std::string, std::string>> lines_;
  std::map<std::string, std::size_t> counts_;
};

}  // namespace sg
