#pragma once

#include <bit>
#include <cstdint>
#include <vector>

// The base x86-64 has no instruction that counts bits. Clang 19 leaves out inline functions that only clones call.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define SG_COUNTS_BITS __attribute__((target_clones("popcnt", "default")))
#else
#define SG_COUNTS_BITS
#endif

namespace sg::turing {

using Word = std::uint64_t;
using Bits = std::vector<Word>;
inline constexpr int word_bits = 64;

inline bool has_bit(const Bits& bits, std::size_t at) { return (bits[at / word_bits] >> (at % word_bits) & 1U) != 0; }
inline void set_bit(Bits& bits, std::size_t at) { bits[at / word_bits] |= Word{1} << (at % word_bits); }

}  // namespace sg::turing
