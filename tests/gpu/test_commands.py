import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

NO_BATCHES = "--memory 1G"


@pytest.fixture(autouse=True)
def dataset(tmp_path, images):
    for folder in ("images", "masks"):
        (tmp_path / folder).mkdir()
    for row, image in enumerate(images):
        mask = np.zeros(image.shape, np.uint8)
        mask[2 + row, 1:13] = 1
        np.save(tmp_path / f"images/{row}.npy", image)
        np.save(tmp_path / f"masks/{row}.npy", mask)


def results(folder):
    files = sorted(path for path in folder.rglob("*.*") if path.name != "summary.json")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_infer_writes_the_same_files_in_batches_and_on_a_crowded_card(sgc, tmp_path, count):
    (tmp_path / "images/4b.npy").write_text("not an array")
    line = "infer std.curves images --device cuda --given INK(3,3) -o"
    assert "1 of 11 images failed" in sgc(f"{line} alone {NO_BATCHES}", status=1)
    one = sgc.counts["most_used"]
    assert sgc.counts["score"] == 10
    assert "[11/11] 9: " in sgc(f"{line} batched", status=1)
    assert sgc.counts["most_used"] > 5 * one
    sgc(f"{line} crowded", card=3 * one, status=1)
    assert results(tmp_path / "alone") == results(tmp_path / "batched") == results(tmp_path / "crowded") != {}

    sgc("infer std.curves images/1.npy --given INK(3,3) -o cpu")
    assert_allclose(np.load(tmp_path / "alone/1/INK.npy"), np.load(tmp_path / "cpu/INK.npy"), atol=0.02)


def test_eval_scores_the_same_in_batches(sgc, tmp_path):
    def scores(options):
        sgc(f"eval std.curves --images images --mask INK=masks {options}")
        text = (tmp_path / "scores/scores.json").read_text()
        return json.loads(text)["masks"]["INK"]

    batched = scores("--device cuda")
    assert batched == scores(f"--device cuda {NO_BATCHES}")
    assert batched["grammar"]["roc_area"] == pytest.approx(scores("")["grammar"]["roc_area"], abs=0.003)


def test_learn_keeps_its_warm_starts_within_the_card(sgc, tmp_path, count):
    (tmp_path / "runs.sg").write_text(
        "symbol RUN: (x, y) root 0.004; RUN -> <RUN at (1, 0) keep 0.8>; observe RUN ~ logit(gain = -0.03, bias = 3.5);"
    )

    def learn(name, options="", card=None):
        sgc(f"learn runs.sg --images images --iterations 12 --tolerance 0 -o {name}.sg {options}", card=card)
        return [float(number) for number in re.findall(r"\d+\.\d+", (tmp_path / f"{name}.sg").read_text())]

    batched = learn("batched", "--device cuda")
    roomy = sgc.counts["most_used"]
    assert batched == learn("alone", f"--device cuda {NO_BATCHES}")
    assert_allclose(learn("crowded", "--device cuda", card=roomy // 4), batched, rtol=0.02)
    assert_allclose(learn("cpu"), batched, rtol=0.02)


def test_the_repl(sgc, count):
    script = "given INK(3, 3)\nask INK(4..5, 3)\nwhy INK(6, 3)\nobjects\nundo\nask INK(6, 3)\n"
    line = "repl std.curves images/1.npy --tolerance 1e-5"
    cpu, gpu = (re.findall(r"P\(.*\) = (\S+)", sgc(line + device, script)) for device in ("", " --device cuda"))
    assert len(cpu) >= 2
    assert_allclose(np.array(gpu, float), np.array(cpu, float), atol=2e-3)
    assert sgc.counts["forward"] > 0
    sgc("repl std.curves --size 4x4 --device cuda", "learn --images images --iterations 1 -o new.sg\n")
    assert sgc.counts["count"] > 0


@pytest.mark.parametrize(
    "line",
    [
        "infer std.curves images -o out",
        "eval std.curves --images images --mask INK=masks",
        "learn std.curves --images images -o out.sg",
        "repl std.curves images/0.npy",
    ],
)
def test_a_full_card_gives_the_amount(sgc, line, count):
    printed = sgc(f"{line} --device cuda", "ask INK(1, 1)\n", card=50_000, status=1)
    assert re.search(r"need [\d.]+ kB of GPU memory, and the stand-in GPU has 48.8 kB free", printed)
