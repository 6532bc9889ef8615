"""Takes the README's picture from the real product. It needs Cora, from NRL_DATA or a download."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.explorer import Explorer, launch_chromium
from tests.support.servers import ROOT, serving


def main() -> None:
    expect.set_options(timeout=300_000)
    with tempfile.TemporaryDirectory() as home, serving(Path(home)) as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768}, device_scale_factor=1.5)
        explorer = Explorer(page, server.url)
        explorer.open("data=cora&algorithm=gat&view=tsne")
        expect(explorer.pane("embedding").locator(".lv-caption")).to_contain_text("trustworthiness")
        expect(explorer.pane("graph")).to_have_attribute("data-links", "8")
        explorer.finished()
        page.screenshot(path=ROOT / "docs" / "explore.png")


if __name__ == "__main__":
    main()
