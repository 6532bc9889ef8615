"""What a person waits for in the browser, with warm workers. It needs Cora and PubMed, from NRL_DATA or a download."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks.timing import report
from tests.support.explorer import Explorer, launch_chromium
from tests.support.servers import Server, serving

REPEATS = 5
QUALITY = ("purity", "accuracy")
SCORED = "document.querySelector('[data-headline]:not(.nrl-stale)') && !view.hub.messages.live"
# The clock runs in the page, from the next press of a key or button, so that the driver's own delays are left out.
STOPWATCH = """conditions => {
  window.laps = new Promise(resolve => {
    const laps = [];
    const start = event => {
      const look = () => {
        const view = document.querySelector('.lv').linkedView;
        if (eval(conditions[laps.length])) laps.push(performance.now() - event.timeStamp);
        laps.length < conditions.length ? requestAnimationFrame(look) : resolve(laps);
      };
      listening.abort();
      look();
    };
    const listening = new AbortController();
    const options = {capture: true, signal: listening.signal};
    for (const name of ['keydown', 'pointerup']) addEventListener(name, start, options);
  });
}"""
HOVER = """async root => {
  const pane = root.linkedView.embedding, box = pane.overlay.getBoundingClientRect(), start = performance.now();
  for (let row = 0; row < 100; row++) {
    pane.overlay.onpointermove({clientX: box.left + pane.screen.x[row], clientY: box.top + pane.screen.y[row]});
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - start) / 100;
}"""


def settle(server: Server) -> None:
    """Wait until the workers have finished warming."""
    while True:
        family = psutil.Process(server.process.pid).children()
        for process in family:
            process.cpu_percent()
        time.sleep(2)
        if sum(process.cpu_percent() for process in family if process.is_running()) < 5:
            return


def laps(explorer: Explorer, action: Callable[[], object], *conditions: str) -> list[float]:
    """Seconds from the action until each condition holds."""
    explorer.page.evaluate(STOPWATCH, conditions)
    action()
    return [each / 1000 for each in explorer.page.evaluate("window.laps")]


def show(work: str, seconds: list[float]) -> None:
    print(f"| {work} | {statistics.median(seconds):.3f} s |", flush=True)


def slider(explorer: Explorer) -> None:
    explorer.open("data=communities&data.size=200&q=0.125")
    times = []
    for _ in range(REPEATS):
        time.sleep(1)
        explorer.inspect("void (window.before = view.hub.messages.replay)")
        times += laps(explorer, lambda: explorer.nudge("In-out q"), f"view.hub.messages.replay !== before && {SCORED}")
    show("A slider change to the scored picture, node2vec on 200 nodes", times)


def train(explorer: Explorer) -> tuple[float, dict[str, float]]:
    """Returns the wait for the finished page, and the scores that it showed."""
    finished = f"{SCORED} && view.hub.messages.picture.caption.startsWith('trust') && view.graph.root.dataset.links > 0"
    times, scores = [], []
    for seed in range(REPEATS):
        explorer.open(f"view=tsne&seed={seed}")
        explorer.choose("Data set", "Cora")
        explorer.wait_for("view.scene.size > 2000 && view.graph.screen")
        time.sleep(1)
        times.append(laps(explorer, lambda: explorer.press("Train"), "view.hub.messages.live?.points", finished))
        scores.append({name: explorer.score(name) for name in QUALITY})
    show("Train to the first frame, node2vec on Cora", [first for first, _ in times])
    show("Train to the finished page with t-SNE, purity and links", [last for _, last in times])
    return statistics.median(last for _, last in times), {
        name: statistics.mean(each[name] for each in scores) for name in QUALITY
    }


def beside_the_notebook(seconds: float, scores: dict[str, float]) -> None:
    import nrl_core as nrl
    from benchmarks.recipe import notebook

    peer = notebook(nrl.load("cora"))
    quality = ", ".join(f"{name} {scores[name]:.2f} against {peer.scores[name]:.2f}" for name in QUALITY)
    report("Train to the finished page, Cora", "The notebook recipe", peer.seconds, seconds, quality)
    report("", "The same without its drawing", peer.seconds - peer.drawing_seconds, seconds, "")


def stop(explorer: Explorer) -> None:
    times = []
    for seed in range(REPEATS):
        explorer.open(f"data=cora&epochs=20&seed={seed}", wait=False)
        explorer.wait_for("view.hub.messages.live?.losses.length")
        times += laps(explorer, lambda: explorer.press("Stop"), "!view.hub.messages.live")
    show("Stop", times)


def pointer(explorer: Explorer, server: Server) -> None:
    explorer.open("data=pubmed&algorithm=gcn")
    settle(server)
    explorer.wait_for("view.graph.screen")
    show("Hover, per frame, on PubMed's 19,717 nodes", [explorer.view.evaluate(HOVER) / 1000])
    times, profiled = [], "document.querySelector('.st-key-results').textContent.includes('Most typical')"
    for _ in range(REPEATS):
        lasso = partial(explorer.lasso_left_half, "embedding")
        times.append(laps(explorer, lasso, "view.graph.root.dataset.lit > 1", profiled))
        explorer.view.press("Escape")
        time.sleep(2)
    show("A lasso around half of that picture to the other pane", [first for first, _ in times])
    show("The same to its table and profile", [last for _, last in times])


def what_if(explorer: Explorer, server: Server) -> None:
    explorer.open("data=cora&algorithm=gcn&view.tab=Links&view.link_set=what_if")
    settle(server)
    times = []
    for _ in range(REPEATS):
        explorer.inspect("void (window.before = view.hub.messages.picture)")
        moved = "view.hub.messages.picture !== before && view.hub.messages.picture.origins"
        times += laps(explorer, lambda: explorer.press("Accept predicted"), moved)
        time.sleep(1.5)
    show("One edge added to the moved points, GCN on Cora", times)


def main() -> None:
    expect.set_options(timeout=120_000)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        with serving(Path(home)) as server:
            explorer = Explorer(page, server.url)
            explorer.open()
            settle(server)
            slider(explorer)
            trained = train(explorer)
            stop(explorer)
            pointer(explorer, server)
            what_if(explorer, server)
    beside_the_notebook(*trained)


if __name__ == "__main__":
    main()
