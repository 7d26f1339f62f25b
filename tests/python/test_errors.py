import pickle

import numpy as np
import pytest

import sg


def test_diagnostics_are_exceptions():
    with pytest.raises(sg.GrammarError) as caught:
        sg.compile("symbol FACE: (x, y);\nFACE -> <FAEC>;\nFACE -> <NOSE>;", "faces.sg")
    assert "faces.sg:2:10: error" in str(caught.value)
    problems = pickle.loads(pickle.dumps(caught.value)).problems
    assert [(problem.id, problem.line) for problem in problems] == [("unknown-symbol", 2), ("unknown-symbol", 3)]
    assert "FACE" in problems[0].fix


def test_a_file_that_is_not_text(tmp_path):
    path = tmp_path / "bad\udcff.sg"
    path.write_bytes(b"symbol \xff;")
    with pytest.raises(sg.GrammarError) as caught:
        sg.load(path)
    assert caught.value.problems[0].file == str(path)


def test_impossible_evidence():
    with pytest.raises(sg.ImpossibleEvidenceError):
        sg.compile("symbol A: (x);").infer(shape=3, given="A(1)")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give an image, or a shape"),
        ({"image": np.zeros(5)}, r"shape \(5,\), not \[y, x\]"),
        ({"image": np.zeros((0, 5))}, "each from 1"),
        ({"image": np.zeros((4, 5)), "shape": (5, 4)}, r"the engine is for \[5, 4\]"),
        ({"shape": (4, 5, 6)}, r"must be \[y, x\]"),
        ({"shape": (4, 2**70)}, "each from 1"),
        ({"shape": (10**5, 10**6)}, "memory|large"),
        ({"shape": (400, 500), "memory": 1e5}, "memory"),
        ({"shape": (4, 5), "spacing": 0}, "positive"),
        ({"shape": (4, 5), "device": "gpu"}, "'cpu' or 'cuda'"),
        ({"shape": (4, 5), "threads": -1}, "threads"),
        ({"shape": (4, 5), "max_sweeps": 2**40}, "max_sweeps must be a whole number"),
        ({"shape": (4, 5), "given": [3]}, "a pose must be text"),
        ({"shape": (4, 5), "tolerance": -1}, "tolerance"),
        ({"shape": (4, 5), "given": "INK(40, 1)"}, "outside"),
        ({"shape": (4, 5), "evidence": {"INC": np.zeros((4, 5))}}, "no symbol 'INC'; it has CURVE, INK"),
        ({"shape": (4, 5), "evidence": {"CURVE": np.zeros((5, 4))}}, r"must be \(8, 4, 5\) or \(4, 5\)"),
        ({"shape": (4, 5), "evidence": {"CURVE": {"s0": 1}}}, "no part 's0'"),
    ],
)
def test_bad_arguments_name_their_cause(curves, arguments, message):
    with pytest.raises(sg.ArgumentError, match=message):
        curves.infer(**arguments)


def test_unknown_names(curves, tmp_path):
    with pytest.raises(sg.ArgumentError, match=r"std\.curves"):
        sg.load("std.curve")
    with pytest.raises(sg.ArgumentError, match=r"absent\.sg"):
        sg.load(tmp_path / "absent.sg")
    with pytest.raises(sg.ArgumentError, match="no const or param `q`"):
        curves.with_parameters(q=1)
    result = curves.infer(shape=(4, 5))
    assert result.get("FACE") is None
    with pytest.raises(KeyError, match="it has CURVE, INK"):
        result["FACE"]


def test_an_engine_survives_its_errors(curves, image):
    engine = curves.engine(image.shape)
    with pytest.raises(sg.Error, match="infer"):
        engine.marginal("INK")
    expected = engine.infer(image).log_evidence
    for out in (np.zeros((2, 2)), np.zeros(image.shape, int), np.broadcast_to(0.0, image.shape)):
        with pytest.raises(sg.ArgumentError, match="out"):
            engine.marginal("INK", out=out)
    with pytest.raises(sg.ArgumentError):
        engine.infer(image, evidence={"INK": np.ones(image.shape)}, given="INK(")
    with pytest.raises(sg.Error, match="infer"):
        engine.objects()
    assert engine.infer(image).log_evidence == expected
