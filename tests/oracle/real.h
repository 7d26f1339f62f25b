#pragma once

#include <cmath>
#include <numbers>

namespace sg::oracle {

/// A number of at least 0 with a double's precision and no practical limit of range.
class Real {
 public:
  Real() = default;
  Real(double value) : Real(value, 0) {}

  static Real exp(double nats) {
    const double blocks = std::round(nats / block_nats);
    return {std::exp(nats - blocks * block_nats), blocks};
  }
  [[nodiscard]] double log() const { return std::log(mantissa_) + blocks_ * block_nats; }
  [[nodiscard]] double value() const { return blocks_ == 0 ? mantissa_ : std::exp(log()); }
  [[nodiscard]] bool is_zero() const { return mantissa_ == 0; }
  [[nodiscard]] Real sqrt() const {
    const double half = std::floor(blocks_ / 2);
    return {std::sqrt(2 * half == blocks_ ? mantissa_ : mantissa_ * block), half};
  }

  friend Real operator*(Real a, Real b) { return {a.mantissa_ * b.mantissa_, a.blocks_ + b.blocks_}; }
  friend Real operator/(Real a, Real b) { return {a.mantissa_ / b.mantissa_, a.blocks_ - b.blocks_}; }
  friend Real operator+(Real a, Real b) {
    if (a.blocks_ == b.blocks_) return {a.mantissa_ + b.mantissa_, a.blocks_};
    if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
    const Real large = a.blocks_ > b.blocks_ ? a : b;
    const Real small = a.blocks_ > b.blocks_ ? b : a;
    if (large.blocks_ - small.blocks_ > 1) return large;
    return {large.mantissa_ + small.mantissa_ / block, large.blocks_};
  }
  Real& operator+=(Real other) { return *this = *this + other; }

 private:
  static constexpr double block = 0x1p256;
  static constexpr double half_block = 0x1p128;
  static constexpr double block_nats = 256 * std::numbers::ln2;

  Real(double mantissa, double blocks) : mantissa_(mantissa), blocks_(mantissa == 0 ? 0 : blocks) {
    for (; mantissa_ >= half_block && std::isfinite(mantissa_); blocks_++) mantissa_ /= block;
    for (; mantissa_ < 1 / half_block && mantissa_ > 0; blocks_--) mantissa_ *= block;
  }

  // The value is mantissa_ × block^blocks_.
  double mantissa_ = 0;
  double blocks_ = 0;
};

/// A fraction that is never reduced, so that ∞ is exact and a contradiction shows as 0/0.
struct Odds {
  Real on = 1;
  Real off = 1;

  /// ±inf forces a brick, and counts as the probability of that condition.
  static Odds of_evidence(double nats) {
    if (std::isinf(nats)) return nats > 0 ? Odds{1, 0} : Odds{0, 1};
    return {Real::exp(nats), 1};
  }
  [[nodiscard]] Odds inverse() const { return {off, on}; }
  [[nodiscard]] Real total() const { return on + off; }

  friend Odds operator*(const Odds& a, const Odds& b) { return {a.on * b.on, a.off * b.off}; }
  friend Odds operator+(const Odds& a, const Odds& b) { return {a.on * b.off + b.on * a.off, a.off * b.off}; }
  /// The odds of "a or b".
  friend Odds operator|(const Odds& a, const Odds& b) { return {a.on * b.total() + a.off * b.on, a.off * b.off}; }
};

}  // namespace sg::oracle
