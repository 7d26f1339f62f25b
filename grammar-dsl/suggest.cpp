#include "grammar-dsl/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "grammar-dsl/report.h"

namespace sgc {
namespace {

constexpr std::size_t longest_word = 63;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// Edits between two words, ignoring case; swapping two neighbours is one edit.
std::size_t distance(std::string_view a, std::string_view b) {
  std::array<std::array<std::size_t, longest_word + 1>, 3> rows{};
  for (std::size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& candidates) {
  if (word.size() > longest_word) return std::nullopt;
  std::optional<std::string> best;
  std::size_t fewest = last_part(word).size() / 3 + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > longest_word || candidate == word) continue;
    // A right name under a wrong or missing prefix is as good a match as any.
    const std::size_t edits = last_part(candidate) == last_part(word) ? 0 : distance(word, candidate);
    if (edits < fewest) {
      fewest = edits;
      best = candidate;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates,
                         const std::string& otherwise) {
  const auto best = closest(word, candidates);
  return best ? fmt::format("did you mean {}?", quote(*best)) : otherwise;
}

std::string list_of(const std::vector<std::string>& words, std::string_view conjunction) {
  constexpr std::size_t most = 16;
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i == most) return fmt::format("{} {} {} more", text, conjunction, words.size() - most);
    if (i > 0) text += i + 1 == words.size() ? fmt::format(" {} ", conjunction) : ", ";
    text += quote(words[i]);
  }
  return text;
}

}  // namespace sgc
