"""Drives the Explore page as a person would."""

import re
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

FLAGS = ["--disable-gpu-compositing", "--disable-accelerated-2d-canvas", "--disable-background-networking"]
FLAGS += ["--disable-3d-apis"]  # Every page must draw without WebGL.


def launch_chromium(playwright):
    """The one on PATH, or Playwright's own; None if there is neither."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or playwright.chromium.executable_path
    return playwright.chromium.launch(executable_path=path, args=FLAGS) if Path(path).exists() else None


class Explorer:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.view = page.locator(".lv")

    def open(self, query="", wait=True):
        self.page.goto(f"{self.url}/?{query}")
        if wait:
            self.finished()

    def finished(self):
        expect(self.page.locator("[data-headline]:not(.nrl-stale)")).to_be_visible()
        expect(self.view).to_have_attribute("data-state", "resting")

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def score(self, name):
        return float(self.page.locator(f'[data-score="{name}"] b').first.evaluate("each => each.firstChild.data"))

    def pane(self, name):
        return self.page.locator(f'[data-pane="{name}"]')

    def inspect(self, expression):
        """Evaluate JavaScript in which `view` is the linked view."""
        return self.view.evaluate(f"root => {{ const view = root.linkedView; return {expression}; }}")

    def wait_for(self, expression):
        self.page.wait_for_function(
            f"() => {{ const view = document.querySelector('.lv')?.linkedView; return view && ({expression}); }}"
        )

    def ink(self, pane, layer):
        """How many pixels of a pane's "base" or "overlay" canvas are painted."""
        pixels = "c.getContext('2d').getImageData(0, 0, c.width, c.height).data"
        script = f"c => {pixels}.filter((value, i) => i % 4 == 3 && value).length"
        return self.pane(pane).locator(f".lv-{layer}").evaluate(script)

    def spot(self, pane, row):
        self.wait_for(f"view.{pane}.screen")
        box = self.pane(pane).locator(".lv-overlay").bounding_box()
        x, y = self.inspect(f"[view.{pane}.screen.x[{row}], view.{pane}.screen.y[{row}]]")
        return box["x"] + x, box["y"] + y

    def drag_round_left_half(self, pane):
        """Returns the width of that half."""
        box = self.pane(pane).locator(".lv-overlay").bounding_box()
        left, top, middle, bottom = (
            box["x"] + 2,
            box["y"] + 2,
            box["x"] + box["width"] // 2,
            box["y"] + box["height"] - 2,
        )
        self.page.mouse.move(left, top)
        self.page.mouse.down()
        for corner in ((middle, top), (middle, bottom), (left, bottom)):
            self.page.mouse.move(*corner, steps=2)
        self.page.mouse.up()
        return middle - box["x"]

    def lasso_left_half(self, pane):
        """Returns the rows that lie in that half."""
        width = self.drag_round_left_half(pane)
        return [row for row, x in enumerate(self.inspect(f"[...view.{pane}.screen.x]")) if x < width]

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()

    def nudge(self, label, key="ArrowRight"):
        self.page.get_by_role("slider", name=label).press(key)

    def press(self, name):
        self.button(name).click()

    def button(self, name):
        """By whole words, so that "Train" is not "Replay the training"."""
        pattern = re.compile(rf"\b{re.escape(name)}(?!\w)") if isinstance(name, str) else name
        return self.page.get_by_role("button", name=pattern).last

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
