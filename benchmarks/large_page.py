"""The routers from file to linked picture, in the browser: `python -m benchmarks.large_page [--file EDGES]`."""

import argparse
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import expect, sync_playwright

import nrl_core as nrl
from benchmarks.page import HOVER, REPEATS, SCORED, laps, settle, show
from tests.support.explorer import Explorer, launch_chromium
from tests.support.servers import Server, serving

PATIENCE_MS = 1_800_000
FRAMES = """async (root, action) => {
  const view = root.linkedView, start = performance.now();
  let frames = 0;
  for (; performance.now() - start < 2000; frames++) {
    eval(action);
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - start) / frames;
}"""


@contextmanager
def peak_memory(server: Server) -> Iterator[dict[str, int]]:
    """The most bytes that the server and its workers held together. PSS counts a shared page once, and RSS in each."""
    peaks, stop = {"rss": 0, "pss": 0}, threading.Event()
    parent = psutil.Process(server.process.pid)

    def watch() -> None:
        while not stop.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                sizes = [process.memory_full_info() for process in (parent, *parent.children(recursive=True))]
                for kind in peaks:
                    peaks[kind] = max(peaks[kind], sum(getattr(size, kind, size.rss) for size in sizes))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        stop.set()
        watcher.join()


def wait(explorer: Explorer, work: str, condition: str, start: float) -> None:
    explorer.wait_for(condition)
    show(work, [time.perf_counter() - start])


def from_files(explorer: Explorer, files: list[Path]) -> None:
    explorer.page.goto(f"{explorer.url}/data")
    chooser = explorer.page.locator("input[type=file]").first
    chooser.wait_for(state="attached")
    start = time.perf_counter()
    chooser.set_input_files(files)
    explorer.press("Open in Explore")
    wait(explorer, "The file to the first frame of node2vec", "view.embedding.screen", start)
    wait(explorer, "The file to the graph's drawing", "view.graph.screen", start)
    wait(explorer, "The file to the scored, linked picture", SCORED, start)
    wait(explorer, "The file to its predicted links", "view.graph.root.dataset.links > 0", start)
    drawn = explorer.inspect("Math.min(...view.panes.map(pane => pane.screen.x.filter(Number.isFinite).length))")
    print(f"| Points drawn in each pane | {drawn:,} of {explorer.inspect('view.scene.size'):,} |")
    print(f"| Caption | {explorer.inspect('view.graph.caption.title')} |")


def project(explorer: Explorer, title: str) -> None:
    explorer.inspect("void (window.before = view.hub.messages.picture)")
    start = time.perf_counter()
    explorer.page.get_by_text(title, exact=True).click()
    is_done = "view.hub.messages.picture !== before && view.hub.messages.picture.caption.startsWith('trust')"
    explorer.wait_for(is_done)
    show(f"{title}, {explorer.inspect('view.hub.messages.picture.caption')}", [time.perf_counter() - start])


def pointer(explorer: Explorer, lassos: int) -> None:
    show("Hover, per frame", [explorer.view.evaluate(HOVER) / 1000])
    for work, action in {
        "Zooming the graph": "view.graph.zoomBy(frames % 20 < 10 ? 1.1 : 1 / 1.1)",
        "Replay": "frames || view.togglePlay()",
    }.items():
        show(f"{work}, per frame", [explorer.view.evaluate(FRAMES, action) / 1000])
        expect(explorer.view).to_have_attribute("data-state", "resting")
    times = []
    for _ in range(lassos):
        explorer.view.press("Escape")
        time.sleep(2)
        times += laps(explorer, lambda: explorer.drag_round_left_half("embedding"), "view.graph.root.dataset.lit > 1")
    show("A lasso around half of the picture to the other pane", times)
    time.sleep(2)
    show("Hover over that selection, per frame", [explorer.view.evaluate(HOVER) / 1000])


def measure(files: list[Path], projections: Sequence[str], lassos: int) -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(PATIENCE_MS)
        with serving(Path(home)) as server:
            explorer = Explorer(page, server.url)
            explorer.open()
            settle(server)
            with peak_memory(server) as peaks:
                from_files(explorer, files)
                for title in projections:
                    project(explorer, title)
                settle(server)
            print(
                f"| Peak memory of the server and its workers | {peaks['pss'] / 1e9:.2f} GB"
                f" ({peaks['rss'] / 1e9:.2f} GB counting shared pages in each) |"
            )
            pointer(explorer, lassos)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, help="an edge list to use in place of the routers")
    path = parser.parse_args().file
    with tempfile.TemporaryDirectory() as folder:
        if path is None:
            path = Path(folder) / "routers.csv"
            np.savetxt(path, nrl.load("routers").graph.pairs, "%d", ",", header="source,target", comments="")
        measure([path], ("t-SNE", "UMAP"), REPEATS)


if __name__ == "__main__":
    main()
