"""A full disk or a kill leaves every command's earlier results whole, and the next run clears up."""

import os
import random
import resource
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from conftest import SGC, contents, sgc

GRAMMAR = """const noise = 30;
symbol A: (x,y) root 0.01;   symbol B: (x, y) root 0.001;
A -> <B at (1, 0) keep 0.8>;
observe B ~ gaussian(on = 100, off = 200, sigma = noise);
"""
COMMANDS = {
    "infer": "infer g.sg scene/images/0000.npy -o out",
    "tiles": "infer g.sg --size 700x500 --memory 110M -o out",
    "sample": "sample g.sg --size 60x40 --count 3 -o out",
    "learn": "learn g.sg --images scene/images --mask B=scene/masks/B --iterations 3 -o out/learned.sg",
    "eval": "eval g.sg --images scene/images --mask B=scene/masks/B -o out",
    "export": "export g.sg scene/images/0000.npy -o out",
    "compile": "compile g.sg --emit ir -o out",
}
TIMED = ("summary.json", "scores.json")


@pytest.fixture(autouse=True)
def _scene(_workplace):
    Path("g.sg").write_text(GRAMMAR)
    sgc("sample g.sg --size 40x30 --count 2 -o scene")


def files_of_at_most(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def results():
    return {name: data for name, data in contents("out").items() if name[0] != "." and "checkpoint" not in name}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk(command):
    sgc(COMMANDS[command])
    earlier = results()
    for size in (0, max(map(len, earlier.values())) // 2):
        message = sgc(COMMANDS[command] + " --set noise=35", status=1, **files_of_at_most(size))
        assert "File too large" in message
        assert ".sg-partial" not in message
        assert results() == earlier
        assert not list(Path().rglob(".sg-*"))


@pytest.mark.parametrize("command", COMMANDS)
def test_kills(command):
    changed = COMMANDS[command] + " --set noise=35"
    sgc(changed)
    later = results()
    started = time.monotonic()
    sgc(COMMANDS[command])
    seconds = time.monotonic() - started
    earlier = results()
    moments = random.Random(1)
    for _ in range(int(os.environ.get("SG_KILLS", "3"))):
        with subprocess.Popen([SGC, *changed.split()], stdout=subprocess.DEVNULL) as running:
            time.sleep(seconds * moments.uniform(0.3, 1.1))
            running.kill()
        now = results()
        assert now.keys() == earlier.keys()
        assert all(now[name] in (earlier[name], later[name]) for name in now if name not in TIMED)
    sgc(changed)
    assert all(data == later[name] for name, data in contents("out").items() if name not in TIMED)
    assert not list(Path().rglob(".sg-*"))


def test_fmt_keeps_a_file_that_it_cannot_rewrite():
    assert "File too large" in sgc("fmt g.sg", status=1, **files_of_at_most(50))
    assert Path("g.sg").read_text() == GRAMMAR
    assert sorted(os.listdir()) == ["g.sg", "scene"]


def test_the_kernel_cache_survives_a_full_disk_and_cut_entries(monkeypatch):
    monkeypatch.setenv("SG_CACHE_DIR", str(Path("cache").absolute()))
    line = "infer g.sg --size 2x2 --given A(0,0) --ask B(1,0) -o out"
    assert "File too large" in sgc(line, status=1, **files_of_at_most(100))
    assert not contents("cache")
    sgc(line)
    for entry in Path("cache/kernels").iterdir():
        os.truncate(entry, entry.stat().st_size // 2)
    assert "= 0.800" in sgc(line)


def test_the_next_run_finishes_a_commit_that_was_killed():
    sgc(COMMANDS["learn"])
    left = Path("out/.sg-partial-3")
    (left / "finished").mkdir(parents=True)
    for name in ("learned.sg", "edited.sg"):
        (left / "finished" / name).write_text("// new")
    Path("out/edited.sg").write_text("// since")
    os.utime("out/edited.sg", (time.time() + 9,) * 2)
    shutil.copytree(left / "finished", "out/.sg-partial-0/results")
    sgc(COMMANDS["export"])
    assert Path("out/learned.sg").read_text() == "// new"
    assert Path("out/edited.sg").read_text() == "// since"
    assert not list(Path().rglob(".sg-*"))


@pytest.mark.parametrize("command", COMMANDS)
def test_an_unwritable_folder(command):
    sgc(COMMANDS[command])
    earlier = contents("out")
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    Path("out").chmod(0o555)
    if subprocess.run([*as_a_user, "sh", "-c", "test ! -w out"], capture_output=True).returncode != 0:
        pytest.skip("permissions do not bind this user")
    assert "Permission denied" in sgc(COMMANDS[command], status=1, before=as_a_user)
    Path("out").chmod(0o755)
    assert contents("out") == earlier
