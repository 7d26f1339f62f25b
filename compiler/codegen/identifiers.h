#pragma once

#include <set>
#include <string>
#include <string_view>

namespace sgc::codegen {

/// Turns users' names into identifiers of C and C++ that differ from one another.
class Identifiers {
 public:
  explicit Identifiers(std::set<std::string> taken = {}) : taken_(std::move(taken)) {}

  /// Letters stay, in any script that compilers accept. Anything else becomes `_`, and a keyword gains one.
  std::string make(std::string_view name);

 private:
  std::set<std::string> taken_;
};

/// As Identifiers::make, for a namespace: it must not be the name of anything in the C library either.
std::string global_identifier(std::string_view name);

/// Text that is safe within a line comment.
std::string comment_text(std::string_view text);

}  // namespace sgc::codegen
