"""Each test runs one job whole, and again with so little memory that it is cut into tiles."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import SGC, contents, read_json, sgc
from PIL import Image

# Chains that run one way have a single fixed point, so tiles can match the whole closely.
STROKES = """
symbol STROKE: (x, y) root 2e-4;
symbol INK: (x, y) root 1e-5;
STROKE -> <INK, STROKE at choice((1, 0): 0.7, (1, 1): 0.3) keep 0.9>;
observe INK ~ gaussian(on = 100, off = 160, sigma = 25);
"""
SCALED = """
pose Coarse = (x, y, s: scale(16..200, per_octave = 3)) step s / 6;
pose Fine = (x, y, s: scale(16..200, per_octave = 3)) step s / 12;
symbol PAIR: Coarse root 1e-5 box (s, s);
symbol DOT: Fine root 1e-7;
PAIR -> <DOT at normal((-0.3, 0), 0.05), DOT at normal((0.3, 0), 0.05)>;
observe DOT ~ logit(0);
"""


def arrays(folder):
    found = {path.name: np.load(path) for path in Path(folder).glob("*.npy")}
    for path in Path(folder).glob("*.npz"):
        with np.load(path) as archive:
            found |= {f"{path.name}/{name}": archive[name] for name in archive}
    return found


def both_ways(line, *more, memory="116M", within=0.002):
    """Checks the marginals and the list of objects, and returns the two summaries."""
    sgc(f"infer {line} -o whole", *more)
    sgc(f"infer {line} -o tiled --memory {memory}", *more)
    whole, tiled = arrays("whole"), arrays("tiled")
    assert whole.keys() == tiled.keys()
    for name in whole:
        np.testing.assert_allclose(tiled[name], whole[name], rtol=0, atol=within, err_msg=name)
    objects = read_json("tiled/objects.json")
    assert [each["id"] for each in objects] == list(range(len(objects)))
    assert [each["probability"] for each in objects] == sorted((each["probability"] for each in objects), reverse=True)
    for each in objects:
        ancestor, steps = each, 0
        while ancestor["parent"] is not None:
            ancestor, steps = objects[ancestor["parent"]], steps + 1
            assert steps < len(objects)
    summaries = read_json("whole/summary.json"), read_json("tiled/summary.json")
    assert "tiles" not in summaries[0]
    assert summaries[1]["tiles"] > 1
    return summaries


def places(folder):
    """Each likely object's symbol and place, with its parent's."""
    objects = read_json(f"{folder}/objects.json")

    def place(each):
        return each["symbol"], round(each["x"] + 0.123), round((each["y"] or 0) + 0.123)

    likely = (each for each in objects if each["probability"] > 0.5)
    return sorted((place(each), () if each["parent"] is None else place(objects[each["parent"]])) for each in likely)


def strokes(size="700x500"):
    Path("strokes.sg").write_text(STROKES)
    sgc(f"sample strokes.sg --size {size} --seed 3 -o scene")
    return "strokes.sg scene/images/0000.npy"


def dots():
    """Pairs of three sizes all over an image, so that some lie on seams."""
    Path("scaled.sg").write_text(SCALED)
    image = np.full((700, 900), -3, np.float32)
    ys, xs = np.indices(image.shape)
    pairs = [(20, x, 30 + 0.3 * x) for x in range(30, 880, 37)] + [(64, x, 400) for x in range(60, 850, 130)]
    for size, x, y in [*pairs, (160, 450, 580)]:
        for side in (-0.3, 0.3):
            image[np.hypot(xs - x - side * size, ys - y) <= size / 16] = 9
    np.save("dots.npy", image)
    return "scaled.sg dots.npy"


def test_chains_cross_seams():
    whole, tiled = both_ways(strokes() + " --tolerance 1e-5")
    assert tiled["log_evidence"] == pytest.approx(whole["log_evidence"], abs=0.1)
    assert len(places("whole")) > 500
    assert places("tiled") == places("whole")
    with Image.open("tiled/INK.tif") as full, Image.open("tiled/INK.png") as reduced:
        assert np.abs(np.asarray(full) - 255 * np.load("whole/INK.npy")).max() < 1.1
        assert reduced.width < full.width
        assert np.asarray(reduced).max() == 255


def test_curves_score_alike():
    sgc("sample std.curves --size 500x400 --seed 1 -o scene")
    with Image.open("scene/masks/INK/0000.png") as mask:
        truth = np.asarray(mask).ravel() > 0
    both_ways("std.curves scene/images/0000.npy", memory="130M", within=1)

    def average_precision(folder):
        hits = truth[np.argsort(-np.load(f"{folder}/INK.npy").ravel())]
        return (np.cumsum(hits) / np.arange(1, hits.size + 1))[hits].mean()

    assert average_precision("whole") > 0.2
    assert average_precision("tiled") == pytest.approx(average_precision("whole"), abs=0.002)


def test_scales_with_steps_that_are_no_whole_pixels():
    both_ways(dots() + " --tolerance 1e-4", memory="135M")
    assert len(places("whole")) > 60
    assert [each[0] for each in places("tiled")] == [each[0] for each in places("whole")]


def test_givens_questions_and_evidence_files():
    line = strokes()
    random = np.random.default_rng(1)
    np.savez_compressed("more.npz", np.asfortranarray(random.normal(0, 0.3, (500, 700)).astype(">f8")))
    givens = ["STROKE(345, 250)", "INK(340..360, 100)", "!INK(0..699, 249)"]
    questions = ["INK(352, 250)", "STROKE(200..500, 3)", "INK"]
    more = [word for given in givens for word in ("--given", given)]
    more += [word for question in questions for word in ("--ask", question)]
    whole, tiled = both_ways(f"{line} --evidence INK=more.npz --tolerance 1e-5", *more, memory="125M", within=0.01)
    for mine, theirs in zip(tiled["asked"], whole["asked"], strict=True):
        assert mine["probability"] == pytest.approx(theirs["probability"], abs=0.002)


@pytest.mark.parametrize(
    ("axes", "step", "size"), [("x", "(3)", "2000000"), ("x, y, z", "(1, 0, -1)", "150x40x140")], ids=["1-D", "3-D"]
)
def test_signals_and_volumes(axes, step, size):
    Path("g.sg").write_text(
        f"symbol A: ({axes}) step 1.5 root 1e-4; symbol B: ({axes}) step 0.75 root 1e-5;"
        f"A -> <B, B at {step}>; observe B ~ gaussian(on = 9, off = 0, sigma = 2);"
    )
    sgc(f"sample g.sg --size {size} --spacing 0.75 -o scene")
    whole, tiled = both_ways("g.sg scene/images/0000.npy --spacing 0.75 --tolerance 1e-4", memory="112M")
    assert tiled["log_evidence"] == pytest.approx(whole["log_evidence"], abs=0.1)
    assert len(read_json("tiled/objects.json")) == len(read_json("whole/objects.json")) > 10


@pytest.mark.parametrize("grammar", ["cracks", "faces"])
def test_data_models_see_a_tile_as_the_whole(grammar):
    """With even odds and no rules, the marginals show the log ratios."""
    weights = Path(__file__).resolve().parents[2] / "stdlib" / f"{grammar}.weights"
    texts = {
        "cracks": "symbol INK: (x, y) root 0.01; observe INK ~ filters(scales = (0.8, 1.6, 3), gain = 0.3)",
        "faces": "symbol NOSE: (x, y, s: scale(40..400, per_octave = 1)) step s / 24 root 0.01;"
        "observe NOSE ~ hog(cells = 7, cell = s / 12, gain = 0.1)",
    }
    Path("g.sg").write_text(f'{texts[grammar]} from "{weights}";')
    noise = np.random.default_rng(2).integers(0, 256, (90, 110), np.uint8)
    image = np.asarray(Image.fromarray(noise).resize((1100, 900), Image.Resampling.BICUBIC))
    Image.fromarray((image * np.linspace(0.05, 1, 1100)).astype(np.uint8)).save("image.png")
    both_ways("g.sg image.png --min-probability 0.99", memory="125M")


def test_parses_are_scored_in_tiles():
    noise = np.random.default_rng(4).integers(0, 256, (35, 50, 3), np.uint8)
    Image.fromarray(noise).resize((1400, 980), Image.Resampling.BICUBIC).save("image.png")
    both_ways("std.pedestrians image.png --set largest=100 --set often=1e-3 --tolerance 1e-4", memory="118M")

    def scores(folder):
        return sorted(each["score"] for each in read_json(f"{folder}/objects.json") if each["symbol"] == "PEDESTRIAN")

    assert len(scores("whole")) > 3
    assert scores("tiled") == pytest.approx(scores("whole"), abs=0.05)


def test_every_format_gives_the_same_tiles():
    line = strokes("400x500")
    image = np.load(line.split()[1]).clip(0, 255).astype(np.uint8)
    Path("in").mkdir()
    np.save("in/npy.npy", image)
    np.savez_compressed("in/npz.npz", np.asfortranarray(image[np.newaxis].astype(">i2")))
    Image.fromarray(image).convert("RGB").save("in/png.png")
    Image.fromarray(image).save("in/bmp.bmp")
    Image.fromarray(np.rot90(image)).save("in/tif.tif", compression="tiff_lzw", tiffinfo={274: 6})
    Path("in/cut.npy").write_bytes(Path("in/npy.npy").read_bytes()[:-1])
    Path("in/short.png").write_bytes(Path("in/png.png").read_bytes()[:-999])
    assert "2 of 7 images failed" in sgc("infer strokes.sg in --memory 108M -o out", status=1)
    assert sorted(os.listdir("out")) == ["bmp", "npy", "npz", "png", "tif"]
    assert read_json("out/npy/summary.json")["tiles"] > 1
    for name in os.listdir("out"):
        np.testing.assert_allclose(np.load(f"out/{name}/INK.npy"), np.load("out/npy/INK.npy"), atol=0.01)


def test_evidence_that_needs_wide_numbers_cuts_a_tile_again():
    Path("g.sg").write_text("symbol A: (x) root 1e-30; symbol B: (x); A -> <B, A at (1) keep 1e-20>;")
    evidence = np.zeros(900_000, np.float32)
    evidence[::1000] = evidence[1::1000] = evidence[2::1000] = np.inf
    np.save("e.npy", evidence)
    whole, tiled = both_ways("g.sg --size 900000 --evidence B=e.npy", memory="125M")
    assert tiled["wide_numbers"]
    assert tiled["log_evidence"] == pytest.approx(whole["log_evidence"], rel=1e-4)


def test_what_cannot_be_cut_is_refused_with_the_cause():
    Path("g.sg").write_text("symbol A, B: (x, y) root 0.1; A -> <B at anywhere>;")
    assert "may lie `anywhere`" in sgc("infer g.sg --size 9000x9000 --memory 200M -o out", status=1)
    assert "smallest tile" in sgc("infer std.curves --size 9000x9000 --memory 200M --overlap 900 -o out", status=1)
    assert "the disk has" in sgc("infer std.curves --size 1000000x1000000 --memory 2G -o out", status=1)
    assert os.listdir() == ["g.sg"]


@pytest.mark.skipif("SG_MPIEXEC" not in os.environ, reason="the build has no MPI")
def test_two_ranks_write_one_rank_s_files():
    line = f"infer {strokes()} --memory 116M"
    sgc(f"{line} -o one")
    flags = "--allow-run-as-root --oversubscribe --bind-to none --host localhost:2 -n 2"
    flags += " --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"
    assert sgc(f"{line} -o two", before=[os.environ["SG_MPIEXEC"], *flags.split()]).count("tiles") == 1
    assert read_json("two/summary.json")["log_evidence"] == read_json("one/summary.json")["log_evidence"]
    assert contents("two") | {"summary.json": b""} == contents("one") | {"summary.json": b""}


def test_ctrl_c_leaves_nothing():
    line = "infer std.curves --size 1500x1500 --memory 130M -o out"
    with subprocess.Popen([SGC, *line.split()], stderr=subprocess.PIPE, text=True) as running:
        while not list(Path().glob(".*/results/out/INK.npy")):
            assert running.poll() is None
            time.sleep(0.01)
        running.send_signal(signal.SIGINT)
        assert "Stopped" in running.stderr.read()
    assert running.returncode == -signal.SIGINT
    assert os.listdir() == []
