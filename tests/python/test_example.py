import subprocess
import sys
from pathlib import Path

import numpy as np


def test_context_lifts_the_faint_eye_above_the_false_alarms(tmp_path):
    script = Path(__file__).parents[2] / "examples/python/add_context.py"
    subprocess.run([sys.executable, script, "-o", tmp_path], check=True)
    eyes, _, mouths = np.load(tmp_path / "heatmaps.npy")
    assert eyes[19, 35] > 0.9
    assert max(eyes[38, 8], eyes[8, 54], mouths[36, 52]) < 0.1
    assert (tmp_path / "before-after.png").read_bytes().startswith(b"\x89PNG")
