"""The completion scripts and the man page, in the programs that read them."""

import re
import subprocess

import pytest


@pytest.fixture
def complete(sgc, tmp_path):
    (tmp_path / "sgc.bash").write_text(sgc("--generate", "bash"))
    for name in ("strokes.sg", "stars.txt"):
        (tmp_path / name).touch()

    def offers(*words):
        script = """
            . ./sgc.bash; compopt() { echo "${@: -1}"; }
            COMP_WORDS=(sgc "$@") COMP_CWORD=$#; _sgc; echo "${COMPREPLY[@]}"
        """
        return subprocess.check_output(["bash", "-c", script, "-", *words], cwd=tmp_path, text=True).split()

    return offers


def test_bash(complete):
    assert complete("inf") == ["infer"]
    assert complete("--generate", "") == ["bash", "zsh", "man"]
    assert complete("infer", "--max") == ["--max-sweeps"]
    assert complete("infer", "--device", "c") == complete("infer", "--device", "=") == ["cpu", "cuda"]
    assert complete("infer", "--set", "a", "=", "1", "std.cu") == ["plusdirs", "std.curves"]
    assert complete("check", "str") == ["plusdirs", "strokes.sg"]
    assert complete("check", "sta") == ["plusdirs"]
    assert complete("infer", "std.curves", "") == complete("infer", "--evidence", "INK", "=", "") == ["default"]
    assert complete("infer", "--threads", "") == []
    assert complete("turing", "pre") == ["prepare"]
    assert complete("turing", "run", "--time") == ["--timeout"]
    assert complete("turing", "respond", "b") == ["blind"]


def test_zsh_and_the_man_page_have_every_option(sgc):
    zsh = sgc("--generate", "zsh")
    subprocess.run(["zsh", "-n"], input=zsh, text=True, check=True)
    page = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=sgc("--generate", "man"), text=True, capture_output=True
    )
    assert page.stderr == ""
    commands = re.findall(r"^  ([a-z]+) ", sgc("--help"), re.MULTILINE)
    assert {"check", "infer"} < set(commands)
    for command in commands:
        assert f"sgc {command}" in page.stdout
        for flag in re.findall(r"^  (?:-\w,)?(--[a-z-]+)", sgc(command, "--help"), re.MULTILINE):
            assert flag in page.stdout
            assert flag in zsh.split(f"rest,{command})")[1].split(";;")[0]
