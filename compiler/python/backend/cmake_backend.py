"""A PEP 517 backend that runs CMake and packs what it installs. It needs no package index.

The wheel holds the Python package, and the rest of an installation for the environment's prefix: bin/sgc, the headers,
the libraries and the man page. CMAKE_ARGS adds options for CMake.
"""

import base64
import csv
import hashlib
import importlib.util
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[3]
_PROJECT = tomllib.loads((_ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
_VERSION = re.findall(r"project\(sg VERSION ([\d.]+)", (_ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))[0]
_NAME = f"{_PROJECT['name']}-{_VERSION}"
_PACKAGES = "packages"


def _metadata() -> str:
    fields = [
        ("Metadata-Version", "2.1"),
        ("Name", _PROJECT["name"]),
        ("Version", _VERSION),
        ("Summary", _PROJECT["description"]),
        ("License", _PROJECT["license"]["text"]),
        ("Requires-Python", _PROJECT["requires-python"]),
        *(("Requires-Dist", dependency) for dependency in _PROJECT["dependencies"]),
    ]
    return "".join(f"{name}: {value}\n" for name, value in fields)


def _pybind11_headers() -> Path | None:
    package = importlib.util.find_spec("pybind11")
    prefixes = [Path(package.origin).parent] if package and package.origin else []
    for prefix in [*prefixes, Path(sys.base_prefix), Path("/usr/local"), Path("/usr")]:
        if (prefix / "include/pybind11/pybind11.h").is_file():
            return prefix / "include"
    return None


def _install(prefix: Path) -> None:
    if shutil.which("cmake") is None:
        raise SystemExit("sgc is built with CMake, which is not on PATH; docs/installing.md lists what it needs.")
    build = _ROOT / "build-wheel"
    options = {
        "SG_BUILD_TESTS": "OFF",
        "SG_PYTHON_INSTALL_DIR": _PACKAGES,
        "Python_EXECUTABLE": sys.executable,
        "PYBIND11_INCLUDE_DIR": _pybind11_headers(),
        "CMAKE_INSTALL_LIBDIR": "lib",
    }
    # A fresh cache, because the last build may have been for another Python.
    configure = ["--fresh", "-S", str(_ROOT), "-B", str(build), *(f"-D{k}={v}" for k, v in options.items() if v)]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    steps = [
        [*configure, *shlex.split(os.environ.get("CMAKE_ARGS", ""))],
        ["--build", str(build), "--parallel", jobs, "--target", "sg_python"],  # Fails early if it was left out.
        ["--build", str(build), "--parallel", jobs],
        ["--install", str(build), "--prefix", str(prefix), "--strip"],
    ]
    for arguments in steps:
        if subprocess.run(["cmake", *arguments], check=False).returncode != 0:
            raise SystemExit("CMake failed; docs/installing.md lists the libraries that sgc needs.")


def _place_in_wheel(installed: Path) -> str:
    top, *rest = installed.parts
    folders = {_PACKAGES: "", "bin": f"{_NAME}.data/scripts"}
    return Path(folders.get(top, f"{_NAME}.data/data/{top}"), *rest).as_posix()


def _write_wheel(path: Path, prefix: Path, tag: str) -> None:
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(path, "w") as wheel:

        def add(name: str, data: bytes, mode: int = 0o100644) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            rows.writerow([name, f"sha256={digest}", len(data)])

        for file in sorted(filter(Path.is_file, prefix.rglob("*"))):
            add(_place_in_wheel(file.relative_to(prefix)), file.read_bytes(), file.stat().st_mode)
        about = f"{_NAME}.dist-info"
        add(f"{about}/METADATA", _metadata().encode())
        add(f"{about}/LICENSE", (_ROOT / "LICENSE").read_bytes())
        add(f"{about}/WHEEL", f"Wheel-Version: 1.0\nGenerator: sgc\nRoot-Is-Purelib: false\nTag: {tag}\n".encode())
        rows.writerow([f"{about}/RECORD", "", ""])
        add(f"{about}/RECORD", record.getvalue().encode())


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return [] if _pybind11_headers() else ["pybind11>=2.10"]


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    """Lets pip find a missing dependency before the long build."""
    about = Path(metadata_directory, f"{_NAME}.dist-info")
    about.mkdir()
    (about / "METADATA").write_text(_metadata(), encoding="utf-8")
    return about.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{re.sub(r'[-.]', '_', sysconfig.get_platform())}"
    name = f"{_NAME}-{tag}.whl"
    with tempfile.TemporaryDirectory(dir=wheel_directory) as scratch:
        prefix = Path(scratch, "prefix").absolute()
        _install(prefix)
        _write_wheel(Path(scratch, name), prefix, tag)
        Path(scratch, name).replace(Path(wheel_directory, name))
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Packs the files that git tracks."""
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=_ROOT, check=True, stdout=subprocess.PIPE).stdout
    with tarfile.open(Path(sdist_directory, f"{_NAME}.tar.gz"), "w:gz") as archive:
        for name in os.fsdecode(listing).split("\0")[:-1]:
            archive.add(_ROOT / name, f"{_NAME}/{name}")
        metadata = _metadata().encode()
        entry = tarfile.TarInfo(f"{_NAME}/PKG-INFO")
        entry.size = len(metadata)
        archive.addfile(entry, io.BytesIO(metadata))
    return f"{_NAME}.tar.gz"
