"""The viewer in headless Chromium. Screenshots go to $SG_SCREENSHOTS."""

import os
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1200,860"
)


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


@pytest.fixture(scope="module")
def browser():
    with start_browser() as driver:
        yield driver


class Page:
    def __init__(self, browser, port, size):
        self.browser = browser
        self.size = size
        browser.get(f"http://127.0.0.1:{port}/")
        self.wait_for("#census", ".")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.browser.execute_script(
            "const node = document.querySelector(arguments[0]); return node.hidden ? '' : node.textContent", selector
        )

    def wait_for(self, selector, pattern):
        wait = WebDriverWait(self.browser, 60, poll_frequency=0.05)
        return wait.until(lambda _: re.search(pattern, self.text(selector)), f"{selector} never had {pattern}")

    def move(self, x, y, actions=None):
        """To a place in the scene, as the page fits it."""
        canvas = self.find("canvas")
        scale = min((canvas.size["width"] - 48) / self.size[0], (canvas.size["height"] - 48) / self.size[1])
        offset = [round((at - (length - 1) / 2) * scale) for at, length in zip((x, y), self.size, strict=True)]
        return (actions or webdriver.ActionChains(self.browser, duration=0)).move_to_element_with_offset(
            canvas, *offset
        )

    def screenshot(self, name):
        assert self.browser.save_screenshot(str(Path(os.environ.get("SG_SCREENSHOTS", "."), name + ".png")))


def test_one_eye_and_two_eyes_by_clicking(browser, view):
    page = Page(browser, view("face.sg"), (160, 120))
    page.move(65, 45).click().perform()
    page.wait_for("#census", "2 FACE")
    page.screenshot("one_eye")
    page.move(95, 45).click().perform()
    page.wait_for("#census", "1 FACE, 2 EYE, 1 NOSE, 1 MOUTH")
    page.find("#symbols button").click()
    page.move(80, 60).perform()
    page.wait_for("#why", r"^FACE\(.*(childEYE\((65|95), 45\), given.*){2}")
    page.screenshot("two_eyes")
    page.find("#givens button").click()
    page.wait_for("#census", "2 FACE")


def test_a_contour_by_drawing_then_zooming_and_panning(browser, view):
    page = Page(browser, view("contour.sg", "--size", "42x25"), (42, 25))
    page.find("label:has([value=draw])").click()
    for start, end in [(8, 17), (24, 33)]:
        page.move(end, 12, page.move(start, 12).click_and_hold()).release().perform()
        page.wait_for("#givens", rf"INK\({end}, 12\)")
    page.move(20, 12).perform()
    assert float(page.wait_for("#why", r"^INK\(20, 12\)p = ([\d.]+).*parentCURVE")[1]) > 0.5
    page.screenshot("contour")
    page.move(20, 12).key_down(Keys.SHIFT).click().key_up(Keys.SHIFT).perform()
    page.wait_for("#givens", r"!INK\(20, 12\)")

    page.find("label:has([value=pan])").click()
    page.move(15, 5, page.move(5, 5).click_and_hold()).release().perform()
    page.move(15, 20).click().perform()
    page.wait_for("#givens", r"INK\(5, 20\)")
    page.find("#fit").click()
    webdriver.ActionChains(browser).scroll_from_origin(
        webdriver.common.actions.wheel_input.ScrollOrigin.from_element(page.find("canvas")), 0, -347
    ).perform()
    page.move(36.5, 4).click().perform()
    page.wait_for("#givens", r"INK\(2[89], 8\)")


def test_samples_and_sliders(browser, view):
    page = Page(browser, view("std.curves", "--size", "240x160"), (240, 160))
    page.find("#sample").click()
    page.wait_for("#input", "a sample")
    page.wait_for("#census", "CURVE")
    page.screenshot("curves")
    before = page.text("#symbols")
    page.find("#numbers input").send_keys(Keys.END)
    page.wait_for("#numbers", r"<INK>0\.999.*7\.7e-4")
    assert page.text("#symbols") != before
    page.find("#reset").click()
    page.wait_for("#symbols", re.escape(before))


def test_saving_reloads_and_names_stay_text(browser, view):
    name = "<img src=x id=planted>.sg"
    Path(name).write_text('import "part.sg";\n')
    Path("part.sg").write_text("param p = 0.1;\nsymbol A: (x) root p;\n")
    page = Page(browser, view(name, "--size", "100"), (100, 1))
    assert page.text("#name") == name
    page.wait_for("#symbols", "^A10$")
    page.find("#numbers input").send_keys(Keys.END)
    page.wait_for("#symbols", "^A20$")
    Path("part.sg").write_text("symbol A: (x) root nothing; // <b id=planted>\n")
    page.wait_for("#errors", r"unknown-name(.|\n)*<b id=planted>")
    page.screenshot("errors")
    assert page.text("#symbols") == "A20"
    assert not browser.find_elements("css selector", "#planted")
    Path("part.sg").write_text("symbol B: (x) root 0.5;\n")
    page.wait_for("#symbols", "^B50$")
    assert page.text("#errors") == ""


def test_a_colour_picture_is_shown_in_colour(browser, view):
    Image.new("RGB", (40, 30), (20, 60, 250)).save("blue.png")
    Path("lone.sg").write_text("symbol A: (x, y) root 0; observe A ~ gaussian(on = 200, off = 70, sigma = 20);")
    Page(browser, view("lone.sg", "blue.png"), (40, 30))
    middle = "const c = document.querySelector('canvas'); return [...c.getContext('2d')"
    middle += ".getImageData(c.width / 2, c.height / 2, 1, 1).data]"

    def is_blue(_):
        red, green, blue, _ = browser.execute_script(middle)
        return red < green < blue / 2

    WebDriverWait(browser, 60, poll_frequency=0.05).until(is_blue)
