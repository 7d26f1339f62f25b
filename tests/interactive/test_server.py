"""The guards of the viewer's server."""

import contextlib
import http.client
from pathlib import Path

from conftest import sgc


def status(port, method, path, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(method, path, body, headers)
        return connection.getresponse().status


def test_it_listens_on_loopback_only(view):
    port = view("contour.sg")
    tables = [Path("/proc/net", name) for name in ("tcp", "tcp6")]
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"] == [f"0100007F:{port:04X}"]
    assert "cannot listen" in sgc("view", "contour.sg", "--port", str(port), status=1)


def test_a_foreign_host_or_origin_is_refused(view):
    port = view("contour.sg")
    for method, path, body in [("GET", "/", None), ("POST", "/frame", "{}")]:
        assert status(port, method, path, body) == 200
        assert status(port, method, path, body, Host=f"localhost:{port}", Origin=f"http://localhost:{port}") == 200
        for host in ["other.example", f"other.example:{port}", f"localhost.example:{port}", "127.0.0.1", ""]:
            assert status(port, method, path, body, Host=host) == 403
        for origin in ["http://other.example", "null", f"http://127.0.0.1:{port + 1}", f"https://127.0.0.1:{port}"]:
            assert status(port, method, path, body, Origin=origin) == 403


def test_it_serves_no_file_and_survives_bad_requests(view):
    port = view("contour.sg")
    for path in ["/contour.sg", "/face.sg", "/../face.sg", "/%2e%2e/face.sg", str(Path("face.sg").resolve()), "/give"]:
        assert status(port, "GET", path) == 404
    for body in ["", "{", "[]", '{"poses": 3}', '{"poses": ["INK(1e9, 0)"]}', "[" * 100_000 + "]" * 100_000]:
        assert status(port, "POST", "/give", body) == 400
    assert status(port, "POST", "/frame", "{}") == 200
