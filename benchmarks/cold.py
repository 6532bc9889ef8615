"""What a person waits for after installing and after each launch. It needs Cora, from NRL_DATA or a download.

Bytecode and kernels go to empty temporary folders, so the installation's own caches are neither used nor changed.
Chromium is already open, with an empty cache for each launch.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, expect, sync_playwright

from nrl_core.jobs.warming import is_compiled
from tests.support.explorer import Explorer, launch_chromium
from tests.support.servers import NRL, serving, wait_until

REPEATS = 5
LOOKING_SECONDS = 2
"""Between the first picture and the person's first move."""
SCORED = "document.querySelector('[data-headline]:not(.nrl-stale)') && !view.hub.messages.live"
PICTURE = f"{SCORED} && view.embedding.screen && view.graph.screen"


def show(work: str, *seconds: float) -> None:
    print(f"| {work} | {statistics.median(seconds):.2f} s |", flush=True)


def use_empty(folder: Path, *variables: str) -> None:
    os.environ.update({name: tempfile.mkdtemp(dir=folder) for name in variables})


def command(*words: str) -> float:
    start = time.perf_counter()
    subprocess.run([*NRL, *words], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


@contextmanager
def launched(browser: Browser) -> Iterator[tuple[Explorer, float]]:
    """The page, and the seconds from starting the command to its finished first picture."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(180_000)
    start = time.perf_counter()
    with serving(Path(os.environ["NRL_HOME"])) as server, page:
        explorer = Explorer(page, server.url)
        explorer.open("view=pca", wait=False)
        explorer.wait_for(PICTURE)
        yield explorer, time.perf_counter() - start


def first_slider(explorer: Explorer, key: str) -> float:
    time.sleep(LOOKING_SECONDS)
    explorer.inspect("void (window.before = view.hub.messages.replay)")
    start = time.perf_counter()
    explorer.nudge("In-out q", key)
    explorer.wait_for(f"view.hub.messages.replay !== before && {SCORED}")
    return time.perf_counter() - start


def first_train(explorer: Explorer, seed: int) -> float:
    time.sleep(LOOKING_SECONDS)
    explorer.open(f"data=cora&view=tsne&seed={seed}", wait=False)
    start = time.perf_counter()
    explorer.wait_for(f"{PICTURE} && view.hub.messages.picture.caption.startsWith('trust')")
    return time.perf_counter() - start


def after_installing(browser: Browser, folder: Path) -> None:
    use_empty(folder, "NRL_HOME", "NUMBA_CACHE_DIR", "PYTHONPYCACHEPREFIX")
    with launched(browser) as (explorer, seconds):
        show("First launch to the first picture, with no bytecode either, as after uv", seconds)
    subprocess.run([sys.executable, "-c", "import torch"], check=True)  # most of the bytecode that is still missing
    use_empty(folder, "NRL_HOME", "NUMBA_CACHE_DIR")
    start = time.perf_counter()
    with launched(browser) as (explorer, seconds):
        show("First launch to the first picture, with bytecode, as after pip", seconds)
        show("Then Cora's address to its finished page, with node2vec and t-SNE", first_train(explorer, 0))
        wait_until(is_compiled, 600)
        show("First launch to everything compiled, in the background", time.perf_counter() - start)


def later_launches(browser: Browser) -> None:
    launches, sliders, trains = [], [], []
    for key in ("ArrowRight", "ArrowLeft", "End"):
        with launched(browser) as (explorer, seconds):
            launches.append(seconds)
            sliders.append(first_slider(explorer, key))
    for seed in (1, 2, 3):
        with launched(browser) as (explorer, seconds):
            launches.append(seconds)
            trains.append(first_train(explorer, seed))
    show("Launch to the first picture, from the second start on", *launches)
    show(f"A slider change {LOOKING_SECONDS} s after that picture, to the next", *sliders)
    show(f"Cora's address {LOOKING_SECONDS} s after that picture, to its finished page", *trains)


def commands(folder: Path) -> None:
    for words in ("--help", "list", "list algorithms", "list datasets"):
        show(f"`nrl {words}`", *(command(*words.split()) for _ in range(REPEATS)))
    run = ("run", "karate", "node2vec")
    show("`nrl run karate node2vec`", *(command(*run, f"--seed={10 + seed}") for seed in range(REPEATS)))
    show("The same, when the run is saved", *(command(*run, "--seed=10") for _ in range(REPEATS)))
    use_empty(folder, "NRL_HOME", "NUMBA_CACHE_DIR")
    show("The same, for the first time after installing", command(*run))


def main() -> None:
    expect.set_options(timeout=180_000)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        if (browser := launch_chromium(playwright)) is None:
            sys.exit("This needs Chromium on PATH, or `playwright install chromium`.")
        after_installing(browser, Path(folder))
        later_launches(browser)
        commands(Path(folder))


if __name__ == "__main__":
    main()
