"""The pages of `sgc turing` in headless Chromium. Screenshots go to $SG_SCREENSHOTS."""

import contextlib
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import SGC, sgc
from selenium.webdriver.common.keys import Keys
from test_page import Page, start_browser
from test_server import status
from turing_street import MARKUP, load, train, write_photo, write_scenes

PREPARE = ["turing", "prepare", "engine", "--images", "photos", "-o", "tests.json"]
FIRST = json.dumps({"test": 0, "revision": 0, "step": 0, "answer": "true"})


@pytest.fixture(scope="module")
def browser():
    with start_browser() as driver:
        yield driver


@pytest.fixture(autouse=True)
def _photos(_workplace):
    train()
    write_photo("photos/<i>a.ppm")
    write_photo("photos/b.ppm", (10, 20, 30))


@contextlib.contextmanager
def serving(exit_status=0):
    with subprocess.Popen([SGC, *PREPARE], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=60)
    assert server.returncode == exit_status


class Form(Page):
    def __init__(self, browser, port):
        self.browser = browser
        browser.get(f"http://127.0.0.1:{port}/")
        self.wait_for("#question", ".")

    def press(self, key, saved):
        self.find("body").send_keys(key)
        self.wait_for("#saved", f": {saved}$")

    def corner(self):
        script = "return [...document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data]"
        return self.browser.execute_script(script)[:3]


def saved():
    return load("tests.json")["tests"][0]["questions"]


def screenshot(browser, name):
    browser.save_screenshot(str(Path(os.environ.get("SG_SCREENSHOTS", "."), name)))


def test_a_person_answers_undoes_and_comes_back(browser):
    with serving() as port:
        page = Form(browser, port)
        assert page.corner() == [200, 120, 40]
        assert page.text("#name") == "<i>a.ppm"
        first, region, frame = page.text("#question"), page.find("#region").rect, page.find("canvas").rect
        assert MARKUP in first
        page.find("#false").click()
        page.wait_for("#saved", ": 1$")
        assert (saved()[0]["text"], saved()[0]["answer"]) == (first, False)
        scale = 160 / frame["width"]
        left, top = (region["x"] - frame["x"]) * scale, (region["y"] - frame["y"]) * scale
        shown = [left, top, left + region["width"] * scale, top + region["height"] * scale]
        assert shown == pytest.approx(saved()[0]["region"], abs=0.5)

        page.press("u", 0)
        assert saved() == []
        assert page.find("#region").rect == region
        page.press("a", 1)
        while "<b>tall?" not in page.text("#question") or " 1 " not in page.text("#question"):
            page.press("t", len(saved()) + 1)
        assert page.text("#objects .asked") == f"{MARKUP} 1"
        assert browser.find_elements("css selector", "img, b, i") == []
        screenshot(browser, "turing-prepare.png")
        waiting = page.text("#question")

    with serving() as port:
        page = Form(browser, port)
        assert page.text("#question") == waiting
        while "complete" not in page.text("#question"):
            page.press("f", len(saved()) + 1)
        assert not page.find("#true").is_enabled()
        page.press(Keys.ARROW_RIGHT, 0)
        assert page.corner() == [10, 20, 30]
    page.find("#true").click()
    page.wait_for("#notice", "not running")

    sgc("turing", "run", "tests.json", "-o", "out", "--", SGC, "turing", "respond", "coin")
    assert load("out/scores.json")["answered"] == len(saved()) - 1  # Without the ambiguous one.
    browser.get(Path("out/report.html").resolve().as_uri())
    page.find("summary").click()
    assert page.text("summary").startswith("<i>a.ppm: ")
    assert MARKUP in page.text("details table")
    assert browser.find_elements("css selector", "img, b, i") == []
    screenshot(browser, "turing-report.png")


def test_a_stale_page_or_a_failed_write_changes_nothing(browser):
    with serving() as port:
        page = Form(browser, port)
        assert status(port, "POST", "/answer", FIRST) == 200
        page.press("f", 1)
        page.wait_for("#notice", "out of date")
        assert [question["answer"] for question in saved()] == [True]

        Path("tests.json").write_text("another program's")
        page.press("f", 1)
        page.wait_for("#notice", "something else has changed it")
        assert Path("tests.json").read_text() == "another program's"
        assert page.text("#saved").endswith(": 1")


def test_it_has_the_viewers_guards_and_keeps_a_persons_answers():
    with serving() as port:
        assert status(port, "POST", "/answer", FIRST, Origin="http://other.example") == 403
        assert status(port, "POST", "/photo", '{"test": 0}', Host="other.example") == 403
        for path in ["/tests.json", "/photos/b.ppm", "/../engine"]:
            assert status(port, "GET", path) == 404
        for body in ["", "[]", '{"test": 2}', '{"test": "photos/b.ppm"}', "[" * 100_000]:
            assert {status(port, "POST", path, body) for path in ["/photo", "/state", "/answer", "/undo"]} == {400}
        assert saved() == []
        assert status(port, "POST", "/answer", FIRST) == 200
    write_scenes("test", 1)
    assert "a person's answers" in sgc(*PREPARE[:3], "--annotations", "test.jsonl", "-o", "tests.json", status=1)
    write_photo("others/b.ppm")
    assert "another image" in sgc(*PREPARE[:3], "--images", "others", "-o", "tests.json", status=1)
    assert len(saved()) == 1


def test_a_bad_image_is_reported_and_the_rest_get_tests(capfd):
    Path("photos/a.png").write_text("not a picture")
    with serving(exit_status=1):
        assert [test["name"] for test in load("tests.json")["tests"]] == ["<i>a.ppm", "b.ppm"]
    assert "a.png" in capfd.readouterr().err
