"""Times the Python module against the same engine's own clock: PYTHONPATH=build/python python3 tests/python/bench.py"""

import tempfile
import time
from pathlib import Path
from statistics import median

import sg

ROUNDS = 41


def main(path):
    path.write_text((Path(__file__).parents[2] / "stdlib/curves.sg").read_text())
    grammar = sg.load(path)
    image = grammar.sample((321, 481), seed=1).image
    engine = grammar.engine(image.shape)
    kept = []

    def with_an_engine():
        summary = engine.infer(image)
        return summary, engine.marginal("INK")

    def one_line():
        result = sg.load(path).infer(image)
        return result.summary, result["INK"]

    def keeping_the_result():
        kept[:] = [grammar.infer(image)]
        return kept[0].summary, kept[0]["INK"]

    print("form                 library      whole call  ratio")
    for form in (with_an_engine, one_line, keeping_the_result):
        inner, outer = [], []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            summary, _ = form()
            outer.append(1e3 * (time.perf_counter() - start))
            inner.append(summary.evidence_ms + summary.inference_ms)
        ratio = median(whole / part for whole, part in zip(outer, inner, strict=True))
        print(f"{form.__name__:20}{median(inner):6.2f} ms{median(outer):12.2f} ms{ratio:7.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "curves.sg"))
