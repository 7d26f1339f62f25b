"""Times the features of one case through each interface. Each gives milliseconds by feature, with a warm cache."""

import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from cases import BIN, Case

import sg

Times = dict[str, float]


def best_ms(work: Callable[[], object]) -> float:
    """The best of as many runs as fit in a fifth of a second."""
    stop, times = time.perf_counter() + 0.2, []
    while not times or time.perf_counter() < stop:
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def run(*command: object, script: str = "") -> str:
    done = subprocess.run([str(word) for word in command], input=script, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(done.args)} failed:\n{done.stderr}")
    return done.stdout


def truth_options(folder: Path) -> list[object]:
    return ["--images", folder / "images", "--mask", f"INK={folder / 'masks/INK'}"]


def command(case: Case, folder: Path) -> Times:
    """Whole processes, with their files. `infer` writes the objects too. The sample stays for the others."""
    infer = ["infer", case.grammar, folder / "images", "-o", folder / "found"]
    commands = {
        "sample": ["sample", case.grammar, "--size", case.size_option, "--seed", 1, "-o", folder],
        "check": ["check", case.grammar, "--size", case.size_option],
        "infer": infer,
        "given": [*infer, "--given", case.given],
        "ask": [*infer, "--ask", case.question],
        "learn": ["learn", case.grammar, *truth_options(folder), "--iterations", 1, "-o", folder / "fitted.sg"],
        "eval": ["eval", case.grammar, *truth_options(folder), "-o", folder / "scores"],
    }
    return {feature: best_ms(lambda words=words: run(BIN / "sgc", *words)) for feature, words in commands.items()}


def repl(case: Case, folder: Path) -> Times:
    """By the REPL's own clock, with the image loaded. `sample` draws its picture, and `infer` follows an edit."""
    learn = " ".join(map(str, [*truth_options(folder), "--iterations 1 -o", folder / "edited.sg"]))
    lines = {
        "sample": "sample 1",
        "check": "check",
        "infer": "const unused = 1;",
        "objects": "objects",
        "ask": f"ask {case.question}",
        "given": f"given {case.given}",
        "learn": f"learn {learn}",
    }
    script = "".join(f"time {line}\n" for line in lines.values())
    output = run(BIN / "sgc", "repl", case.grammar, folder / "images/0000.npy", script=script)
    return dict(zip(lines, map(float, re.findall(r"^Took ([\d.]+) ms", output, re.MULTILINE)), strict=True))


def compiled(case: Case, _: Path) -> Times:
    """Calls on one engine."""
    output = run(BIN / f"sg_bench_{case.name}", *case.extent, case.given, case.question)
    return {feature: float(ms) for feature, ms in map(str.split, output.splitlines())}


def python(case: Case, _: Path) -> Times:
    """Calls on one engine."""
    grammar, shape = sg.load(case.grammar), case.size[::-1]
    scene = grammar.sample(shape, seed=1)
    mask = np.zeros(shape, np.uint8)
    for brick in scene.objects:
        if brick.symbol == "INK":
            mask[tuple(round(at) for at in (brick.z, brick.y, brick.x) if at is not None)] = 1
    engine = grammar.engine(shape)
    times = {
        "sample": best_ms(lambda: grammar.sample(shape, seed=1).image),
        "infer": best_ms(lambda: (engine.infer(scene.image), engine.marginal("INK"))),
        "objects": best_ms(engine.objects),
        "ask": best_ms(lambda: engine.ask(case.question)),
        "given": best_ms(lambda: (engine.infer(scene.image, given=case.given), engine.marginal("INK"))),
        "learn": best_ms(lambda: sg.learn(grammar, [sg.Example(scene.image, masks={"INK": mask})], max_iterations=1)),
    }
    sg.clear_cache()
    return times


INTERFACES = {"Command": command, "REPL": repl, "Compiled": compiled, "Python": python}
