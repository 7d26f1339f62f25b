"""`sgc turing` with other programs as its respondents."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import ROOT, SGC, sgc
from turing_street import MARKUP, load, train, write_photo, write_scenes

# Says yes three times, and then does as its argument says. Its child would outlive it.
RESPONDENT = """
import json, os, subprocess, sys, time
open("pids", "w").write(f"{os.getpid()} {subprocess.Popen(['sleep', '60']).pid}")
asked = 0
for line in sys.stdin:
    print(line, end="", file=open("heard", "a"))
    if json.loads(line)["message"] == "question":
        asked += 1
        if asked > 3:
            exec(sys.argv[1])
        print('{"answer": "Yes"}\\r', flush=True)
"""


@pytest.fixture(autouse=True)
def _tests(_workplace):
    train()
    write_scenes("test", 10)
    sgc("turing", "prepare", "engine", "--annotations", "test.jsonl", "-o", "tests.json")


def run_words(then, *options):
    return ["turing", "run", "tests.json", "-o", "out", *options, "--", sys.executable, "-c", RESPONDENT, then]


def lines_of(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return "(zombie)" in Path("/proc", pid, "status").read_text()
    except OSError:
        return True


def check_three_answers_are_kept():
    assert [line["reply"] for line in lines_of("out/answers.jsonl")[1:]] == [True] * 3
    assert load("out/scores.json")["answered"] == 3
    assert "Unfinished" in Path("out/report.html").read_text()
    wait_until(lambda: all(map(has_ended, Path("pids").read_text().split())))


def test_each_question_comes_alone_and_then_its_answer():
    assert "relationship" in sgc(*run_words("[1,2]"))
    heard = iter(lines_of("heard"))
    assert next(heard)["vocabulary"]["types"][0]["name"] == MARKUP
    for test in load("tests.json")["tests"]:
        assert next(heard) == {"message": "image", "name": test["name"], "path": None, "width": 160, "height": 120}
        for number, question in enumerate(test["questions"], 1):
            answer = question.pop("answer")
            del question["probability"]
            assert next(heard) == {"message": "question", "number": number, **question}
            told = next(heard)
            assert (told["answer"], "instantiates" in told) == (answer, answer and question["kind"] == "uniqueness")
    results = load("out/scores.json")
    assert results["scores"]["all"]["score"] == results["scores"]["all"]["share_of_yes"]
    assert results["respondent"].endswith(" [1,2]")


@pytest.mark.parametrize(
    ("then", "message"),
    [
        ("time.sleep(60)", "gave no reply within 2 seconds"),
        ("import signal; signal.signal(15, signal.SIG_IGN); time.sleep(60)", "gave no reply"),
        ("while True: print()", "gave no reply"),
        ("sys.exit(3)", "exited with status 3"),
        ("os.kill(os.getpid(), 9)", "died of signal 9"),
        ("os.write(1, b'<b>maybe\\x1b[2J\\xff\\n'); time.sleep(60)", 'printed "<b>maybe\\u001b[2J'),
        ("""print('{"answer": 0.5}', flush=True); time.sleep(60)""", 'not {"answer": true}'),
        ("""print('{"answer": true, "number": 99}', flush=True); time.sleep(60)""", "another question"),
        ("while True: print('x' * 999, end='')", "more than 65536 bytes"),
        ("""while True: os.write(1, b'{"answer": true}\\n' * 99)""", "more than one line"),
    ],
)
def test_a_failing_respondent_is_reported(then, message):
    printed = sgc(*run_words(then, "--timeout", "2"), status=1)
    assert message in printed
    assert "\x1b" not in printed
    assert "<b>" not in Path("out/report.html").read_text()
    check_three_answers_are_kept()


def test_answers_are_saved_at_once_and_ctrl_c_keeps_them():
    with subprocess.Popen([SGC, *run_words("open('stuck', 'w'); time.sleep(60)")]) as run:
        wait_until(Path("stuck").exists)
        assert len(lines_of("out/answers.jsonl")) == 4
        run.send_signal(signal.SIGINT)
    assert run.returncode == -signal.SIGINT
    check_three_answers_are_kept()


def test_a_run_without_a_reply_leaves_earlier_results():
    run = ["turing", "run", "tests.json", "-o", "out", "--"]
    sgc(*run, SGC, "turing", "respond", "annotations", "--annotations", "test.jsonl")
    assert "cannot start" in sgc(*run, "./no-such-program", status=1)
    assert "exited with status 0" in sgc(*run, "true", status=1)
    assert "do not hold" in sgc(*run, SGC, "turing", "respond", "annotations", "--annotations", "train.jsonl", status=1)
    assert load("out/scores.json")["scores"]["all"]["score"] == 1


def test_a_seed_repeats_tests_and_their_images_can_move_with_them():
    write_photo("here/test1.ppm")
    for name, seed in [("same.json", "0"), ("other.json", "1")]:
        sgc("turing", "prepare", "engine", "--annotations", "test.jsonl", "--seed", seed, "-o", name)
    assert load("same.json") == load("tests.json")
    assert load("other.json")["tests"] != load("tests.json")["tests"]
    assert "trained on 1 " in sgc(
        "turing", "prepare", "engine", "--annotations", "train.jsonl", "--count", "1", "-o", "x"
    )

    sgc("turing", "prepare", "engine", "--annotations", "test.jsonl", "--images", "here", "-o", "here/tests.json")
    shutil.move("here", "there")
    sgc(*[word.replace("tests.json", "there/tests.json") for word in run_words("pass")])
    assert lines_of("heard")[1]["path"] == str(Path("there/test1.ppm").resolve())


def test_bad_usage_and_input():
    def refused(line, status):
        return sgc("turing", *line.split(), status=status)

    assert "did you mean `prepare`" in refused("prepar", 2)
    assert "either --annotations or --grammar" in refused("train std.vrd -o x", 2)
    assert "needs --engine" in refused("respond blind", 2)
    assert "no standard vocabulary" in refused("train std.vdr --annotations test.jsonl -o x", 1)
    assert "no first question" in refused("train vocabulary --annotations test.jsonl -o x", 1)
    Path("cats").write_text('{"objects": [{"class": "cat", "box": [0, 0, 9, 9]}]}')
    assert "no scene has an object" in refused("train std.jaad --annotations cats -o x", 1)
    Path("binary").write_bytes(b"\0" + b"[" * 99)
    assert "not a text file" in refused("train std.jaad --annotations binary -o x", 1)
    assert "an input of this run" in refused("train vocabulary --annotations train.jsonl -o train.jsonl", 1)
    assert "not an engine" in refused("prepare vocabulary --annotations test.jsonl -o x", 1)
    assert not Path("x").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"symbol": "DOG"', '"symbol": "CAT"', "CAT"),
        ('"symbol": "DOG"', '"symbol": "PERSON(age = child)"', 'also of the type "person"'),
        ("coat = dark", "fur = dark", "fur"),
        ('"rule": 1', '"rule": 3', "PERSON has no rule 3"),
        ('"parent": "WALK"', '"parent": "CHAT"', "no rule of CHAT has both"),
    ],
)
def test_a_vocabulary_must_fit_its_grammar(old, new, message):
    park = ROOT / "examples/16_turing_park"
    Path("changed").write_text((park / "park.vocabulary").read_text().replace(old, new))
    words = ["turing", "train", "changed", "--grammar", str(park / "park.sg"), "--size", "64x64", "-o", "x"]
    assert message in sgc(*words, status=1)


def test_prepare_warns_of_scenes_unlike_the_engines():
    prepare = ["turing", "prepare", "engine", "--annotations", "test.jsonl", "-o", "tests.json"]
    assert "warning" not in sgc(*prepare)
    Path("test.jsonl").write_text(Path("test.jsonl").read_text().replace('"person"', '"Mensch"'))
    assert "always replying no scores 1.00" in sgc(*prepare)


def test_prepare_warns_of_photos_with_another_size():
    prepare = ["turing", "prepare", "engine", "--annotations", "test.jsonl", "--images", "photos", "-o", "tests.json"]
    write_photo("photos/test0.ppm")
    assert "do not fit" not in sgc(*prepare)
    Path("photos/test1.ppm").write_bytes(b"P6 80 60 255\n" + bytes(3 * 80 * 60))
    assert "test1.ppm is 80x60, but its annotations and so its regions are for 160x120" in sgc(*prepare)
