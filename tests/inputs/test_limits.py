"""The limits that the manual states, with sgc under a cap on its memory and processor time."""

import os
import re
import resource
import struct
import subprocess
import zlib
from pathlib import Path

import pytest

SGC = os.environ.get("SGC", str(Path(__file__).resolve().parents[2] / "build/bin/sgc"))
MEMORY = 1536 << 20  # Of address space, a quarter of which is libraries.
SECONDS = 20  # Far above what any case takes, and far below what it would take without its limit.
A = "symbol A: (x, y) root 1e-9;\n"
B = "symbol B: (x, y);\n"


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def capped(*arguments, status):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    done = subprocess.run([SGC, *arguments], capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode == status, done.stderr[-2000:]
    return done.stdout + done.stderr


def check(source, status):
    Path("main.sg").write_text(source)
    return capped("check", "main.sg", status=status)


def lines(form, count, separator="\n"):
    return separator.join(form.format(i=i, next=i + 1) for i in range(count))


def padded(text, size):
    return text + "\n" * (size - len(text))


def importing(texts):
    for i, text in enumerate(texts):
        Path(f"{i}.sg").write_text(text)
    return lines('import "{i}.sg";', len(texts)) + A


def nested_imports(depth):
    """Each file is imported three times over."""
    importing([f'import "{i}.sg"; import "{i}.sg" as a{i}; import "{i}.sg" as b{i};' for i in range(1, depth)] + [""])
    return 'import "0.sg";' + A


def files_of(size):
    whole, rest = divmod(size - 1000, 1 << 20)
    return padded(importing(["\n" * (1 << 20)] * whole + ["\n" * rest]), 1000)


def parent(planes, options="root 1e-9"):
    """A symbol A with at least so many combinations of values."""
    return f"symbol A: (x, y, a: 1..100, b: 1..{-(-planes // 100)}) {options};\n"


def ones(count):
    return ",".join(["1"] * count)


def spreads(count):
    return A + B + "A -> <" + lines("B at uniform({i}..{i} + 999, 1..1000)", count, ",") + ">;"


# For each: a grammar of a size, the largest size allowed, a size far past it, and part of the refusal.
LIMITS = {
    "file": (lambda n: padded(A, n), 1 << 20, 20 << 20, "source-too-large"),
    "all files": (files_of, 4 << 20, 20 << 20, "more than 4 MiB"),
    "files": (lambda n: importing([""] * (n - 1)), 256, 1000, "at most 256 files"),
    "imports": (nested_imports, 32, 200, "more than 32 deep"),
    "name": (lambda n: f"const {'n' * n} = 1;" + A, 128, 500_000, "name-too-long"),
    "statement": (lambda n: f"const c = min({ones(n)});" + A, 49_997, 200_000, "statement-too-long"),
    "brackets": (lambda n: f"const c = {'(' * n}1{')' * n};" + A, 64, 40_000, "nested-too-deeply"),
    "operators": (lambda n: f"const c = 1{'^1' * n};" + A, 500, 40_000, "expression-too-long"),
    "signs": (lambda n: f"const c = {'not ' * n}1;" + A, 500, 40_000, "expression-too-long"),
    "axes": (lambda n: f"symbol A: ({lines('a{i}: 0..0', n, ',')}) root 1;", 32, 10_000, "too-many-attributes"),
    "terms": (
        lambda n: f"pose P = (x) step min({ones(9990)}); symbol {lines('S{i}', n, ',')}: P;",
        99,
        40_000,
        "terms",
    ),
    "values": (lambda n: f"symbol A: (k: 1..{n}) root 1;", 10_000, 10**15, "too-many-values"),
    "angles": (lambda n: f"symbol A: (t: angle({n})) root 1;", 10_000, 10**15, "too-many-values"),
    "sizes": (lambda n: f"symbol A: (s: scale(1..2, per_octave = {n})) root 1;", 9_999, 10**300, "too-many-values"),
    "combinations": (parent, 200_000, 1_000_000, "limit of 200000 combinations"),
    "offset": (lambda n: A + f"A -> <A at ({n}, 0)>;", 1_000_000, 10**300, "offset-too-large"),
    "region": (lambda n: A + B + f"A -> <B at uniform(1..{n}, 1..2000)>;", 2000, 1_000_000, "region-too-large"),
    "regions": (spreads, 8, 5000, "limit of 8000000 offsets"),
    "arguments": (
        lambda n: parent(n) + f"observe A ~ histogram(on = ({ones(1000)}), off = ({ones(1000)}));",
        5000,
        150_000,
        "limit of 10000000 numbers",
    ),
}
COSTLY_LIMITS = {
    "evaluation": (lambda n: parent(n, f"root min({ones(39_999)})"), 5000, 200_000, "limit of 400000000 terms"),
    "children": (lambda n: A + B + f"A -> <B at each(1..{n}, 1..1000)>;", 999, 4000, "limit of 1000000 rules"),
    "links": (
        lambda n: parent(n) + "symbol B: (k: 1..100, l: 1..99); A -> <B(k = any, l = any)>;",
        1600,
        100_000,
        "limit of 16000000 links",
    ),
    "grids": (
        lambda n: parent(n) + "symbol B: (x, k: 1..10000) step k; A -> <B(k = any)>;",
        100,
        100_000,
        "limit of 1000000 grids",
    ),
    "tries": (
        lambda n: parent(n) + "symbol B: (k: 0..0); A -> <B(k = uniform(0..99) * uniform(0..99))>;",
        1400,
        100_000,
        "limit of 60000000 values",
    ),
}


def check_limit(grammar, most, far, refusal):
    assert "has no errors" in check(grammar(most), status=0)
    assert refusal in check(grammar(most + 1), status=1)
    assert refusal in check(grammar(far), status=1)


@pytest.mark.parametrize("name", LIMITS)
def test_a_grammar_is_refused_just_past_a_limit(name):
    check_limit(*LIMITS[name])


@pytest.mark.parametrize("name", COSTLY_LIMITS)
def test_a_grammar_is_refused_just_past_a_costly_limit(name):
    check_limit(*COSTLY_LIMITS[name])


SLOW_CORNERS = {
    "recursive symbols": lines("symbol S{i}: (x, y) root 1e-9; S{i} -> <S{i} at uniform(1..9, -4..4)>;", 2000),
    "warnings": lines("symbol S{i}: ();", 50_000),
    "constants": A + "const c20000 = 1;" + lines("const c{i} = c{next};", 20_000),
    "names": parent(200) + "symbol B: (k: {" + lines("n{i}", 10_000, ",") + "}); A -> <B(k = any)>;",
    "overlaps": parent(100) + "symbol B: (x, k: 1..100) step k; A -> <" + lines("B(k = any) at ({i})", 64, ",") + ">;",
    "moved sizes": parent(200, "").replace("x, y", "s: scale(1..1)") + f"A -> <A(s = s{' + 0' * 490})>;",
}


@pytest.mark.parametrize("name", SLOW_CORNERS)
def test_a_large_grammar_within_the_limits_is_checked(name):
    assert len(check(SLOW_CORNERS[name], status=0)) < 4 << 20


@pytest.mark.parametrize("form", ["? ;", "symbol S{i}: () root 2;", "symbol S{i}: (x); observe S{i} ~ logit(q = 1);"])
def test_errors_are_reported_up_to_a_limit(form):
    assert 50 <= check(lines(form, 15_000), status=1).count(": error: ") <= 51


def test_an_endless_file_is_refused():
    assert "source-too-large" in capped("check", "/dev/zero", status=1)


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">II5B", width, height, 8, 0, 0, 0, 0)) + chunk(b"IDAT")


def npy_header(width, height):
    text = f"{{'descr': '|u1', 'fortran_order': False, 'shape': ({height}, {width})}}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text


@pytest.mark.parametrize("side", [46_341, 1_000_000, 2**31 - 1])
@pytest.mark.parametrize("header", [png_header, npy_header, lambda width, height: b"P5 %d %d 255\n" % (width, height)])
def test_a_small_file_that_claims_too_many_pixels_is_refused(header, side):
    Path("image").write_bytes(header(side, side))
    assert "cannot read image" in capped("infer", "std.curves", "image", "-o", "out", status=1)


@pytest.mark.parametrize("command", ["infer", "sample"])
@pytest.mark.parametrize(
    "options",
    [
        "--size 1000000x1000000",
        "--size 2147483647x2147483647",
        "--size 9x9 --spacing 1e7",
        "--size 9x9 --spacing 1e308",
    ],
)
def test_a_size_that_cannot_fit_is_refused(command, options):
    message = capped(command, "std.curves", "-o", "out", *options.split(), status=1)
    assert re.search("memory limit|the disk has|too many grid points|limit of 2147483648 values", message)
