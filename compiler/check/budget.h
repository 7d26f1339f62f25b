#pragma once

#include <cstddef>
#include <string>

#include "grammar-dsl/limits.h"
#include "grammar-dsl/report.h"

namespace sgc {

/// Poses, defaults and imported names are copied to each use, so a small source could otherwise fill the memory.
class Budget {
 public:
  explicit Budget(Report& report) : report_(report) {}

  void spend(std::size_t terms, const sg::SourceSpan& span) {
    spent_ += terms;
    if (spent_ <= max_terms) return;
    report_.stop("too-many-terms", span,
                 "with its poses, defaults and imports written out, the grammar has more than " +
                     std::to_string(max_terms) + " names, numbers and operators",
                 "give long expressions names with `const`, and use attributes in place of many similar symbols");
  }

 private:
  Report& report_;
  std::size_t spent_ = 0;
};

}  // namespace sgc
