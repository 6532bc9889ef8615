"""The Inside tab, the method card and presentation mode, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from nrl_core import catalog

BRIEF_WALKS = "data=karate&algorithm=node2vec&dimensions=8&walk_length=20&window=2"


def look_at(explorer, view):
    explorer.page.get_by_role("tabpanel").get_by_text(view, exact=True).click()


def pick(explorer, node):
    explorer.page.mouse.click(*explorer.spot("graph", node))
    explorer.wait_for(f"view.player.workings?.node === {node}")


def drawn_weights(explorer):
    return explorer.inspect("view.player.sheet.strokes.map((each) => [...each.weights])")


def test_walks_leave_the_clicked_node_and_the_step_follows_q(explorer, page):
    explorer.open(BRIEF_WALKS)
    explorer.tab("Inside")
    explorer.wait_for("view.player.workings?.walks")  # A node is on show before any is picked.
    pick(explorer, 2)
    assert set(explorer.inspect("[...view.player.workings.walks.subarray(0, 24)]")) == {2}
    explorer.wait_for("view.player.place > 0")
    assert explorer.ink("graph", "overlay") > 500

    look_at(explorer, "Window")
    page.locator(".lv-words button").nth(5).click()
    expect(page.locator(".lv-words .lv-near")).to_have_count(4)
    assert page.locator(".lv-sentence p").inner_text().count("(") == 4

    look_at(explorer, "One step")
    explorer.wait_for("view.player.workings?.topic === 'step'")
    back, around, outward = drawn_weights(explorer)
    assert sum(back + around + outward) == pytest.approx(1)
    explorer.nudge("In-out q")
    expect(page.locator('[data-step="Outward"]')).to_contain_text("1/q = 0.5")
    explorer.wait_for(f"view.player.sheet.strokes[2].weights[0] < {outward[0]} - 1e-3")
    after = drawn_weights(explorer)
    assert after[2][0] / after[0][0] == pytest.approx(outward[0] / back[0] / 2)

    explorer.tab("Clusters")
    explorer.wait_for("view.player.workings === null")


def test_each_heads_attention_is_drawn_and_sums_to_one(explorer, page):
    explorer.open("data=karate&algorithm=gat&heads=3&dimensions=12&epochs=10")
    explorer.tab("Inside")
    pick(explorer, 33)
    expect(page.locator(".lv-multiples figure")).to_have_count(3)
    page.get_by_role("button", name="Head 2").click()
    expect(explorer.pane("graph")).to_contain_text("Head 2: what node 33 attends to")
    weights = [weight for strokes in drawn_weights(explorer) for weight in strokes]
    assert len(weights) == 18 and sum(weights) == pytest.approx(1)

    look_at(explorer, "The method")
    expect(page.locator(".st-key-method-card")).to_contain_text(catalog.algorithms()["gat"].info.when)
    expect(page.locator(".st-key-method-card .katex")).to_be_visible()


def test_presenting_fits_the_projector_and_stays_in_the_address(explorer, page):
    explorer.open(BRIEF_WALKS)
    radius, sidebar = explorer.inspect("view.graph.radius"), page.get_by_test_id("stSidebar")
    page.get_by_text("Present", exact=True).click()
    expect(sidebar).to_be_hidden()
    explorer.wait_for(f"view.graph.radius > 1.2 * {radius}")
    for part in (page.locator("[data-headline]"), explorer.view):
        expect(part).to_be_in_viewport(ratio=1)

    page.get_by_role("radio", name="3-D").click()
    expect(page).to_have_url(re.compile(r"view\.dimensions=3.*present=1"))
    page.reload()
    explorer.finished()
    expect(sidebar).to_be_hidden()
    page.get_by_role("link", name="Runs").click()
    expect(page).to_have_url(re.compile(r"/runs\?present=1$"))
    page.get_by_text("Present", exact=True).click()
    expect(page).to_have_url(re.compile(r"/runs\??$"))


def test_a_presenters_keys_leave_inputs_alone(explorer, page):
    explorer.open(f"{BRIEF_WALKS}&present=1")
    expect(page.locator("html[data-presenter-keys]")).to_be_attached()
    for key, step in (("PageDown", 0), ("ArrowRight", 1), ("PageDown", 2), ("ArrowLeft", 1), ("PageUp", 0)):
        page.keyboard.press(key)
        expect(page.locator(".lv-status")).to_contain_text(f"Step {step}/")

    search = page.get_by_label("Find by name")
    search.press_sequentially("a b")
    search.press("ArrowRight")
    expect(search).to_have_value("a b")
    assert explorer.inspect("view.transport.replay.value") == 0

    explorer.tab("Links")  # A tab that was only clicked does not keep the keys.
    page.keyboard.press("Space")
    explorer.wait_for("view.transport.replay.value > 0")
    explorer.tab("Inside")
    look_at(explorer, "Visits")
    expect(explorer.pane("graph")).to_contain_text("within 10 steps")
    page.keyboard.press("ArrowLeft")
    expect(explorer.pane("graph")).to_contain_text("within 4 steps")
