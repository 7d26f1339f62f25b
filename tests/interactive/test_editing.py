"""`sgc fmt`, and the editors' highlighting."""

import json
import re
import subprocess
from pathlib import Path

from conftest import ROOT, sgc

SAMPLE = 'symbol EYE: Sized root 1e-4 normal(1..4) "at" /* keep */ →'


def test_fmt_rewrites_good_files_and_leaves_bad_ones():
    Path("good.sg").write_text("keep   0.5;// why")
    Path("good.sg").chmod(0o640)
    Path("link.sg").symlink_to("good.sg")
    Path("bad.sg").write_text("keep   (;")
    assert "link.sg is not formatted" in sgc("fmt", "--check", "link.sg", status=1)
    assert "bad.sg:1:" in sgc("fmt", "bad.sg", "link.sg", status=1)
    assert Path("good.sg").read_text() == "keep 0.5;  // why\n"
    assert Path("good.sg").stat().st_mode & 0o777 == 0o640
    assert Path("link.sg").is_symlink()
    assert Path("bad.sg").read_text() == "keep   (;"
    assert sgc("fmt", "--check", "good.sg") == ""
    assert sgc("fmt", "-", script="A-><>;") == "A -> <>;\n"


def keywords():
    return re.findall(r"^[A-Z]+: '([a-z]+)'", (ROOT / "grammar-dsl/Scene.g4").read_text(), re.MULTILINE)


def test_vim_highlights_each_kind_of_word():
    Path("sample.sg").write_text(SAMPLE + "\n" + "\n".join(keywords()) + "\n")
    first = "map(range(1, strlen(getline(1))), {_, c -> synIDattr(synID(1, c, 1), 'name')})"
    rest = "map(range(2, line('$')), {_, l -> synIDattr(synID(l, 1, 1), 'name')})"
    setup = f"set encoding=utf-8 runtimepath^={ROOT}/editors/vim | filetype plugin on | syntax on"
    command = f"call writefile([join(uniq({first})), join({rest})], 'groups')"
    subprocess.run(["vim", "-Nes", "-u", "NONE", "-i", "NONE", "--cmd", setup, "-c", command, "-c", "q", "sample.sg"])
    sample, words = Path("groups").read_text().replace("sg", "").splitlines()
    expected = "Declaration Symbol Pose Keyword Number Call Number Operator Number String Comment Operator"
    assert sample.split() == expected.split()
    assert len(words.split()) == len(keywords()) > 15
    assert set(words.split()) == {"Declaration", "Keyword"}


def test_the_vs_code_patterns_match_each_kind_of_word():
    folder = ROOT / "editors/vscode"
    path = json.loads((folder / "package.json").read_text())["contributes"]["grammars"][0]["path"]
    patterns = json.loads((folder / path).read_text())["patterns"]
    either = "|".join(f"(?P<p{i}>{p.get('match') or p['begin'] + '.*?' + p['end']})" for i, p in enumerate(patterns))

    def scopes(text):
        return [patterns[int(found.lastgroup[1:])]["name"].split(".")[0] for found in re.finditer(either, text)]

    expected = "storage entity entity keyword constant support constant keyword constant string comment keyword"
    assert scopes(SAMPLE) == expected.split()
    assert all(scopes(word) in (["storage"], ["keyword"]) for word in keywords())
