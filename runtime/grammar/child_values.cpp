#include "runtime/grammar/child_values.h"

#include <cmath>
#include <map>
#include <numbers>
#include <optional>

#include "runtime/grammar/cost.h"
#include "runtime/grammar/grid.h"
#include "runtime/grammar/pose.h"

namespace sg {
namespace {

using Op = Expression::Op;
using Kind = Attribute::Kind;
using Distribution = std::map<double, double>;  ///< From a value to its probability.

constexpr double edge = 1e-9;
/// A map entry costs about as much as trying this many grid points.
constexpr double entry_cost = 4;
constexpr double comparisons_per_point = 32;
constexpr double terms_per_point = 8;

/// Works out a VALUE for one attribute of a child.
///
/// A scale is not linear in its pixels, nor a direction in its index, so these two are read as a position among the
/// child's values (`indexed`), down to the first operator that needs plain numbers.
class ValueReader {
 public:
  ValueReader(const Model& model, int parent_plane, int symbol, int attribute, Allowance& candidates, double sigmas)
      : plain_{&model, parent_plane},
        scope_(plain_),
        attribute_(&model.grammar->symbols[symbol].attributes[attribute]),
        values_(model.symbols[symbol].values[attribute]),
        count_(static_cast<int>(values_.size())),
        candidates_(&candidates),
        sigmas_(sigmas) {
    if (attribute_->kind == Kind::Angle) scope_ = {&model, parent_plane, static_cast<double>(count_), true};
  }

  ValueChoice choose(const Expression& expression) {
    const bool indexed = attribute_->kind == Kind::Scale || attribute_->kind == Kind::Direction;
    ValueChoice choice;
    std::map<int, double> options;
    for (const auto& [value, probability] : read(expression, indexed)) {
      const double index = snap(value);
      (index >= 0 && index < count_ ? options[static_cast<int>(index)] : choice.outside) += probability;
    }
    for (const auto& [index, probability] : options) choice.options.push_back({index, probability});
    if (options.size() == 1 && choice.outside == 0) choice.options[0].probability = 1;
    return choice;
  }

 private:
  /// Names are numbered as they first appear, so only an attribute that shares some with another needs a search.
  [[nodiscard]] double index_of_name(double name) const {
    const double guess = name - values_.front();
    if (guess >= 0 && guess < count_ && values_[static_cast<int>(guess)] == name) return guess;
    candidates_->spend(std::floor(count_ / comparisons_per_point), attribute_->span);
    return static_cast<double>(std::ranges::find(values_, name) - values_.begin());
  }

  [[nodiscard]] double snap(double value) const {
    switch (attribute_->kind) {
      // Wrapping first makes a half step round the same way from every angle.
      case Kind::Angle:
        return apply(Op::Remainder, round_to_grid(apply(Op::Remainder, value, count_)), count_);
      case Kind::Named:
        return index_of_name(value);
      case Kind::Integer:
        return round_to_grid(value) - values_.front();
      default:
        return round_to_grid(value);
    }
  }

  Distribution read(const Expression& e, bool indexed) {
    switch (e.op) {
      case Op::Choice:
        return choice(e, indexed);
      case Op::Uniform:
        return uniform(e, indexed);
      case Op::Normal:
        return normal(e, indexed);
      case Op::Clamp:
        return clamp(e, indexed);
      case Op::Any:
        return any(e, indexed);
      case Op::Near:
        return near(e);
      default:
        break;
    }
    if (indexed) return position(e);
    if (!uses_any(e, {Op::Choice, Op::Uniform, Op::Normal, Op::Clamp, Op::Any, Op::Near}))
      return {{finite_value(scope_, e), 1}};
    return arithmetic(e, false);
  }

  /// The distribution of f(a, b) for independent a and b, where f gives a distribution.
  template <class F>
  Distribution mix(const Expression& e, const Distribution& as, const Distribution& bs, const F& f) {
    candidates_->spend(entry_cost * static_cast<double>(as.size() * bs.size()), e.span);
    Distribution result;
    for (const auto& [a, p] : as)
      for (const auto& [b, q] : bs)
        for (const auto& [value, r] : f(a, b)) result[value] += p * q * r;
    return result;
  }

  template <class F>
  Distribution combine(const Expression& e, const Distribution& as, const Distribution& bs, const F& f) {
    return mix(e, as, bs,
               [&](double a, double b) { return std::array{std::pair(require_finite(scope_, e.span, f(a, b)), 1.0)}; });
  }

  template <class F>
  Distribution transform(const Expression& e, const Distribution& as, const F& f) {
    return combine(e, as, {{0, 1}}, [&](double a, double) { return f(a); });
  }

  Distribution arithmetic(const Expression& e, bool indexed) {
    Distribution result = read(e.operands[0], indexed);
    if (e.operands.size() == 1) return transform(e, result, [&](double a) { return apply(e.op, a, a); });
    for (std::size_t i = 1; i < e.operands.size(); i++)
      result = combine(e, result, read(e.operands[i], indexed), [&](double a, double b) { return apply(e.op, a, b); });
    return result;
  }

  [[nodiscard]] bool mentions_scale(const Expression& e) const {
    return find_part(e, [&](const Expression& part) { return scope_.is_attribute(part, Kind::Scale); }) != nullptr;
  }

  /// Which operand of `s ± n` or `n + s` is the size, if the expression has that form.
  [[nodiscard]] std::optional<int> moved_size(const Expression& e) const {
    if (e.op != Op::Add && e.op != Op::Subtract) return std::nullopt;
    const int size = e.op == Op::Add && mentions_scale(e.operands[1]) ? 1 : 0;
    if (mentions_scale(e.operands[1 - size]) || !is_size(e.operands[size])) return std::nullopt;
    return size;
  }

  [[nodiscard]] bool is_size(const Expression& e) const {
    if (e.op == Op::Choice || e.op == Op::Uniform || e.op == Op::Normal || e.op == Op::Clamp) return mentions_scale(e);
    return scope_.is_attribute(e, Kind::Scale) || moved_size(e).has_value();
  }

  Distribution position(const Expression& e) {
    if (attribute_->kind == Kind::Direction) {
      if (!scope_.is_attribute(e, Kind::Direction) || scope_.value_count(e) == count_) return read(e, false);
      return directions_near(e, parent_direction(e), -1);
    }
    const auto index_of = [&](double pixels) {
      candidates_->spend(std::floor(cost_of(attribute_->arguments) / terms_per_point), e.span);
      return size_index(*scope_.model, *attribute_, pixels);
    };
    if (e.op == Op::Min || e.op == Op::Max) return arithmetic(e, true);
    const std::optional<int> size = moved_size(e);
    if (!size) return transform(e, read(e, false), index_of);
    return combine(e, read(e.operands[*size], true), read(e.operands[1 - *size], false), [&](double index, double by) {
      if (std::abs(by - std::round(by)) < edge) return apply(e.op, index, std::round(by));
      return index_of(apply(e.op, values_.front() * std::exp2(index / index_of(2 * values_.front())), by));
    });
  }

  Distribution choice(const Expression& e, bool indexed) {
    std::vector<double> weights;
    for (std::size_t i = 1; i < e.operands.size(); i += 2)
      weights.push_back(probability_value(plain_, e.operands[i], "this probability"));
    normalise_choice(plain_, e.span, weights);
    Distribution result;
    for (std::size_t i = 0; i < weights.size(); i++)
      for (const auto& [value, p] : read(e.operands[2 * i], indexed)) result[value] += weights[i] * p;
    return result;
  }

  /// The whole steps within `reach` of `centre`, or else the nearest one. A sigma of 0 weighs them equally.
  Distribution steps(const Expression& e, double centre, double reach, double sigma) {
    const double first = std::ceil(centre - reach - edge);
    const double count = std::floor(centre + reach + edge) - first + 1;
    if (count < 1) return {{round_to_grid(centre), 1}};
    candidates_->spend(entry_cost * count * (count > 1e6 ? count : 1), e.span);
    Distribution result;
    double total = 0;
    for (int i = 0; i < static_cast<int>(count); i++) {
      const double z = sigma > edge ? (first + i - centre) / sigma : 0;
      const double weight = std::exp(-z * z / 2);
      result[first + i] += weight;
      total += weight;
    }
    for (auto& [value, weight] : result) weight /= total;
    return result;
  }

  Distribution uniform(const Expression& e, bool indexed) {
    return mix(e, read(e.operands[0], indexed), read(e.operands[1], indexed), [&](double low, double high) {
      check_range(plain_, e.span, low, high);
      return steps(e, (low + high) / 2, (high - low) / 2, 0);
    });
  }

  Distribution normal(const Expression& e, bool indexed) {
    const double sigma = non_negative_value(scope_, e.operands[1], "sigma");
    return mix(e, read(e.operands[0], indexed), {{sigma, 1}},
               [&](double mean, double) { return steps(e, mean, sigmas_ * sigma, sigma); });
  }

  Distribution clamp(const Expression& e, bool indexed) {
    Distribution inner = read(e.operands[0], indexed);
    if (attribute_->kind == Kind::Angle || attribute_->kind == Kind::Named) return inner;
    const double low = indexed ? 0 : values_.front();
    const double high = indexed ? count_ - 1 : values_.back();
    return transform(e, inner, [&](double value) { return std::clamp(value, low, high); });
  }

  Distribution any(const Expression& e, bool indexed) {
    candidates_->spend(entry_cost * count_, e.span);
    Distribution result;
    for (int i = 0; i < count_; i++) result[indexed ? i : values_[i]] = 1.0 / count_;
    return result;
  }

  [[nodiscard]] Vector3 parent_direction(const Expression& attribute) const {
    return direction_vector(scope_.value_count(attribute), static_cast<int>(scope_.value(attribute)));
  }

  /// The child's directions within so many degrees, equally, or else the nearest one.
  Distribution directions_near(const Expression& e, const Vector3& centre, double degrees) {
    candidates_->spend(entry_cost * count_, e.span);
    const double least = degrees < 0 ? 2 : std::cos(std::min(degrees, 180.0) * std::numbers::pi / 180) - edge;
    Distribution result;
    std::pair<double, int> nearest{-2, 0};
    for (int i = 0; i < count_; i++) {
      const double cosine = dot(centre, direction_vector(count_, i));
      if (cosine >= least) result[i] = 1;
      if (cosine > nearest.first + edge) nearest = {cosine, i};
    }
    if (result.empty()) result[nearest.second] = 1;
    for (auto& [index, weight] : result) weight /= static_cast<double>(result.size());
    return result;
  }

  Distribution near(const Expression& e) {
    const Expression& centre = e.operands[0];
    const double degrees = non_negative_value(plain_, e.operands[1], "the angle");
    if (attribute_->kind != Kind::Direction)
      return mix(e, read(centre, false), {{std::min(degrees, 180 - 1e-6) * count_ / 360, 1}},
                 [&](double angle, double reach) { return steps(e, angle, reach, 0); });
    if (scope_.is_attribute(centre, Kind::Direction)) return directions_near(e, parent_direction(centre), degrees);
    return mix(e, read(centre, true), {{degrees, 1}}, [&](double value, double) -> Distribution {
      const double index = round_to_grid(value);
      if (index < 0 || index >= count_) return {{index, 1}};
      return directions_near(e, direction_vector(count_, static_cast<int>(index)), degrees);
    });
  }

  Scope plain_;
  Scope scope_;  ///< For an angle, it counts in the child's steps.
  const Attribute* attribute_;
  std::span<const double> values_;
  int count_;
  Allowance* candidates_;
  double sigmas_;
};

}  // namespace

ValueChoice choose_value(const Model& model, int parent_plane, const Child& child, int attribute, Allowance& candidates,
                         double sigmas) {
  return ValueReader(model, parent_plane, child.symbol, attribute, candidates, sigmas)
      .choose(child.attributes[attribute]);
}

}  // namespace sg
