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

CURVE_ROOT = 1e-4 / (1 - 1e-4)
INK_ROOT = 1e-6 / (1 - 1e-6)
STOP = 0.05
STEPS = [((1, 0), 0.73), ((1, 1), 0.11), ((1, -1), 0.11)]
MOST_ITERATIONS = 600


def turned(step, turn):
    angle = turn * np.pi / 4
    x = step[0] * np.cos(angle) - step[1] * np.sin(angle)
    y = step[0] * np.sin(angle) + step[1] * np.cos(angle)
    return round(x), round(y)


def shifted(plane, dx, dy, outside):
    """The result at (x, y) is the plane at (x - dx, y - dy)."""
    return jax.lax.pad(plane, jnp.float32(outside), [(dy, -dy, 0), (dx, -dx, 0)])


def either(a, b):
    return a + b + a * b


def all_but_one(first, terms, combine):
    """Each combination of `first` with all terms but one, and the combination of them all."""
    before = [first]
    for term in terms:
        before.append(combine(before[-1], term))
    after, result = 0.0, []
    for prefix, term in zip(before[-2::-1], terms[::-1], strict=True):
        result.append(combine(prefix, after))
        after = combine(after, term)
    return result[::-1], before[-1]


def to_parent(below, others):
    return below * (1 + others) / (1 + others * below)


def iterate(ratio, keep, state):
    """One flooding iteration, in odds, with the shared INK hoisted out of the rules."""
    pis, lambdas, to_ink = state
    others, _ = all_but_one(INK_ROOT, to_ink, either)
    new_pis, new_lambdas, new_to_ink = [], [], []
    for turn in range(8):
        offsets = [turned(step, turn) for step, _ in STEPS]
        incoming = [shifted(pi, dx, dy, 0) for pi, (dx, dy) in zip(pis[turn], offsets, strict=True)]
        terms = [
            weight * shifted(message, -dx, -dy, 1)
            for message, (dx, dy), (_, weight) in zip(lambdas[turn], offsets, STEPS, strict=True)
        ]
        other_parents, above = all_but_one(CURVE_ROOT, incoming, either)
        other_terms, total = all_but_one(STOP, terms, jnp.add)
        from_ink = to_parent(ratio, others[turn])
        used = above * from_ink
        new_pis.append(
            [used * weight / (1 + used * rest) for (_, weight), rest in zip(STEPS, other_terms, strict=True)]
        )
        new_lambdas.append([to_parent(from_ink * total, rest) for rest in other_parents])
        new_to_ink.append(above * total)
    if keep == "ink":
        new_to_ink = [jnp.where(old > 0, jnp.sqrt(old * new), new) for old, new in zip(to_ink, new_to_ink, strict=True)]
    fresh = (new_pis, new_lambdas, new_to_ink)
    if keep == "all":
        return jax.tree.map(lambda old, new: jnp.where(old > 0, jnp.sqrt(old * new), new), state, fresh)
    return fresh


def start(shape):
    def filled(value):
        return [[jnp.full(shape, value, jnp.float32) for _ in STEPS] for _ in range(8)]

    return filled(0), filled(1), [jnp.zeros(shape, jnp.float32) for _ in range(8)]


@partial(jax.jit, static_argnames="keep")
def advance(evidence, state, iterations, keep):
    ratio = jnp.exp(evidence)
    state = jax.lax.fori_loop(0, iterations, lambda _, now: iterate(ratio, keep, now), state)
    odds = all_but_one(INK_ROOT, state[2], either)[1] * ratio
    return odds / (1 + odds), state


@partial(jax.jit, static_argnames=("iterations", "keep"))
def solve(evidence, iterations, keep):
    return advance(evidence, start(evidence.shape), iterations, keep)[0]


@jax.jit
def score(beliefs, truth):
    ranked = truth.ravel()[jnp.argsort(-beliefs.ravel())]
    return jnp.sum(ranked * jnp.cumsum(ranked) / jnp.arange(1, ranked.size + 1)) / jnp.sum(ranked)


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
