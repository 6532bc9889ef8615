"""The Compare page in a real browser."""

import csv
import re

from playwright.sync_api import expect


def lit(explorer, pane, count):
    expect(explorer.pane(pane)).to_have_attribute("data-lit", str(count))


def across(page, pane):
    """Where each row is drawn, from left to right."""
    return page.locator(".cv").evaluate(f"root => [...root.comparedView.panes[{pane}].screen.x]")


def lasso_left_half(page, explorer):
    box = explorer.pane(0).locator(".lv-overlay").bounding_box()
    left, middle, top, bottom = box["x"] + 2, box["x"] + box["width"] // 2, box["y"] + 2, box["y"] + box["height"] - 2
    page.mouse.move(left, top)
    page.mouse.down()
    for corner in ((middle, top), (middle, bottom), (left, bottom)):
        page.mouse.move(*corner, steps=2)
    page.mouse.up()
    return sum(x < middle - box["x"] for x in across(page, 0))


def test_a_sweep_opens_its_cells_and_two_of_them_share_a_lasso(page, server, explorer):
    page.goto(f"{server.url}/compare?mode=sweep&data=les-miserables&seeds=1")
    explorer.press("p × q")
    expect(page).to_have_url(re.compile("grid.q"))
    expect(page.locator(".cv-tile svg").first).to_be_visible()
    page.reload()
    expect(page.get_by_text("9 of 9 runs")).to_be_visible()
    expect(page.get_by_role("button", name="Stop")).to_be_disabled()
    expect(page.locator(".cv-tile svg")).to_have_count(9)

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert len({row["id"] for row in rows}) == 9
    expect(page.locator(".cv-news")).to_contain_text("No clear best")

    page.get_by_title("Open p = 4, q = 0.25 in Explore").last.click()
    explorer.finished()
    expect(page).to_have_url(re.compile(r"p=4&.*q=0\.25|q=0\.25&.*p=4"))

    page.get_by_role("link", name="Compare").click()
    for name in ("p = 0.25, q = 4", "p = 4, q = 0.25"):
        page.get_by_role("checkbox", name=name).click()
    explorer.press("Compare these 2")
    expect(page.locator('[data-score="floor-B"]')).to_be_visible()
    expect(page.locator(".cv-sheet mark")).to_have_text(["p = 0.25", "q = 4", "p = 4", "q = 0.25"])
    expect(page.locator(".cv")).to_have_attribute("data-state", "resting")
    count = lasso_left_half(page, explorer)
    assert 0 < count < 77
    for pane in (0, 1):
        lit(explorer, pane, count)
        assert explorer.ink(pane, "overlay") > 0

    assert across(page, 0) != across(page, 1)
    page.get_by_role("slider", name="Morph").press("End")
    expect(explorer.pane(0)).to_contain_text("100% of the way to B")
    assert across(page, 0) == across(page, 1)

    page.locator("[data-row]").first.click()
    lit(explorer, 1, 1)
    explorer.choose("Colour by", "Neighbours changed")
    expect(page.locator(".cv .lv-legend")).to_contain_text("Share changed")


def test_with_no_runs_one_click_gives_a_comparison(page, server, explorer):
    page.goto(f"{server.url}/compare?data=mirrored-roles&data.data_seed=71&seeds=1")
    page.get_by_role("button", name="Compare").first.click()
    expect(page.locator('[data-score="overlap"]')).to_be_visible()
    expect(page.locator(".cv-verdict")).to_contain_text("Only a second seed")
    explorer.choose("Add a method", "SVD")
    expect(page.locator(".cv .lv-pane")).to_have_count(3)
    expect(page.locator(".cv-sheet [data-open]")).to_have_count(3)
    page.reload()
    expect(explorer.pane(2)).to_contain_text("SVD")

    page.locator(".st-key-drop-A button").first.click()
    expect(explorer.pane(1)).to_contain_text("SVD")
    explorer.press("Add a saved run")
    explorer.choose("Saved runs", "q = 0.25")
    expect(explorer.pane(2)).to_contain_text("q = 0.25")
