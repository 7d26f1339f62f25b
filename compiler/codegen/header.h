#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/grammar/model.h"

namespace sgc::codegen {

/// What a compiled grammar offers to C and C++.
class Interface {
 public:
  /// `built_in` lists the runtime's data models; the header links those that the grammar names.
  Interface(const sg::Model& model, const std::string& name, const std::vector<std::string>& built_in, bool gpu);

  /// The C++ namespace, and the prefix of the C names.
  [[nodiscard]] const std::string& identifier() const { return identifier_; }
  /// The one function that the library exports.
  [[nodiscard]] std::string entry() const { return identifier_ + "_compiled"; }
  /// Changes when the header must change: with the symbols' names and order, and with their data models.
  [[nodiscard]] std::uint64_t signature() const;
  [[nodiscard]] std::string header() const;

 private:
  [[nodiscard]] std::string describe(int symbol) const;
  [[nodiscard]] std::string introduction() const;

  const sg::Model& model_;
  std::string identifier_;
  std::vector<std::string> symbols_;
  std::vector<std::string> linked_models_;
};

}  // namespace sgc::codegen
