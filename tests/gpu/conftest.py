"""These run on whichever libcuda.so.1 the loader finds: the stand-in under ctest, or a real one."""

import os
import subprocess

import pytest
from foreign import driver

import sg


@pytest.fixture(scope="session", autouse=True)
def private_kernel_cache(tmp_path_factory):
    os.environ["SG_CACHE_DIR"] = str(tmp_path_factory.mktemp("kernels"))


@pytest.fixture
def count():
    """One of the stand-in driver's counts."""
    if not hasattr(driver, "sg_stand_in_count"):
        pytest.skip("it needs the stand-in driver")
    return lambda name: driver.sg_stand_in_count(name.encode())


@pytest.fixture
def curves():
    return sg.load("std.curves").with_parameters()


@pytest.fixture(scope="session")
def images():
    """Of two sizes, each with a dark line in it."""
    drawn = [sg.load("std.curves").sample((14, 18) if seed % 3 else (18, 14), seed=seed).image for seed in range(10)]
    for row, image in enumerate(drawn):
        image[2 + row, 1:13] = 50 + 3 * row
    return drawn


@pytest.fixture
def sgc(tmp_path):
    """Returns what it printed. The stand-in's counts for the last command are in `sgc.counts`."""

    def run(line, script="", card=None, status=0):
        report = tmp_path / "counts"
        env = os.environ | {"SG_STAND_IN_COUNTS": str(report)} | ({"SG_STAND_IN_MEMORY": str(card)} if card else {})
        command = [os.environ.get("SGC", "sgc"), *line.split()]
        done = subprocess.run(command, cwd=tmp_path, env=env, input=script, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        rows = report.read_text().splitlines() if report.exists() else []
        run.counts = {name: int(number) for name, number in map(str.split, rows)}
        return done.stdout + done.stderr

    return run
