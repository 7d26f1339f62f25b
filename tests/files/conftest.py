import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SGC = os.environ.get("SGC", str(ROOT / "build/bin/sgc"))


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sgc(line, *more, status=0, before=(), **options):
    """Runs the words of `line`, then `more` as they are. Returns what the command printed, on both streams."""
    done = subprocess.run([*before, SGC, *line.split(), *more], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def read_json(name):
    return json.loads(Path(name).read_text())


def contents(folder):
    """Every file's bytes, hidden ones included."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
