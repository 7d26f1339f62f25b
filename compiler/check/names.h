#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/budget.h"
#include "compiler/check/modules.h"

namespace sgc {

/// What each file can call by name: its own declarations and those of its imports.
///
/// Constants, poses and symbols are each numbered in the order of the modules, and within one in source order.
class Names {
 public:
  enum class Space { Constant, Pose, Symbol, Alias };

  /// Reports names that are declared twice.
  Names(Report& report, Budget& budget, std::span<const Module> modules);

  /// Looks a name up from the file that it is written in.
  [[nodiscard]] std::optional<int> find(Space space, const syntax::Word& name) const;
  /// As `find` for a pose or a symbol, but reports a name that is unknown.
  [[nodiscard]] std::optional<int> require(Space space, const syntax::Word& name) const;
  /// Reports an unknown name, unless an earlier error may explain it. `others` are further names that would be valid.
  void report_unknown(Space space, const syntax::Word& name, std::vector<std::string> others,
                      const std::string& fix) const;
  /// A declared name as the main file writes it, such as p.EYE.
  [[nodiscard]] std::string full_name(const syntax::Word& declared) const;

 private:
  struct Entry {
    int index = 0;  ///< For an alias, a file.
    sg::SourceSpan span;
    std::optional<sg::SourceSpan> rival;  ///< Another imported pose of this name.
  };
  using Table = std::map<std::string, Entry, std::less<>>;

  void merge(int file, const Module::Import& import);
  void declare(Space space, const syntax::Word& name, int index);
  void choose_prefixes();
  [[nodiscard]] const Entry* entry(Space space, const syntax::Word& name) const;
  [[nodiscard]] const Table& table(int file, Space space) const { return tables_[file][static_cast<int>(space)]; }
  Table& table(int file, Space space) { return tables_[file][static_cast<int>(space)]; }

  Report& report_;
  Budget& budget_;
  std::span<const Module> modules_;
  std::vector<std::array<Table, 4>> tables_;  ///< By file, then by space.
  std::vector<std::string> prefixes_;         ///< By file.
};

}  // namespace sgc
