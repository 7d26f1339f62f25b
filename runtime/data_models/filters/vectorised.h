#pragma once

/// Also compiles a function's loops for wide vectors, chosen at load time. Without fused operations the bits agree.
#if defined(__x86_64__) && defined(__GLIBC__)
#define SG_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define SG_VECTORISED
#endif
