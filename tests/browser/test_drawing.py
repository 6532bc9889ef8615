"""Links on the drawing and their tab, the search, an isolated selection, and the glide from one run to the next."""

import numpy as np
from playwright.sync_api import expect

from tests.support.servers import wait_until

THIRD_NODES_CROSSED = """view.graph.routes.flatMap(({ ends, points }) => [...view.scene.rows].filter((row) =>
  !ends.includes(row) && points.some(([x, y]) =>
    Math.hypot(x - view.graph.screen.x[row], y - view.graph.screen.y[row]) < 3)))"""
WATCH_SPREAD = """(window.spreads = []) && void (view.onDrawn = () =>
  spreads.push(Math.hypot(...view.embedding.points) / Math.sqrt(view.scene.size)))"""


def test_links_are_numbered_as_in_the_table_go_round_nodes_and_answer_the_pointer(explorer):
    page, graph, legend = explorer.page, explorer.pane("graph"), explorer.page.locator(".lv-legend")
    explorer.open("data=les-miserables")
    expect(graph).to_have_attribute("data-links", "5")
    expect(legend).to_contain_text("Predicted link (Combined)")
    assert explorer.inspect("view.graph.routes.map(route => route.number)") == list("12345")
    assert explorer.inspect(THIRD_NODES_CROSSED) == []
    box, (x, y, _, _) = graph.locator(".lv-overlay").bounding_box(), explorer.inspect("view.graph.routes[1].box")
    page.mouse.click(box["x"] + x + 5, box["y"] + y + 5)
    expect(page.locator(".lv-closeup")).to_contain_text("Link 2")
    assert explorer.inspect("view.selection") == explorer.inspect("view.graph.routes[1].ends")

    explorer.tab("Links")
    expect(page.locator(".st-key-links")).to_contain_text("2: ")
    expect(page.locator(".lv-bars")).to_contain_text("Structure alone")
    page.keyboard.press("Escape")
    explorer.nudge("Links to draw")
    expect(graph).to_have_attribute("data-links", "6")
    page.get_by_role("radio", name="L3").click()
    expect(legend).to_contain_text("Predicted link (L3)")
    page.get_by_text("Held-out edges", exact=True).click()
    expect(graph).to_have_attribute("data-links", "25")
    wait_until(lambda: explorer.address.get("view.link_set") == "held_out")
    page.reload()
    expect(legend).to_contain_text("Found by L3")
    page.get_by_text("Reconstruction", exact=True).click()
    explorer.nudge("Least likely edges to draw", "Home")
    expect(graph).to_have_attribute("data-links", "0")
    page.get_by_text("New links", exact=True).click()
    expect(graph).to_have_attribute("data-links", "6")


def test_one_woman_gets_events_and_apart_from_them_the_women_like_her(explorer):
    page = explorer.page
    explorer.open("data=southern-women")
    expect(page.locator(".lv-legend .lv-square")).to_be_visible()
    explorer.tab("Links")
    page.get_by_label("Find by name").fill("evelyn jefferson")
    page.get_by_label("Find by name").press("Enter")
    expect(page.get_by_text("Most like Evelyn Jefferson")).to_be_visible()
    expect(page.locator(".lv-legend")).to_contain_text("Likely partner")
    explorer.wait_for("view.graph.routes.length === 6 && view.graph.routes[0].set.about === view.selection[0]")
    assert explorer.inspect("view.graph.routes.every(({ ends }) => view.hub.messages.style.sides[ends[1]])")


def test_a_list_is_found_brought_into_view_and_isolated(explorer):
    page, graph = explorer.page, explorer.pane("graph")
    explorer.open()
    explorer.inspect("view.graph.zoomBy(12)")
    page.get_by_label("Find by name").fill("5, 16, Zed")
    page.get_by_label("Find by name").press("Enter")
    expect(page.locator(".lv-search output")).to_have_text("Found 2 of 3. Not found: Zed.")
    explorer.wait_for(
        "view.selection.length === 2 && view.selection.every(row => "
        "view.graph.screen.x[row] > 0 && view.graph.screen.x[row] < view.graph.screen.width)"
    )
    explorer.press("Isolate")
    expect(graph).to_contain_text("2 nodes and 3 neighbours")
    explorer.wait_for("view.graph.screen.x.filter(Number.isFinite).length === 5")
    explorer.press("Whole graph")
    explorer.wait_for("view.graph.screen.x.every(Number.isFinite)")


def test_after_a_retraining_the_points_glide_without_collapsing(explorer):
    explorer.open("data=les-miserables")
    before = np.reshape(explorer.inspect("[...view.embedding.points]"), (-1, 3))
    explorer.inspect(WATCH_SPREAD)
    explorer.nudge("In-out q", "End")
    explorer.wait_for("view.hub.messages.picture.after")
    explorer.finished()
    after = np.reshape(explorer.inspect("[...view.embedding.points]"), (-1, 3))
    assert min(explorer.inspect("spreads")) > 0.8 and not np.allclose(before, after, atol=0.01)
    # No turn would bring the new picture closer to the old.
    overlap = before.T @ after
    assert np.trace(overlap) > 0.999 * np.linalg.svd(overlap)[1].sum()
