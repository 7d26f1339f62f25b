import copy
import gc
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sg

REFERENCE = Path(__file__).parents[1] / "data/reference"
LONE = "param p = 0.2; symbol A: (x) root p;"


def test_matches_the_reference():
    evidence = np.load(REFERENCE / "ink-evidence.npy")
    result = sg.load(REFERENCE / "curves.sg").infer(shape=evidence.shape, evidence={"INK": evidence}, tolerance=1e-6)
    for symbol in ("CURVE", "INK"):
        assert result[symbol].dtype == np.float32
        assert_allclose(result[symbol], np.load(REFERENCE / f"{symbol}.npy"), atol=1e-3)


def test_equals_the_command(curves, sgc, tmp_path):
    sgc("sample", "std.curves", "--size", "80x60", "--seed", 3, "-o", "scene")
    sgc("infer", "std.curves", "scene/images", "--given", "INK(5, 7)", "--ask", "INK(4..9, 9..12)", "-o", "found")
    sample = curves.sample((60, 80), seed=3)
    assert_array_equal(sample.image, np.load(tmp_path / "scene/images/0000.npy"))
    result = curves.infer(sample.image, given="INK(5, 7)")
    for symbol, values in result.items():
        assert_array_equal(values, np.load(tmp_path / f"found/{symbol}.npy"))
    summary = json.loads((tmp_path / "found/summary.json").read_text())
    assert result.summary.log_evidence == pytest.approx(summary["log_evidence"])
    assert result.ask("INK(4..9, 9..12)") == pytest.approx(summary["asked"][0]["probability"])
    for folder, objects in (("scene", sample.objects), ("found", result.objects())):
        written = json.loads((tmp_path / folder / "objects.json").read_text())
        assert len(objects) == len(written) > 5
        for ours, theirs in zip(objects, written, strict=True):
            for field in ("id", "symbol", "x", "y", "attributes", "probability", "parent"):
                assert getattr(ours, field) == pytest.approx(theirs[field], abs=1e-3)


def test_evidence_and_givens_follow_bayes_rule():
    grammar = sg.compile(LONE)
    result = grammar.infer(shape=5, evidence={"A": [np.log(4), np.nan, np.inf, -np.inf, 0]}, given=["!A(4)"])
    assert_allclose(result["A"], [0.5, 0.2, 1, 0, 0], atol=1e-6)
    assert result.ask("A(0..1)") == pytest.approx(0.6, abs=1e-4)
    del result
    assert_allclose(grammar.infer(shape=5)["A"], 0.2, atol=1e-6)  # The reused engine has forgotten both.


def test_evidence_about_positions_counts_once():
    grammar = sg.compile("symbol A: (x, k: 1..2) root 0.1;")
    result = grammar.infer(shape=2, evidence={"A": [np.inf, np.nan]})
    assert_allclose(result["A"], [[0.1 / 0.19, 0.1]] * 2, atol=1e-5)
    assert result.at_least_one("A")[1] == pytest.approx(0.19, abs=1e-5)


def test_scales_are_a_dict_in_and_out():
    grammar = sg.compile("symbol A: (x, y, s: scale(2..4, per_octave = 1)) step s root 0.2;")
    assert grammar.symbols["A"].attributes == {"s": (2.0, 4.0)}
    result = grammar.infer(shape=(4, 8), evidence={"A": {"s1": np.full((1, 2), np.log(4))}})
    assert_allclose(result["A"]["s0"], np.full((2, 4), 0.2), atol=1e-6)
    assert_allclose(result["A"]["s1"], np.full((1, 2), 0.5), atol=1e-6)


def test_shape_and_spacing_are_in_the_order_of_the_array():
    assert sg.compile("symbol A: (x, y, z) root 0.1;").infer(shape=(2, 3, 4), spacing=(1, 2, 3))["A"].shape == (
        2,
        6,
        12,
    )


def test_a_grammar_without_positions():
    result = sg.compile("symbol A: (kind: {hat, cap}) root 0.2; symbol B: () root 0.3;").infer(given="A(kind = cap)")
    assert_allclose(result["A"], [0.2, 1], atol=1e-6)
    assert result["B"] == pytest.approx(0.3)
    assert [(o.symbol, o.x, o.attributes) for o in result.objects(0.9)] == [("A", None, {"kind": "cap"})]


def test_results_outlive_later_inference_and_the_grammar():
    grammar = sg.compile(LONE)
    results = [grammar.infer(shape=4, given=f"A({x})") for x in range(4)]
    arrays = [grammar.infer(shape=4, given=f"A({x})")["A"] for x in range(4)]
    del grammar
    gc.collect()
    for x, (result, array) in enumerate(zip(results, arrays, strict=True)):
        assert result["A"][x] == array[x] == result.ask(f"A({x})") == 1
        assert array.sum() == pytest.approx(1.6)
    with pytest.raises(TypeError, match=r"dict\(result\)"):
        copy.copy(results[0])


def test_a_loop_reuses_its_engines(curves, image):
    result = curves.infer(image)
    engines = [result._engine]
    for _ in range(5):
        result = curves.infer(image)
        engines.append(result._engine)
    assert len(set(engines)) == 2


def test_parameters():
    grammar = sg.compile(LONE)
    assert_allclose(grammar.with_parameters(p=0.4).infer(shape=2)["A"], 0.4, atol=1e-6)
    engine = grammar.engine(2)
    engine.set(p=0.7)
    engine.infer()
    assert_allclose(engine.marginal("A"), 0.7, atol=1e-6)
    assert (grammar.parameters, engine.parameters) == ({"p": 0.2}, {"p": 0.7})


def test_warm_start_and_output_buffers(curves, image):
    engine = curves.engine(image.shape)
    cold = engine.infer(image)
    ink = engine.marginal("INK")
    assert engine.infer(image, warm_start=True).sweeps < cold.sweeps
    out = np.zeros(image.shape[::-1]).T
    assert engine.marginal("INK", out=out) is out
    assert_allclose(out, ink, atol=0.05)


def test_stopping_early_warns(curves, image):
    with pytest.warns(RuntimeWarning, match="did not converge"):
        assert not curves.infer(image, max_sweeps=1).summary.converged


def test_objects_carry_the_score_of_their_parse(curves, sgc, tmp_path):
    (tmp_path / "one.sg").write_text(
        "import std.pedestrians; symbol STREET: () root 1; STREET -> <PEDESTRIAN(s = 121, stride = 0) at (80, 90)>;"
    )
    sgc("sample", "one.sg", "--set", "often=0", "--size", "160x180", "-o", "scene")
    sgc("infer", "std.pedestrians", "scene/images", "-o", "found")
    written = json.loads((tmp_path / "found/objects.json").read_text())
    objects = sg.load("std.pedestrians").infer(np.load(tmp_path / "scene/images/0000.npy")).objects()
    assert [found.score for found in objects] == pytest.approx([found["score"] for found in written], abs=1e-3)
    best = max((found for found in objects if found.parent is None), key=lambda found: found.score)
    assert (best.symbol, best.x, best.y) == ("PEDESTRIAN", pytest.approx(80, abs=8), pytest.approx(90, abs=8))
    assert {found.score for found in curves.sample((60, 80), seed=3).objects} == {None}
