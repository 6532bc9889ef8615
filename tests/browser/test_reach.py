"""The pages without a mouse, on a tablet, and with the Back button."""

import pytest
from playwright.sync_api import expect

from tests.support.explorer import Explorer
from tests.support.servers import wait_until

QUICK = "data=karate&algorithm=svd"


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("each => each === document.activeElement"):
            return
    pytest.fail("Tab never got there")


def test_the_pictures_work_from_the_keyboard(explorer, page):
    explorer.open(QUICK)
    tab_to(page, explorer.pane("graph").locator(".lv-overlay"))
    for key in ("ArrowRight", "Enter", "ArrowRight", "Shift+Enter"):
        page.keyboard.press(key)
    first, second = explorer.inspect("view.selection")
    assert explorer.spot("graph", second)[0] > explorer.spot("graph", first)[0]
    page.keyboard.press("Escape")
    assert explorer.inspect("view.selection") == []

    tab_to(page, page.get_by_role("slider", name="Training step"))
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".lv-status")).to_contain_text("Step 1/")
    tab_to(page, explorer.view.get_by_role("button", name="Officer"))
    page.keyboard.press("Enter")
    assert len(explorer.inspect("view.selection")) == 17


def test_back_undoes_one_change_without_a_reload_and_then_leaves(explorer, page, server):
    page.goto(f"{server.url}/runs")
    explorer.open(QUICK)
    wait_until(lambda: "seed" in explorer.address)
    page.evaluate("window.wasHere = true")
    explorer.choose("Data set", "Ten friends")
    expect(explorer.pane("graph")).to_contain_text("10 nodes")
    wait_until(lambda: explorer.address["data"] == "friends")
    page.go_back()
    expect(explorer.pane("graph")).to_contain_text("34 nodes")
    wait_until(lambda: "back" not in explorer.address)
    assert page.evaluate("window.wasHere")
    page.go_back()
    expect(page).to_have_url(f"{server.url}/runs")


def test_a_tablet_can_tap_and_pinch(browser, server):
    with browser.new_context(viewport={"width": 768, "height": 1024}, has_touch=True) as context:
        page = context.new_page()
        explorer, fingers = Explorer(page, server.url), context.new_cdp_session(page)
        explorer.open(QUICK)
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
        expect(page.get_by_role("tab", name="Links")).to_be_in_viewport()
        x, y = explorer.spot("graph", 16)
        page.touchscreen.tap(x + 3, y + 15)
        expect(page.locator(".lv-tooltip b")).to_have_text("16")

        box = explorer.pane("graph").locator(".lv-overlay").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind, gap in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90), ("touchEnd", 0)):
            points = [{"x": x + side * gap, "y": y, "id": side + 1} for side in (-1, 1) if gap]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        explorer.wait_for("Math.abs(view.graph.camera.zoom - 3) < 0.1")
        assert explorer.inspect("view.selection") == [16]
