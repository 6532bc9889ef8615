"""Takes the manual's pictures and the README's animation from the real product. It needs Cora."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.explorer import Explorer, launch_chromium
from tests.support.servers import ROOT, serving

DOCS = ROOT / "docs"
SETTLE_MS = 2500
FRAME_MS, GLIDE_FRAMES, HOLD_MS = 70, 14, 1800
ANIMATION_SIZE = (1024, 576)


def _shot(explorer: Explorer) -> Image.Image:
    return Image.open(io.BytesIO(explorer.page.screenshot())).convert("RGB")


def save(explorer: Explorer, name: str) -> None:
    explorer.page.mouse.move(800, 20)
    explorer.page.wait_for_timeout(SETTLE_MS)
    _shot(explorer).save(DOCS / name, optimize=True)


def cora(explorer: Explorer) -> None:
    explorer.open("data=cora&algorithm=gat&view=tsne")
    expect(explorer.pane("embedding").locator(".lv-caption")).to_contain_text("trustworthiness")
    expect(explorer.pane("graph")).to_have_attribute("data-links", "8")
    save(explorer, "explore.png")


def tour(explorer: Explorer) -> None:
    page = explorer.page
    explorer.open("data=les-miserables")
    explorer.lasso_left_half("embedding")
    explorer.tab("Nodes")
    expect(page.get_by_text("Most typical")).to_be_visible()
    save(explorer, "tour-nodes.png")
    explorer.view.press("Escape")
    explorer.tab("Links")
    save(explorer, "tour-links.png")
    explorer.open("data=karate&algorithm=gcn")
    explorer.tab("Classes")
    page.wait_for_timeout(SETTLE_MS)
    page.mouse.click(*explorer.spot("graph", 8))
    expect(page.get_by_text("An effect is how")).to_be_visible()
    save(explorer, "tour-why.png")


def animation(explorer: Explorer) -> None:
    """The page's clock is stepped by hand, so that the glide is caught evenly however slow the screenshots are."""
    page, frames, durations = explorer.page, [], []
    page.clock.install()
    explorer.open()
    page.locator(".st-key-see-q button").first.click()
    for label in ("q = 4", "q = 0.25"):
        page.wait_for_timeout(SETTLE_MS)
        explorer.press(label)
        expect(page.get_by_text("with a new seed")).to_be_visible()
    for label in ("q = 4", "q = 0.25"):
        page.wait_for_timeout(SETTLE_MS)
        frames.append(_shot(explorer))
        durations.append(HOLD_MS)
        explorer.inspect("void (window.before = view.hub.messages.picture)")
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
        explorer.button(label).dispatch_event("click")
        while explorer.inspect("view.hub.messages.picture === before"):
            page.clock.run_for(16)
            page.wait_for_timeout(50)
        for _ in range(GLIDE_FRAMES):
            page.clock.run_for(FRAME_MS)
            frames.append(_shot(explorer))
            durations.append(FRAME_MS)
        page.clock.resume()
    first, *rest = (frame.resize(ANIMATION_SIZE, Image.Resampling.LANCZOS) for frame in frames)
    first.save(DOCS / "q.webp", save_all=True, append_images=rest, duration=durations, loop=0, quality=70)


def main() -> None:
    expect.set_options(timeout=300_000)
    with tempfile.TemporaryDirectory() as home, serving(Path(home)) as server, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for take in (cora, tour, animation):
            with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
                take(Explorer(page, server.url))


if __name__ == "__main__":
    main()
