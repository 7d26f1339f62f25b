#pragma once

#include <cstdint>

#include "tests/fuzz/targets/target.h"

namespace sg::fuzz {

/// The input with a few of its numbers, words, lines or bytes changed, often for pieces of the seeds. Unlike changes to
/// bytes alone, most of these get past the syntax.
std::string mutated(std::string input, const Seeds& seeds, std::uint32_t seed);

}  // namespace sg::fuzz
