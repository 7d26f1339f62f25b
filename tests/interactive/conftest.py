import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SGC = os.environ.get("SGC", str(ROOT / "build/bin/sgc"))


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    shutil.copy(ROOT / "examples/02_one_eye_two_faces/face.sg", tmp_path)
    shutil.copy(ROOT / "examples/04_contour_completion/contour.sg", tmp_path)


def sgc(*arguments, script="", status=0):
    """Returns what the command printed, on both streams."""
    done = subprocess.run([SGC, *arguments], input=script, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def answers(text):
    return [float(number) for number in re.findall(r"P\(.*\) = (\S+)", text)]


@pytest.fixture
def view():
    """Starts `sgc view`, and returns its port."""
    servers = []

    def start(*arguments):
        servers.append(subprocess.Popen([SGC, "view", *arguments], stdout=subprocess.PIPE, text=True))
        return int(re.search(r"http://127\.0\.0\.1:(\d+)/", servers[-1].stdout.readline())[1])

    yield start
    for server in servers:
        server.send_signal(signal.SIGINT)
        server.communicate(timeout=60)
        assert server.returncode == 0
