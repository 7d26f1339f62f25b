"""A grammar as editors save it, or as it is copied from a paper, gives what the plain one gives."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SGC = os.environ.get("SGC", str(ROOT / "build/bin/sgc"))
PLAIN = """grammar Lambda;
const gamma = -1;  // to the left
symbol Gamma: (x, y, theta: angle(4), k: -1..1) root 1e-3;
symbol Phi: (x, y);
Gamma -> <Phi at (gamma, 0) keep 0.9>;
observe Phi ~ gaussian(on = 100, off = 150, sigma = 40);
"""
GIVEN = "Gamma(3, 3, theta = -90deg, k = -1)"
SCRIPT = f"size 8x8\nset gamma = -2\nreplace 4 symbol Phi: (x, y) root 1e-2;\ngiven {GIVEN}\nask Phi(3, 5) Phi(1, 1)\n"
GREEK = {"Lambda": "Λ", "Gamma": "Γ", "Phi": "Φ", "gamma": "γ", "theta": "θ"}  # noqa: RUF001


def greek(text):
    return re.sub("|".join(GREEK), lambda name: GREEK[name[0]], text)


FORMS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "non-breaking": lambda text: text.replace(" ", "\u00a0"),
    "signs": lambda text: text.replace("-", "−").replace("deg", "°"),
    "greek": greek,
}


def plain(text):
    """Undoes every form, and drops the times, the fingerprint and the padding of columns."""
    for name, letter in GREEK.items():
        text = text.replace(letter, name)
    text = text.replace("−", "-").replace("°", "deg")
    return re.sub(r"[\d.]+ ms|, and \d+ ms for kernels|0x\w+", "", text).split()


def results(form, folder):
    folder.mkdir()
    (folder / "g.sg").write_bytes(form(PLAIN).encode())

    def sgc(*arguments, script=""):
        done = subprocess.run([SGC, *arguments], input=script.encode(), capture_output=True, cwd=folder)
        assert done.returncode == 0, done.stderr.decode()
        return plain(done.stdout.decode())

    setting = form("gamma=-2").removeprefix("\ufeff")
    found = {"check": sgc("check", "g.sg"), "fmt": sgc("fmt", "-", script=form(PLAIN))}
    sgc("sample", "g.sg", "--size", "8x8", "--seed", "1", "-o", "drawn")
    sgc("infer", "g.sg", "drawn/images", "--set", setting, "--given", form(GIVEN), "-o", "out")
    found |= {plain(path.name)[0]: path.read_bytes() for path in folder.glob("out/*.npy")}
    found["objects"] = plain((folder / "out/objects.json").read_text())
    found["repl"] = sgc("repl", "g.sg", script=form(SCRIPT))
    sgc("compile", "g.sg", "--emit", "obj", "--target", "sse", "-o", "built")
    (header,) = folder.glob("built/*.h")
    found[plain(header.name)[0]] = plain(header.read_text())
    subprocess.run(["cc", "-fsyntax-only", "-w", "-I", ROOT / "runtime/include", header], check=True)
    return found


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return results(lambda text: text, tmp_path_factory.mktemp("typeset") / "plain")


@pytest.mark.parametrize("name", FORMS)
def test_every_command_gives_the_same(name, expected, tmp_path):
    assert {"Gamma.npy", "Phi.npy", "Lambda.h"} <= expected.keys()
    assert results(FORMS[name], tmp_path / name) == expected
