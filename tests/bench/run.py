"""Times sweeps, and every feature through every interface, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import sys
import tempfile
from collections import defaultdict
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

import peer
from cases import BIN, OWN, ROOT, SIZE_NAMES, STANDARD, Case, cases
from interfaces import INTERFACES, run

FEATURES = ["infer", "given", "ask", "objects", "sample", "learn", "eval", "check"]
PARTS = ["sweeps", "features", "peer"]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\x1b[K{text}\r", end="", file=sys.stderr)


def sweeps(chosen: list[Case]) -> None:
    heading("Grammar", "Sweep, B", "ns an edge", "Against `std.curves`", "Growth", "Bytes a brick", "Compile, ms")
    for name, group in groupby(chosen, lambda case: case.name):
        results = []
        for case in group:
            show_progress(f"{name}, {case.size_name}")
            results.append(
                json.loads(run(BIN / "sg_bench", case.grammar, *case.extent, *["forced"] * (name == "masks")))
            )
        show_progress("")
        middle = results[len(results) // 2]
        row(
            name + ", wide slots" * (not results[0]["narrow"]),
            f"{middle['sweep_ms'] / middle['baseline_ms']:.1f}",
            ", ".join(f"{result['edge_ns']:.2f}" for result in results),
            ", ".join(f"{result['against_curves']:.1f}" + "*" * result["other_numbers"] for result in results),
            ", ".join(f"{b['sweep_ms'] / a['sweep_ms']:.1f}" for a, b in pairwise(results)),
            f"{middle['brick_bytes']:.0f}",
            f"{middle['compile_ms']:.0f}",
        )


def features(chosen: list[Case]) -> None:
    times: dict[tuple[str, str], dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for name in dict.fromkeys(case.name for case in chosen):
        with tempfile.TemporaryDirectory() as folder:  # Fills the cache of kernels.
            INTERFACES["Command"](cases([name], SIZE_NAMES[:1])[0], Path(folder))
    for case in chosen:
        with tempfile.TemporaryDirectory() as folder:
            for interface, measure in INTERFACES.items():
                show_progress(f"{case.name}, {case.size_name}, {interface}")
                for feature, ms in measure(case, Path(folder)).items():
                    times[feature, interface][case.size_name][case.name] = ms
    show_progress("")
    (ROOT / "build/bench.json").write_text(json.dumps({" ".join(key): each for key, each in times.items()}, indent=1))

    heading("Feature, ms", *INTERFACES)
    for feature in FEATURES:
        columns = [times.get((feature, interface), {}).values() for interface in INTERFACES]
        row(
            feature,
            *[
                ", ".join(f"{median(each.values()):.{int(median(each.values()) < 10)}f}" for each in sizes)
                for sizes in columns
            ],
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--part", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--grammar", nargs="+", choices=[*STANDARD, *OWN], default=[])
    parser.add_argument("--size", nargs="+", choices=SIZE_NAMES, default=SIZE_NAMES)
    options = parser.parse_args()
    chosen = cases(options.grammar, options.size)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["SG_CACHE_DIR"] = cache
        if "sweeps" in options.part:
            sweeps(chosen)
        if "features" in options.part:
            features([case for case in chosen if case.name in OWN])
        if "peer" in options.part:
            print(f"\n{peer.compare()}")


if __name__ == "__main__":
    main()
