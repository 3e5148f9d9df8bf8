"""Drives the page of `sotto trace --html` in headless Chromium. `./dev page` runs this."""

import argparse
import subprocess
import tempfile
import unittest
from pathlib import Path

from browser import Browser

PROJECT = Path(__file__).resolve().parents[2]
SOTTO = PROJECT / "build/sotto"
LESSONS = PROJECT / "samples/lessons"

HOSTILE = """\
import paddle

@paddle.jit.to_static
def f(x, text):
    tag = "🙂</script><b>"; y = x.exp()
    return y * 2, tag + text

f(paddle.ones([2]), "<img src=missing.png>")
"""

RESNET = """\
import paddle
from paddle.vision.models import resnet18

net = paddle.jit.to_static(resnet18())
net(paddle.ones([2, 3, 32, 32])).sum().backward()
"""

PICTURED = """\
import paddle

@paddle.jit.to_static
def predict(x, weight, temperature):
    scores = x @ weight / temperature
    odds = scores.exp()
    chances = odds / odds.sum(axis=-1, keepdim=True)
    if chances.max() > 0.9:
        print("confident")
    return chances

weight = paddle.ones([8, 4])
for batch in (2, 3, 16, 64):
    predict(paddle.ones([batch, 8]), weight, 0.5)
"""


def write_page(program: Path, folder: str, *options: str) -> str:
    page = Path(folder, "page.html")
    command = [str(SOTTO), "trace", "--html", str(page), *options, program.name]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=program.parent)
    return page.as_uri()


class Page(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def tearDown(self) -> None:
        self.browser.evaluate("new Promise(requestAnimationFrame)")
        self.assertEqual(self.browser.complaints, [])
        self.assertEqual(self.browser.requests, [self.url])

    def open(self, program: Path, *options: str, theme: str = "light") -> None:
        self.url = write_page(program, self.folder, *options)
        self.browser.open(self.url, theme=theme)

    def open_text(self, text: str, *options: str) -> None:
        program = Path(self.folder, "<i>.py")
        program.write_text(text, encoding="utf-8")
        self.open(program, *options)

    def shows(self, selector: str, *texts: str) -> None:
        self.assertEqual(self.browser.texts(selector), list(texts))

    def panes(self) -> list[list[str]]:
        parts = ["mark", ".row.current", "#stack .value", "#guards .note:not(.later)"]
        return [self.browser.texts(part) for part in [*parts, ".box:not(.later)", "#caption"]]

    def test_the_panes_keep_in_step_both_ways(self) -> None:
        self.open(LESSONS / "2_first_graph.py")
        seen: list[list[list[str]]] = []
        while self.browser.texts(".row.current") != ["BINARY_OP -"]:
            self.assertLess(len(seen), 20)
            self.shows(".box:not(.later)")
            seen.append(self.panes())
            self.browser.press("ArrowRight")
        self.shows("#source mark", "x - 1")
        self.shows("#code-name", "shift")
        self.shows("#stack .value", "%2:f32[2,3]")
        self.shows("#guards .new span", "x is float32, rank 2", "x.shape == [2, 3]")
        self.shows(".box:not(.later) .op", "x", "sub %0, 1")
        for earlier in reversed(seen):
            self.browser.press("ArrowLeft")
            self.assertEqual(self.panes(), earlier)

    def test_the_slider_and_the_other_keys_move_too(self) -> None:
        self.open(LESSONS / "2_first_graph.py")
        total = int(self.browser.texts("#position")[0].split("/")[1])
        self.browser.click("#slider")
        middle = int(self.browser.texts("#position")[0].split("/")[0])
        self.assertAlmostEqual(middle, total / 2, delta=1)
        self.browser.press("End", "ArrowRight")
        self.shows("#position", f"{total} / {total}")
        self.browser.press("ArrowUp")
        self.shows(".row.current", "LOAD_FAST hidden")
        self.browser.press("Home", "PageDown")
        self.shows("#timeline .current", "translate #1")

    def test_choosing_a_node_or_a_guard_lights_its_source(self) -> None:
        self.open(LESSONS / "2_first_graph.py")
        self.browser.press("End")
        self.browser.click(".box", "matmul")
        self.shows("#source .lit", "    hidden = shift(x) @ weight")
        self.shows("#source mark", "shift(x) @ weight")
        self.browser.click("#guards .note", "x.shape")
        self.shows("#source .lit", "    return x - 1")
        self.browser.click(".box", "matmul", count=2)
        self.shows(".row.current", "BINARY_OP @")

    def test_markup_in_a_program_is_shown_as_text(self) -> None:
        self.open_text(HOSTILE)
        self.shows("#title", "<i>.py")
        self.assertIn('"🙂</script><b>"', self.browser.texts("#source .string"))
        self.browser.press("ArrowRight", "ArrowRight")
        self.shows("#stack .value", "'🙂</script><b>'")
        self.shows(".row.current", "LOAD_CONST '🙂</script><b>'")
        self.browser.press("End")
        self.browser.click(".box", "exp")
        self.shows("#source mark", "x.exp()")
        self.shows("#source b, #stack b, #bytecode b, h1 i, img")

    def test_the_timeline_says_why_a_call_missed(self) -> None:
        self.open(LESSONS / "4_guards.py")
        miss = "miss: mode was 'square', now 'keep'"
        chips = "#timeline button:not(.call)"
        self.shows(chips, "translate #1", "hit #1", miss, "translate #2", "hit #1")
        self.browser.click(chips, miss)
        self.shows("#guards .failed span", "mode == 'square'")
        self.shows("#source mark", 'mode == "square"')

    def test_a_graph_shows_its_kernel_and_listings(self) -> None:
        self.open(LESSONS / "8_fusion.py")
        self.shows(".badge text", *["k0"] * 5, "out")
        for key, word in ("l", "loop"), ("a", "ret"):
            self.browser.press(key)
            self.assertIn(word, self.browser.texts("#listings pre")[0])

    def test_it_follows_the_system_theme_until_told_otherwise(self) -> None:
        self.open(LESSONS / "1_bytecode.py", theme="dark")
        scheme = "getComputedStyle(document.documentElement).colorScheme"
        self.assertEqual(self.browser.evaluate(scheme), "dark")
        self.browser.click("#theme")
        self.assertEqual(self.browser.evaluate(scheme), "light")

    def test_every_moment_of_the_lessons_and_of_a_model_can_be_shown(self) -> None:
        model = Path(self.folder, "resnet.py")
        model.write_text(RESNET)
        for program in [*sorted(LESSONS.glob("*.py")), model]:
            with self.subTest(program.name):
                self.open(program, "--backend", "replay")
                self.browser.evaluate(
                    "while (!byId('forward').disabled && !window.failed) {"
                    "  onerror = () => { window.failed = true; }; byId('forward').click(); }"
                )
                self.tearDown()
        self.assertGreater(len(self.browser.texts(".box")), 300)


def take_picture() -> None:
    browser = Browser()
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "predict.py")
        program.write_text(PICTURED)
        browser.open(write_page(program, folder))
        browser.click("#timeline button", "translate #3")
        browser.click(".box", "div %5", count=2)
        browser.evaluate("document.getElementById('timeline').scrollLeft = 0")
        browser.evaluate("document.getElementById('graph').scrollTop = 0")
        browser.screenshot(PROJECT / "docs/trace.png")
    browser.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", action="store_true", help="make docs/trace.png, and stop")
    options, for_unittest = parser.parse_known_args()
    if options.picture:
        take_picture()
    else:
        unittest.main(argv=[parser.prog, *for_unittest])
