"""std.curves in hand-vectorised NumPy beside sgc, both on one thread."""

import time

import flooding
import numpy as np
from interfaces import best_ms

import sg

MOST_ITERATIONS = 300


def shifted(plane: np.ndarray, dx: int, dy: int, outside: float) -> np.ndarray:
    def parts(step: int, length: int) -> tuple[slice, slice]:
        return slice(max(step, 0), length + min(step, 0)), slice(max(-step, 0), length + min(-step, 0))

    (to_y, from_y), (to_x, from_x) = parts(dy, plane.shape[0]), parts(dx, plane.shape[1])
    moved = np.full_like(plane, outside)
    moved[to_y, to_x] = plane[from_y, from_x]
    return moved


def compare() -> str:
    """NumPy is stopped by the truth, as soon as its score is within 0.003 of sgc's, and is not charged for scoring."""
    grammar = sg.load("std.curves")
    scene = grammar.sample((321, 481), seed=1)
    truth = np.zeros(scene.image.shape)
    for brick in scene.objects:
        truth[round(brick.y), round(brick.x)] = 1
    engine = grammar.engine(truth.shape, threads=1)
    sweeps = engine.infer(scene.image).sweeps
    own_ms = best_ms(lambda: engine.infer(scene.image))
    wanted = flooding.score(np, engine.marginal("INK"), truth) - 0.003

    ratio = np.exp(((scene.image - 150) ** 2 - (scene.image - 100) ** 2) / (2 * 40**2)).astype(np.float32)
    state, seconds, iterations = flooding.start(np, ratio.shape), 0.0, 0
    while iterations < MOST_ITERATIONS and flooding.score(np, flooding.beliefs(ratio, state), truth) < wanted:
        start = time.perf_counter()
        pis, lambdas, to_ink = flooding.iterate(ratio, state, shifted)
        state = pis, lambdas, [flooding.damped(np, old, new) for old, new in zip(state[2], to_ink, strict=True)]
        seconds += time.perf_counter() - start
        iterations += 1
    return (
        f"`std.curves` at 481×321 on one thread: sgc takes {own_ms:.0f} ms for {sweeps} sweeps. NumPy takes "
        f"{1000 * seconds:.0f} ms for {iterations} iterations{', unsettled' * (iterations == MOST_ITERATIONS)}, "
        f"{1000 * seconds / own_ms:.0f} times as long."
    )
