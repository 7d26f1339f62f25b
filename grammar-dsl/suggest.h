#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sgc {

/// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& candidates);

/// "did you mean `EYE`?" for the closest candidate, or else `otherwise`.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates,
                         const std::string& otherwise = "");

/// "`a`, `b` or `c`", shortened if there are many.
std::string list_of(const std::vector<std::string>& words, std::string_view conjunction = "or");

}  // namespace sgc
