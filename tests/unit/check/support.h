#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "compiler/check/load.h"
#include "grammar-dsl/diagnostics.h"

namespace check_tests {

inline std::string read(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// The diagnostics that a call throws, or "" if it throws none.
template <class Call>
std::string errors_of(const Call& call) {
  try {
    call();
    return "";
  } catch (const sg::GrammarError& error) {
    return sgc::render(error.problems, error.files, false);
  }
}

inline std::string source_of(const sg::Grammar& grammar, const sg::SourceSpan& span) {
  return grammar.files.at(span.file).text.substr(span.offset, span.length);
}

/// Each expression's source, with "default 0" for one that was left out, and a semicolon after each.
inline std::string sources_of(const sg::Grammar& grammar, const std::vector<sg::Expression>& expressions) {
  std::ostringstream text;
  for (const sg::Expression& expression : expressions) {
    if (expression.span.length == 0) text << "default " << expression.value;
    text << source_of(grammar, expression.span) << ';';
  }
  return text.str();
}

}  // namespace check_tests
