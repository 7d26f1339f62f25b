import numpy as np
import pytest
from foreign import Foreign
from numpy.testing import assert_allclose, assert_array_equal

import sg

RIBBONS = """
symbol RIBBON: (x, y, t: angle(4), w: 1..3) root 2e-4;
symbol INK: (x, y) root 1e-2;
RIBBON -> <INK at each(-0.5..0.5, -w/2..w/2), RIBBON at (1, 0) keep 0.7>;
"""


def test_marginals_parses_and_warm_starts_agree_with_the_cpu(curves, images):
    cpu, gpu = (curves.engine(images[1].shape, device=device) for device in ("cpu", "cuda"))
    right, cold = (engine.infer(images[1], given="CURVE(1, 3, t = 0)", tolerance=1e-5) for engine in (cpu, gpu))
    assert cold.log_evidence == pytest.approx(right.log_evidence, abs=1e-3)
    assert_allclose(gpu.marginal("CURVE"), cpu.marginal("CURVE"), atol=1e-4)
    found = [sorted((o.symbol, round(o.x), round(o.y), o.parent is None) for o in e.objects()) for e in (cpu, gpu)]
    assert found[0] == found[1] != []
    assert gpu.infer(images[1], given="CURVE(1, 3, t = 0)", warm_start=True).sweeps < cold.sweeps / 2


def test_numbers_past_the_range_of_float32():
    runs = sg.compile("symbol RUN: (x, y) root 1e-40; RUN -> <RUN at choice((1, 0): 0.7, (1, 1): 0.3) keep 0.8>;")
    nats = np.zeros((9, 11))
    nats[4, 3:6] = 32
    cpu, gpu = (runs.infer(shape=nats.shape, evidence={"RUN": nats}, tolerance=1e-5, device=d) for d in ("cpu", "cuda"))
    assert gpu.summary.wide_numbers
    assert 0.1 < gpu["RUN"][4, 4] < 0.99
    assert_allclose(gpu["RUN"], cpu["RUN"], atol=1e-4)


def test_rival_parents_settle_on_a_thick_stroke():
    ink = np.full((12, 20), -3.0)
    ink[4:7, 2:18] = 6
    cpu, gpu = (sg.compile(RIBBONS).infer(shape=ink.shape, evidence={"INK": ink}, device=d) for d in ("cpu", "cuda"))
    assert gpu.summary.sweeps < 3 * cpu.summary.sweeps
    assert_allclose(gpu["INK"], cpu["INK"], atol=0.02)


def test_a_batch_gives_each_image_what_it_gives_alone(curves, images):
    results = curves.infer_many(map(Foreign, images), device="cuda")
    for image, got in zip(images, results, strict=True):
        alone = curves.infer(image, device="cuda")
        assert (got.summary.sweeps, got.summary.log_evidence) == (alone.summary.sweeps, alone.summary.log_evidence)
        assert_array_equal(got["CURVE"], alone["CURVE"])


def test_learning_is_the_same_in_batches_and_from_device_buffers(curves, images):
    def learn(examples, **options):
        return [number.after for number in sg.learn(curves, examples, max_iterations=2, **options).numbers]

    batched = learn(images[:4], device="cuda")
    assert batched == learn(map(Foreign, images[:4]), device="cuda", memory=1e9)
    assert_allclose(batched, learn(images[:4]), rtol=0.02, atol=0.02)


def test_progress_cancels(curves, images):
    with pytest.raises(sg.CancelledError):
        curves.infer(images[0], device="cuda", progress=lambda summary: False)
    with pytest.raises(ZeroDivisionError):
        sg.learn(curves, images, device="cuda", progress=lambda status, history: "iteration" not in status or 1 / 0)


def test_a_full_card_gives_the_amount(curves, images, count, monkeypatch):
    monkeypatch.setenv("SG_STAND_IN_MEMORY", str(count("used") + 50_000))
    for work in (curves.infer, lambda image, device: sg.learn(curves, [image], device=device)):
        with pytest.raises(sg.ArgumentError, match=r"need [\d.]+ kB of GPU memory.* has 48.8 kB free"):
            work(images[0], device="cuda")
