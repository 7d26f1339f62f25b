#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/data_models/data_model.h"

namespace sg::em {

/// A number in the source that learning may change.
struct Unknown {
  std::string name;  ///< Such as "root of CURVE".
  SourceSpan span;   ///< Empty, at the end of its rule, for a probability that the source omits.
  double start = 0;
  bool degrees = false;
  bool share = false;  ///< Every use is a probability, or a fixed multiple of it is.
  std::vector<Expression*> uses;
};

/// A probability that is `coefficient` times a share.
struct Multiple {
  int unknown = 0;
  double coefficient = 1;
};

/// The name of one of an observation's arguments if its data model can fit it, and otherwise empty.
std::string fitted_argument(const DataModelKind& kind, const Observation& observation, std::size_t index);

/// A grammar whose learnable numbers can be changed in place.
class Unknowns {
 public:
  /// The roots of `held_roots` stay. A constant that the model has at another value than the source keeps that value.
  Unknowns(const Model& model, const DataModelRegistry& registry, const std::set<int>& held_roots = {});
  Unknowns(const Unknowns&) = delete;
  Unknowns& operator=(const Unknowns&) = delete;

  [[nodiscard]] const std::vector<Unknown>& all() const { return all_; }
  /// Constants whose source does not say their value.
  [[nodiscard]] const std::vector<int>& overridden() const { return overridden_; }
  /// Params that nothing can fit.
  [[nodiscard]] const std::vector<int>& held_params() const { return held_params_; }

  [[nodiscard]] double value(int unknown) const { return all_[unknown].uses[0]->value; }
  void set(int unknown, double value);
  [[nodiscard]] std::vector<double> values() const;
  void set_values(std::span<const double> values);
  void set_weights_file(int symbol, std::string name);

  /// For evaluating expressions with the present numbers. Its roots, rules and slots are out of date.
  [[nodiscard]] const Model& scope() const { return scope_; }
  [[nodiscard]] const Grammar& grammar() const { return *grammar_; }
  /// A model with the present numbers. Throws GrammarError.
  [[nodiscard]] std::shared_ptr<const Model> resolve() const;

  /// Adds the unknowns that an expression depends on.
  void collect(const Expression& expression, std::set<int>& found) const;
  [[nodiscard]] std::optional<Multiple> as_multiple(int plane, const Expression& probability) const;

 private:
  class Finder;
  using Key = std::tuple<int, int, int>;
  static Key key_of(const SourceSpan& span) { return {span.file, span.offset, span.length}; }

  /// The unknown that an expression is, if it is just that.
  [[nodiscard]] std::optional<int> find(const Expression& expression) const;

  std::shared_ptr<Grammar> grammar_;
  Model scope_;
  std::vector<Unknown> all_;
  std::map<Key, int> by_span_;
  std::vector<int> overridden_;
  std::vector<int> held_params_;
};

}  // namespace sg::em
