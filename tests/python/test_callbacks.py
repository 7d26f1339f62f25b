import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sg

CUSTOM = "param g = 2; symbol A: (x, y, k: g..g + 1) root 0.5; observe A ~ mine(gain = g, pair = (1, 2));"
ENDLESS = {"tolerance": 0, "max_sweeps": 2**31 - 1}


def test_a_data_model_in_python():
    seen = []

    def mine(scoring, gain, pair, bias=-1.0):
        seen.append((scoring.symbol, scoring.shape, scoring.step, scoring.spacing, pair))
        return gain * scoring.image[0] + scoring.attributes["k"] + bias

    image = np.random.default_rng(0).normal(size=(3, 4))
    grammar = sg.compile(CUSTOM).with_data_models(mine=mine).with_parameters(g=1)
    expected = 1 / (1 + np.exp(-np.stack([image, image + 1])))
    assert_allclose(grammar.infer(image)["A"], expected, atol=1e-6)
    assert seen == [("A", (3, 4), 1, (1, 1), (1, 2))] * 2


def test_a_data_models_faults_reach_the_caller():
    grammar = sg.compile(CUSTOM)
    image = np.zeros((3, 4))
    with pytest.raises(sg.GrammarError, match="mine"):
        grammar.infer(image)
    with pytest.raises(sg.GrammarError, match="pair"):
        grammar.with_data_models(mine=lambda scoring, gain: image)
    with pytest.raises(ZeroDivisionError):
        grammar.with_data_models(mine=lambda scoring, gain, pair: 1 / 0).infer(image)
    with pytest.raises(sg.ArgumentError, match=r"returned the shape \(4, 3\), but A needs \(3, 4\)"):
        grammar.with_data_models(mine=lambda scoring, gain, pair: image.T).infer(image)


def test_progress_reports_cancels_and_raises(curves, image):
    reports = []
    summary = curves.infer(image, progress=reports.append).summary
    sweeps = [report.sweeps for report in reports]
    assert sweeps == sorted(sweeps)
    assert 0 < sweeps[-1] <= summary.sweeps
    with pytest.raises(sg.CancelledError):
        curves.infer(image, progress=lambda so_far: np.float64(so_far.sweeps) < 0)
    with pytest.raises(ZeroDivisionError):
        curves.infer(image, progress=lambda _: 1 / 0)


def test_an_engine_refuses_calls_from_its_own_callback(curves, image):
    engine = curves.engine(image.shape)
    with pytest.raises(sg.Error, match="within its own inference"):
        engine.infer(image, progress=lambda _: engine.infer(image))


def test_ctrl_c_from_a_thread_that_needs_the_gil(curves, image):
    """The signal is only sent if inference lets another thread run, and inference only ends if it takes the signal."""
    engine = curves.engine(image.shape)
    expected = engine.infer(image).log_evidence
    interval, handler = sys.getswitchinterval(), signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.setswitchinterval(1000)
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            engine.infer(image, **ENDLESS)
    finally:
        timer.cancel()
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, handler)
    assert engine.infer(image).log_evidence == expected


def test_threads_share_a_grammar(curves):
    images = [curves.sample((30, 40 + seed % 2), seed=seed).image for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda image: curves.infer(image)["INK"], images))
    for image, ink in zip(images, found, strict=True):
        assert_array_equal(ink, curves.infer(image)["INK"])


@pytest.mark.parametrize("progress", ["None", "lambda _: time.sleep(0.001)"])
def test_python_exits_cleanly_while_a_daemon_thread_infers(progress):
    script = f"""if True:
        import sg, threading, time
        def work():
            while True:
                sg.load("std.curves").infer(shape=(60, 80), progress={progress})
                started.set()
        started = threading.Event()
        threading.Thread(target=work, daemon=True).start()
        started.wait(20)
    """
    subprocess.run([sys.executable, "-c", script], check=True)
