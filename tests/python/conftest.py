import os
import subprocess

import pytest

import sg


@pytest.fixture(scope="session", autouse=True)
def private_kernel_cache(tmp_path_factory):
    os.environ["SG_CACHE_DIR"] = str(tmp_path_factory.mktemp("kernels"))


@pytest.fixture
def curves():
    return sg.load("std.curves")


@pytest.fixture
def image(curves):
    return curves.sample((60, 80), seed=3).image


@pytest.fixture
def sgc(tmp_path):
    def run(*arguments):
        command = [os.environ.get("SGC", "sgc"), *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    return run
