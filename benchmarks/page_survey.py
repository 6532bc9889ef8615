"""Every reader, algorithm, projection, tab, tool and export through the page, and a few of each on large graphs.

A wait runs from the click until the server has sent the last of its answer. `large_page` covers the routers.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.inputs import GENERATED
from benchmarks.page import settle
from benchmarks.survey.inputs import WRITERS, dataset
from nrl_core import catalog
from tests.support.explorer import Explorer, launch_chromium
from tests.support.servers import serving

QUIET_SECONDS = 0.6
"""The page polls more often than this for as long as it awaits anything."""
LARGE = {"github": ["node2vec"], "dblp": ["node2vec"], "dense": [], "star": [], "dd": ["wl_kernel"]}
"""What to train on each. An upload trains node2vec as it opens."""
EXPORTED = ("cora", "github")
QUESTIONED = ("airports-europe", "github")
"""The tools in the tabs are timed on a briefly trained GCN of each."""


class Stopwatch:
    def __init__(self, page: Page) -> None:
        self.page, self.last_message = page, 0.0
        self.waits: list[tuple[float, str, str]] = []
        page.on("websocket", lambda socket: socket.on("framereceived", self._heard))

    def _heard(self, frame: object) -> None:
        self.last_message = time.perf_counter()

    def quiet(self) -> None:
        self.last_message = max(self.last_message, time.perf_counter())
        resting = self.page.locator('[data-test-script-state="notRunning"]')
        while time.perf_counter() - self.last_message < QUIET_SECONDS or not resting.count():
            self.page.wait_for_timeout(20)

    def time(self, data: str, work: str, action: Callable[[], object]) -> None:
        start = time.perf_counter()
        action()
        self.quiet()
        self.waits.append((self.last_message - start, data, work))
        print(f"| {data} | {work} | {self.last_message - start:.2f} s |", flush=True)


DOWNLOADS = "a[href*='/downloads/']:not([disabled]):visible"


def upload(explorer: Explorer, watch: Stopwatch, name: str, ending: str, folder: Path) -> None:
    WRITERS[ending](dataset(name), path := folder / f"{name}.{ending}")
    explorer.page.goto(f"{explorer.url}/data")
    chooser = explorer.page.locator("input[type=file]").first
    chooser.wait_for(state="attached")
    watch.quiet()

    def read() -> None:
        chooser.set_input_files(sorted(path.iterdir()) if path.is_dir() else path)
        explorer.button("Open in Explore").wait_for()

    watch.time(name, f"Reading {ending}", read)


def open_data(explorer: Explorer, watch: Stopwatch, name: str, folder: Path) -> None:
    if name in GENERATED:
        upload(explorer, watch, name, "csv", folder)
        watch.time(name, "Opening, with the drawing and node2vec", partial(explorer.press, "Open in Explore"))
    else:
        explorer.open()
        watch.time(name, "Opening, with the drawing", partial(explorer.choose, "Data set", dataset(name).card.title))


def train(explorer: Explorer, watch: Stopwatch, name: str, algorithm: str) -> None:
    title = catalog.algorithms()[algorithm].info.title
    box = explorer.page.get_by_role("combobox", name="Algorithm")
    box.click()
    box.fill(title)
    explorer.page.get_by_role("option", name=title, exact=True).click()
    watch.quiet()
    watch.time(name, f"Training {algorithm}", partial(explorer.press, "Train"))
    expect(explorer.page.locator("[data-headline]:not(.nrl-stale)")).to_be_visible()
    assert explorer.address["algorithm"] == algorithm


def download(page: Page, index: int) -> None:
    with page.expect_download() as started:
        page.locator(DOWNLOADS).nth(index).click()
    started.value.path()


def look_around(explorer: Explorer, watch: Stopwatch, name: str) -> None:
    page = explorer.page
    for title in ("t-SNE", "UMAP"):
        watch.time(name, title, page.get_by_text(title, exact=True).click)
    for tab in page.get_by_role("tab").all_inner_texts()[1:]:
        watch.time(name, f"The {tab} tab", partial(explorer.tab, tab))
    if name in EXPORTED:
        buttons = page.locator(DOWNLOADS)
        for index, label in enumerate(buttons.all_inner_texts()):
            watch.time(name, f"Exporting {label.split(chr(10))[-1]}", partial(download, page, index))


def use_tools(explorer: Explorer, watch: Stopwatch, name: str) -> None:
    page, hub = explorer.page, int(dataset(name).graph.degrees.argmax())

    def click(*labels: str) -> None:
        for label in labels:
            watch.time(name, label, page.locator(".st-key-results").get_by_text(label, exact=True).first.click)

    def clear_and_open(tab: str) -> None:
        explorer.view.press("Escape")
        explorer.tab(tab)
        watch.quiet()

    def pick_hub() -> None:
        page.get_by_label("Find by name").fill(dataset(name).display_names[hub])
        page.keyboard.press("Enter")

    explorer.open(f"data={name}&algorithm=gcn&epochs=10")
    clear_and_open("Nodes")
    watch.time(name, "A lasso's table and profile", partial(explorer.lasso_left_half, "embedding"))
    click("More like these")
    clear_and_open("Clusters")
    click("Leiden", "Bridges", "What do the vectors know?")
    clear_and_open("Classes")
    watch.time(name, "Why this node?", pick_hub)
    watch.time(name, "Its best partners", partial(explorer.tab, "Links"))
    clear_and_open("Links")
    click("Embedding", "Held-out edges", "Reconstruction", "What if?")
    watch.time(name, "One edge added", partial(explorer.press, "Accept predicted"))


def survey(explorer: Explorer, watch: Stopwatch, name: str, folder: Path) -> None:
    if name == "cora":
        for ending in WRITERS:
            upload(explorer, watch, name, ending, folder)
    open_data(explorer, watch, name, folder)
    fitting = [each for each in catalog.algorithms() if not catalog.why_defaults_unfit(each, dataset(name))]
    fitting.sort(key=lambda each: each in catalog.USUAL.values())  # The tabs are then timed on the usual method.
    for algorithm in LARGE.get(name, fitting):
        train(explorer, watch, name, algorithm)
    look_around(explorer, watch, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["cora", "mutag", *LARGE, "tools"], help="default: %(default)s")
    names = parser.parse_args().parts
    expect.set_options(timeout=300_000)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright, serving(Path(home)) as server:
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        explorer, watch = Explorer(page, server.url), Stopwatch(page)
        explorer.open()
        settle(server)
        for name in names:
            if name == "tools":
                for each in QUESTIONED:
                    use_tools(explorer, watch, each)
            else:
                survey(explorer, watch, name, Path(home))
    print("\nThe longest waits:\n")
    for seconds, name, work in sorted(watch.waits, reverse=True)[:15]:
        print(f"| {name} | {work} | {seconds:.1f} s |")


if __name__ == "__main__":
    main()
