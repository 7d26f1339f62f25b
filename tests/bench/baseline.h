#pragma once

namespace sg::bench {

/// The edges that one baseline sweep stands for: std.curves on 481×321 pixels.
constexpr double baseline_edges = 32.0 * 481 * 321;

/// Milliseconds for one sweep of std.curves written by hand in SIMD, on one core. It is a floor rather than a rival:
/// its bands never talk to each other, and it keeps no beliefs.
double baseline_sweep_ms();

}  // namespace sg::bench
