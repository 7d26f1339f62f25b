#pragma once

#include <cstdint>

/// A grammar past one of these is refused before the time or the memory is spent.
namespace sg::limits {

inline constexpr std::int64_t attribute_values = 10'000;  ///< Of one attribute.
inline constexpr std::int64_t planes = 200'000;           ///< Combinations of attribute values, over all symbols.
inline constexpr std::int64_t offset = 1'000'000;         ///< Grid points from a parent to its child, along one axis.
inline constexpr std::int64_t region_points = 4'000'000;  ///< In the upright box round one spread or region.
inline constexpr std::int64_t taps = 8'000'000;           ///< Over all distinct stencils.
inline constexpr std::int64_t slots = 1'000'000;          ///< Rules and their children, over all planes.
inline constexpr std::int64_t targets = 16'000'000;       ///< Planes that a slot can reach, over all slots.
inline constexpr std::int64_t candidates = 60'000'000;    ///< Values and grid points tried, over all children.
inline constexpr std::int64_t patches = 1'000'000;        ///< Grids, over the slots that can reach several.
inline constexpr std::int64_t evaluation = 400'000'000;   ///< The cost of all expressions, over all planes.
inline constexpr std::int64_t arguments = 10'000'000;     ///< Numbers that data models keep, over all planes.
inline constexpr std::int64_t errors = 50;                ///< Checking stops after these.

}  // namespace sg::limits
