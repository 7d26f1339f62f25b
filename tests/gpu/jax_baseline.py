"""Times std.curves in hand-vectorised JAX, on the problems that `sg_gpu_check bench FOLDER` saves.

usage: python jax_baseline.py FOLDER

The baseline is given every advantage: the best of several dampings, the fewest iterations whose score
comes within 0.003 of sgc's, no convergence test, and inputs that are already on the device.
"""

import statistics
import sys
import time
from functools import partial
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "bench"))
import flooding

MOST_ITERATIONS = 600


def shifted(plane, dx, dy, outside):
    return jax.lax.pad(plane, jnp.float32(outside), [(dy, -dy, 0), (dx, -dx, 0)])


def iterate(ratio, keep, state):
    fresh = flooding.iterate(ratio, state, shifted)
    damp = partial(jax.tree.map, partial(flooding.damped, jnp))
    if keep == "ink":
        return (*fresh[:2], damp(state[2], fresh[2]))
    return damp(state, fresh) if keep == "all" else fresh


start = partial(flooding.start, jnp)
score = jax.jit(partial(flooding.score, jnp))


@partial(jax.jit, static_argnames="keep")
def advance(evidence, state, iterations, keep):
    ratio = jnp.exp(evidence)
    state = jax.lax.fori_loop(0, iterations, lambda _, now: iterate(ratio, keep, now), state)
    return flooding.beliefs(ratio, state), state


@partial(jax.jit, static_argnames=("iterations", "keep"))
def solve(evidence, iterations, keep):
    return advance(evidence, start(evidence.shape), iterations, keep)[0]


def iterations_needed(evidence, truth, wanted, keep):
    state, best = start(evidence.shape), 0.0
    for done in range(2, MOST_ITERATIONS + 1, 2):
        beliefs, state = advance(evidence, state, 2, keep)
        best = max(best, float(score(beliefs, truth)))
        if best >= wanted:
            return done, best
    return None, best


def median_ms(work):
    times = []
    for _ in range(7):
        begin = time.perf_counter()
        work().block_until_ready()
        times.append(1000 * (time.perf_counter() - begin))
    return statistics.median(times[2:])


def main():
    print(jax.devices()[0].device_kind)
    for path in sorted(Path(sys.argv[1]).glob("curves-*.f32"), reverse=True):
        values = np.fromfile(path, np.float32)
        width, height, our_ms, our_score = values[:4]
        evidence, truth = jnp.asarray(values[4:].reshape(2, int(height), int(width)))
        for keep in ("none", "ink", "all"):
            iterations, best = iterations_needed(evidence, truth, our_score - 0.003, keep)
            heading = f"{width:.0f}x{height:.0f}, damping {keep}: score {best:.4f}"
            if iterations is None:
                print(f"{heading} at best in {MOST_ITERATIONS} iterations, against sgc's {our_score:.4f}")
                continue
            ms = median_ms(partial(solve, evidence, iterations, keep))
            print(f"{heading} after {iterations} iterations, {ms:.2f} ms, {ms / our_ms:.1f} times sgc's")


if __name__ == "__main__":
    main()
