#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/grammar/problem.h"

/// Edits of source text that leave the rest of it as it was written. Statements are numbered from 1, and a number
/// that names none throws sg::Error.
namespace sgc {

/// Each up to and with its semicolon.
std::vector<sg::SourceSpan> statements_in(std::string_view text);

std::string with_statement(const std::string& text, int number, const std::string& replacement);

/// A comment that ends a statement's line goes with it.
std::string without_statements(const std::string& text, std::span<const int> numbers);

/// The other rules of that symbol and condition keep their proportions, and together take what is left.
std::string with_probability(const std::string& text, int number, double probability);

struct WrittenRule {
  int number = 0;
  std::string symbol, condition;
  std::string text;                   ///< Without the probability.
  sg::SourceSpan place;               ///< Of its probability; empty where that is left out.
  std::optional<double> probability;  ///< If it is a plain number.
};
std::vector<WrittenRule> rules_in(const std::string& text);

}  // namespace sgc
