"""std.curves by flooding, vectorised by hand. `xp` is NumPy or JAX's version of it."""

import operator

import numpy as np

CURVE_ROOT = 1e-4 / (1 - 1e-4)
INK_ROOT = 1e-6 / (1 - 1e-6)
STOP = 0.05
STEPS = [((1, 0), 0.73), ((1, 1), 0.11), ((1, -1), 0.11)]


def turned(step, turn):
    angle = turn * np.pi / 4
    x = step[0] * np.cos(angle) - step[1] * np.sin(angle)
    y = step[0] * np.sin(angle) + step[1] * np.cos(angle)
    return round(x), round(y)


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


def iterate(ratio, state, shifted):
    """One flooding iteration, in odds, with the shared INK hoisted out of the rules.

    shifted(plane, dx, dy, outside) has at (x, y) what the plane has at (x - dx, y - dy).
    """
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
        other_terms, total = all_but_one(STOP, terms, operator.add)
        from_ink = to_parent(ratio, others[turn])
        used = above * from_ink
        new_pis.append(
            [used * weight / (1 + used * rest) for (_, weight), rest in zip(STEPS, other_terms, strict=True)]
        )
        new_lambdas.append([to_parent(from_ink * total, rest) for rest in other_parents])
        new_to_ink.append(above * total)
    return new_pis, new_lambdas, new_to_ink


def damped(xp, old, new):
    return xp.where(old > 0, xp.sqrt(old * new), new)


def beliefs(ratio, state):
    odds = all_but_one(INK_ROOT, state[2], either)[1] * ratio
    return odds / (1 + odds)


def score(xp, ink, truth):
    """Average precision."""
    ranked = truth.ravel()[xp.argsort(-ink.ravel())]
    return xp.sum(ranked * xp.cumsum(ranked) / xp.arange(1, ranked.size + 1)) / xp.sum(ranked)


def start(xp, shape):
    def filled(value):
        return [[xp.full(shape, value, xp.float32) for _ in STEPS] for _ in range(8)]

    return filled(0), filled(1), [xp.zeros(shape, xp.float32) for _ in range(8)]
