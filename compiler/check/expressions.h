#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/check/context.h"
#include "compiler/check/terms.h"

namespace sgc {

/// Looks up the names in expressions and checks their kinds. After an error it returns a stand-in.
class ExpressionChecker {
 public:
  /// For expressions that may use constants only.
  explicit ExpressionChecker(Context& context) : context_(context) {}
  /// For expressions that may also use a brick's attributes.
  ExpressionChecker(Context& context, const sg::Symbol& brick) : context_(context), brick_(&brick) {}

  /// An expression with one numeric value for each brick.
  [[nodiscard]] sg::Expression number(const Term& term) const { return number(term, nullptr); }
  /// The value of a child's attribute, which may be random.
  [[nodiscard]] sg::Expression value(const Term& term, const sg::Attribute& target) const;
  /// The value that a child's attribute takes from its parent, if the parent has one of that name.
  [[nodiscard]] std::optional<sg::Expression> inherited(const sg::Attribute& target, const sg::SourceSpan& child) const;
  /// Whether a name stands for a number here.
  [[nodiscard]] bool knows(const Term& name) const;

 private:
  // `target` is the child's attribute being set; where it is null, nothing may be random.
  [[nodiscard]] sg::Expression number(const Term& term, const sg::Attribute* target) const;
  [[nodiscard]] sg::Expression name(const Term& term, const sg::Attribute* target) const;
  [[nodiscard]] sg::Expression operation(const Term& term, const sg::Attribute* target) const;
  [[nodiscard]] sg::Expression call(const Term& term, const sg::Attribute* target) const;
  [[nodiscard]] sg::Expression random(const Term& term, const sg::Attribute* target) const;
  [[nodiscard]] sg::Expression choice(const Term& term, const sg::Attribute& target) const;
  /// One of the names of `set`.
  [[nodiscard]] sg::Expression named(const Term& term, const sg::Attribute& set, bool may_be_random) const;
  [[nodiscard]] sg::Expression named_attribute(int index, const sg::Attribute& set, const sg::SourceSpan& span) const;

  [[nodiscard]] std::optional<int> attribute(const std::string& name) const;
  [[nodiscard]] std::optional<int> attribute_with_names(const Term& term) const;
  [[nodiscard]] std::vector<std::string> names_of(const sg::Attribute& set) const;
  [[nodiscard]] sg::Expression misplaced_random(const Term& term) const;
  [[nodiscard]] sg::Expression fail(std::string id, const sg::SourceSpan& span, std::string message,
                                    std::string fix) const;

  Context& context_;
  const sg::Symbol* brick_ = nullptr;
};

/// The names of a symbol's attributes.
std::vector<std::string> attribute_names(const sg::Symbol& symbol);

/// The place of an attribute among a symbol's.
std::optional<int> find_attribute(const sg::Symbol& symbol, const std::string& name);

}  // namespace sgc
