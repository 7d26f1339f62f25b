"""Times changes in the REPL and the viewer, and follows memory over 1,000 edits.

Run with Debian's python3. A change is timed from its last key, or its request, until its picture has arrived.
"""

import http.client
import json
import os
import re
import statistics
import subprocess
import tempfile
import time

from conftest import SGC
from test_terminal import Terminal

SEEDS = range(8)
START = ["std.curves", "--size", "481x321"]


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def report(times):
    for name, ms in times.items():
        print(f"{name:<24} median {statistics.median(ms):6.1f} ms, from {min(ms):.1f} to {max(ms):.1f}")


def time_repl():
    terminal = Terminal(*START)
    terminal.program.maxread = 1 << 16
    terminal.type("watch INK")
    times = {}
    for seed in SEEDS:
        terminal.type(f"sample {seed}")
        terminal.type("image sample")
        for name, line in [
            ("repl: a probability", "set 7 = 0.7"),
            ("repl: a given", "given INK(100, 100)"),
            ("repl: why", "why CURVE(100..200, 100..200)"),
            ("repl: a new rule", f"replace 8 CURVE -> <INK, CURVE at ({2 + seed // 3}, {seed % 3})> : 0.11;"),
        ]:
            times.setdefault(name, []).append(timed(terminal.type, line))
            if name != "repl: why":
                terminal.type("undo")
    report(times)


def time_viewer():
    with subprocess.Popen([SGC, "view", *START], stdout=subprocess.PIPE, text=True) as server:
        port = int(re.search(r":(\d+)/", server.stdout.readline())[1])

        def post(path, request):
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request("POST", path, json.dumps(request))
            response = connection.getresponse()
            assert response.read()
            assert response.status == 200

        times = {}
        for seed in SEEDS:
            post("/reset", {})
            post("/sample", {"seed": seed})
            for name, path, request in [
                ("view: a probability", "/set", {"rule": 7, "value": 0.7}),
                ("view: a given", "/give", {"poses": ["INK(100, 100)"]}),
                ("view: why", "/why", {"pose": "CURVE(100..200, 100..200)"}),
            ]:
                times.setdefault(name, []).append(timed(post, path, request))
            post("/retract", {"poses": ["INK(100, 100)"]})
        server.terminate()
    report(times)


def follow_memory():
    terminal = Terminal(*START, "--max-sweeps", "5")
    terminal.type("sample")
    terminal.type("image sample")
    for step in range(250):
        terminal.type(f"replace 8 CURVE -> <INK, CURVE at ({1 + step % 5}, {1 + step // 5 % 5})> : 0.11;")
        terminal.type(f"set 7 = {0.5 + step / 1000}")
        terminal.type("undo")
        assert "sweeps" in terminal.type(f"given INK({step}, 100)")
        if step % 50 == 49:
            print(f"after {4 * (step + 1):4} edits: {terminal.resident_bytes() / 2**20:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SG_CACHE_DIR=folder, XDG_STATE_HOME=folder)
        time_repl()
        time_viewer()
        follow_memory()
