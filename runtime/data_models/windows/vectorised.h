#pragma once

/// Also compiles a function's loops for wide vectors, chosen at load time. In a file that is compiled without
/// fused operations, the bits agree.
#if defined(__x86_64__) && defined(__GLIBC__)
#define SG_WIDE_LOOPS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define SG_WIDE_LOOPS
#endif
