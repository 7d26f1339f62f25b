"""The REPL, with a script piped in."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import answers, sgc

PAIR = "symbol A: () root 0.1;\nsymbol B: () root 0.2;\nparam k = 0.5;\nA -> <B\n  keep k>;\n"


def repl(script, *arguments, status=0):
    return sgc("repl", *arguments, script=script, status=status)


def nats(text, role):
    return [float(number) for number in re.findall(role + r" +(\S+) nats", text)]


def test_one_eye_then_two():
    left, right, between, further = answers(
        repl(
            "given EYE(65, 45)\nask FACE(0..64), FACE(66..159)\n"
            "given EYE(95, 45)\nask FACE(70..90, 50..70) FACE(0..60)\n",
            "face.sg",
        )
    )
    assert left == pytest.approx(0.48, abs=0.04)
    assert right == pytest.approx(0.48, abs=0.04)
    assert between > 0.98
    assert further < 0.05


def test_both_eyes_are_parts_of_the_face():
    out = repl("given EYE(65, 45) EYE(95, 45)\nobjects EYE\n", "face.sg")
    assert len(re.findall(r"EYE\(.*part of", out)) == 2


def test_a_contour_is_completed():
    out = repl("size 42x25\ngiven each INK(8..17, 12) INK(24..33, 12)\nask INK(20, 10..14)\nshow INK\n", "contour.sg")
    assert answers(out)[0] > 0.95
    assert "@" * 20 in out


def test_edits_and_undo_give_exact_answers():
    script = (
        "ask B\nset k = 1\nask B\nreplace 1 symbol A: () root 0.5;\nask B\nremove 4\nask B\nundo\nundo\nundo\nask B\n"
    )
    assert answers(repl(PAIR + script)) == pytest.approx([0.24, 0.28, 0.6, 0.2, 0.24], rel=1e-4)


def test_givens_replace_each_other_and_are_retracted():
    script = "given B\nask A\ngiven !B\nask A\nretract B\nask A\n"
    assert answers(repl(PAIR + script)) == pytest.approx([0.25, 0.04 / 0.76, 0.1], rel=1e-4)


def test_rules_may_be_typed_one_at_a_time():
    start = "pose P = ();\nsymbol A, B: P root 0.5;\nA -> <B> : 0.4;\n"
    out = repl(start + "A -> <> : 0.6;\nask B\nset 3 = 0.8\nask B\nlist A\n")
    assert "add up to 0.4" in out
    assert answers(out) == pytest.approx([0.6, 0.7], rel=1e-4)
    assert "  4  A -> <> : 0.2;" in out
    assert "rule-total" in repl(start, status=1)


def test_why_is_the_fall_in_log_odds_that_forcing_a_neighbour_off_causes():
    chain = "symbol A, B, C: () root 0.1;\nA -> <B keep 0.7>;\nB -> <C keep 0.6>;\nevidence C=c.npy\nevidence B=b.npy\n"
    np.save("c.npy", np.float32(2))
    np.save("b.npy", np.float32(-0.5))
    out = repl(chain + "why B\nask B\ngiven !A\nask B\nretract\ngiven !C\nask B\nretract\ngiven C\nask B\nwhy B\n")
    free, no_parent, no_child, child = (math.log(p / (1 - p)) for p in answers(out))
    assert nats(out, "own evidence") == [-0.5, -0.5]
    assert nats(out, "parent")[0] == pytest.approx(free - no_parent, abs=0.006)
    assert nats(out, "child") == pytest.approx([free - no_child, child - free], abs=0.006)


def test_why_finds_neighbours_on_other_grids():
    grammar = "symbol A: (x) step 4 root 0.1;\nsymbol B: (x) root 0.01;\nA -> <B at (3) keep 0.5>;\n"
    out = repl(grammar + "why B(11)\nwhy A(8)\n")
    assert re.findall(r"(parent|child) .* nats  (\S+):", out) == [("parent", "A(8)"), ("child", "B(11)")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("A -> <C>;", "unknown-symbol"),
        ("A -> <B>", "semicolon"),
        ("lsit", "did you mean `list`"),
        ("remove 9", "no statement 9"),
        ("set k = 2", "probability-range"),
        ("set 1 = 0.5", "not a rule"),
        ("image missing.png", "missing.png"),
        ("dump everything", "everything"),
        ("set k = 1\ngiven A !B", "impossible"),
    ],
)
def test_a_script_stops_at_its_first_error(line, cause):
    out = repl(PAIR + line + ("" if cause == "semicolon" else "\nsave never.sg\n"), status=1)
    assert cause in out
    assert not Path("never.sg").exists()


def test_saving_keeps_comments_settings_and_imports():
    Path("part.sg").write_text(PAIR)
    repl('// Mine.\nimport "part.sg";\nconst c = (1 + 2);\nset c 4\nsave top.sg\nset k = 1\nsave away/top.sg\n')
    assert Path("top.sg").read_text() == '// Mine.\nimport "part.sg";\nconst c = 4;\n'
    assert answers(repl("ask B\nload away/top.sg\nask B\n", "top.sg")) == pytest.approx([0.24, 0.28], rel=1e-4)
    assert Path("part.sg").read_text() == PAIR


def test_saving_does_not_lose_another_file():
    before = Path("face.sg").read_text()
    assert "would be lost" in repl(PAIR + "save face.sg\n", status=1)
    assert Path("face.sg").read_text() == before
    repl(PAIR + "overwrite face.sg\nremove 4\nsave\n")
    assert "->" not in Path("face.sg").read_text()
    repl("load contour.sg\nundo\nsave\n", "face.sg")
    assert "CURVE" in Path("contour.sg").read_text()


def test_numbers_and_givens_compile_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("SG_CACHE_DIR", str(tmp_path / "cache"))
    start = "size 64x48\nsample 1\nimage sample\n"
    repl(start, "std.curves")
    kernels = set((tmp_path / "cache").rglob("*"))
    assert kernels
    repl(start + "set 7 = 0.6\ngiven INK(3, 4)\ngiven CURVE(9, 9, t = 1)\nretract\n", "std.curves")
    assert set((tmp_path / "cache").rglob("*")) == kernels


def test_a_result_is_that_of_sgc_infer():
    sgc("sample", "std.curves", "--size", "64x48", "--seed", "3", "-o", "made")
    image = "made/images/0000.npy"
    expected = answers(sgc("infer", "std.curves", image, "--ask", "INK(5, 6)", "-o", "out"))
    wider = "replace 10 observe INK ~ gaussian(on = 100, off = 150, sigma = 80);\nask INK(5, 6)\nundo\n"
    changed, restored = answers(repl(wider + "given INK(5, 7)\nretract\nask INK(5, 6)\n", "std.curves", image))
    assert [restored] == expected
    assert changed != restored


def test_learning_and_dumps_work_on_the_edited_grammar():
    Path("dots.sg").write_text("symbol A: (x, y) root 0.2;\nobserve A ~ gaussian(on = 1, off = 0, sigma = 0.2);\n")
    sgc("sample", "dots.sg", "--size", "64x64", "-o", "made")
    script = "replace 1 symbol A: (x, y) root 0.0123;\ndump syntax\nlearn --images made/images -o new.sg\nask A(1, 1)\n"
    out = repl(script, "dots.sg")
    assert "root 0.0123" in out
    assert answers(out) == pytest.approx([0.2], abs=0.02)
