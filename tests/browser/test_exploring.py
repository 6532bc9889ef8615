"""The linked panes and the tabs under them."""

import re

from playwright.sync_api import expect

from tests.support.servers import wait_until


def test_hover_click_and_search_light_both_panes_and_zoom_survives(explorer):
    page = explorer.page
    explorer.open("data=les-miserables")
    valjean = explorer.inspect("view.scene.names.indexOf('Valjean')")
    page.mouse.move(*explorer.spot("graph", valjean))
    expect(page.locator(".lv-tooltip")).to_contain_text("Valjean")
    expect(explorer.pane("embedding")).to_have_attribute("data-lit", "1")
    assert explorer.ink("embedding", "overlay") > 500

    explorer.pane("embedding").get_by_role("button", name="Zoom in").click()
    explorer.page.get_by_role("radio", name="Neighbours").click()
    page.get_by_label("Find by name").fill("valjean")
    page.get_by_label("Find by name").press("Enter")
    expect(page.get_by_text("Neighbours of Valjean in the graph (36)")).to_be_visible()
    explorer.choose("Colour by", "Degree")
    expect(page.locator(".lv-legend")).to_contain_text("Degree 1")
    assert explorer.inspect("[view.embedding.camera.zoom, view.selection]") == [1.5, [valjean]]

    page.mouse.click(*explorer.spot("graph", explorer.inspect("view.scene.names.indexOf('Javert')")))
    expect(page.get_by_text("Neighbours of Javert in the graph (17)")).to_be_visible()


def test_replay_and_morph(explorer):
    explorer.open()
    explorer.wait_for("view.graph.points")
    final = explorer.inspect("[...view.embedding.points]")
    explorer.page.get_by_label("Training step").fill("0")
    expect(explorer.page.locator(".lv-status")).to_contain_text("Step 0/")
    explorer.finished()
    assert explorer.inspect("[...view.embedding.points]") != final
    explorer.page.get_by_label("Training step").fill("1")
    explorer.press("Train")
    explorer.wait_for("view.transport.replay.isPlaying")
    explorer.finished()
    explorer.page.get_by_label("Play the morph").click()
    explorer.wait_for("view.transport.morph.value === 1 && view.graph.points === view.embedding.points")


def test_projections_state_their_faithfulness_in_two_and_three_dimensions(explorer):
    page, caption = explorer.page, explorer.pane("embedding").locator(".lv-caption")
    explorer.open("data=communities")
    expect(caption).to_have_text(re.compile(r"\d+% of variance, trustworthiness 0\.\d\d"))
    for title, name in (("t-SNE", "tsne"), ("UMAP", "umap")):
        old = explorer.inspect("[...view.hub.messages.picture.points]")
        page.get_by_text(title, exact=True).click()
        wait_until(lambda name=name: explorer.address["view"] == name)
        expect(caption).to_have_text(re.compile(r"^trustworthiness 0\.[89]\d"))
        assert explorer.inspect("[...view.hub.messages.picture.points]") != old
    page.get_by_text("3-D", exact=True).click()
    explorer.wait_for("view.embedding.solid === 1 && view.embedding.points.some((v, i) => i % 3 === 2 && v)")


def test_k_and_the_heat_map(explorer):
    page = explorer.page
    explorer.open()
    explorer.tab("Clusters")
    page.get_by_role("radio", name="Against the classes").click()
    cell, graph = page.locator(".lv-grid [data-pick]").first, explorer.pane("graph")
    count = cell.text_content()
    for clear in (lambda: page.keyboard.press("Escape"), cell.click, lambda: explorer.inspect("view.select([])")):
        cell.click()
        expect(graph).to_have_attribute("data-lit", count)
        expect(cell).to_have_attribute("aria-pressed", "true")
        clear()
        expect(graph).to_have_attribute("data-lit", "0")
        expect(cell).to_have_attribute("aria-pressed", "false")
    explorer.nudge("Clusters (k)")
    explorer.choose("Colour by", "Cluster")
    expect(page.locator(".lv-legend button")).to_have_count(3)


def test_unseen_nodes_stay_away_until_training_ends(explorer):
    explorer.open("data=communities&algorithm=graphsage&unseen=0.2&epochs=30")
    expect(explorer.page.locator(".lv-legend")).to_contain_text("Never trained on")
    explorer.page.get_by_label("Training step").fill("0.5")
    explorer.wait_for("view.embedding.screen.y.filter(Number.isNaN).length > view.scene.size / 10")
    explorer.page.get_by_label("Training step").fill("1")
    explorer.wait_for("view.embedding.landed === 1 && !view.embedding.screen.y.some(Number.isNaN)")


def test_diffpool_on_mutag(explorer):
    page, cards = explorer.page, explorer.page.locator(".lv-card")
    explorer.open("data=mutag&algorithm=diffpool&epochs=80")
    assert int(explorer.view.get_attribute("data-live-frames")) >= 2
    assert explorer.score("purity") >= 0.63
    expect(page.locator(".lv-legend")).to_contain_text("Test graph")

    rows = explorer.lasso_left_half("embedding")
    expect(explorer.pane("graph")).to_contain_text(f"of the {len(rows)} selected")
    expect(cards.first).to_contain_text("predicted")
    assert "C" in cards.first.locator("text").all_text_contents()
    cards.first.click()
    expect(cards.first).to_contain_text(re.compile("Level 1: [2-5] of 5 clusters in use"))
    expect(cards.nth(1)).to_contain_text("Coarsened graph")

    explorer.nudge("Ratio", "End")
    expect(page.get_by_text("Not yet trained: ratio")).to_be_visible()
    explorer.press("Train")
    expect(cards.first).to_contain_text(re.compile(r"of (\d\d|[6-9]) clusters in use"))


def test_other_pooling_methods_show_their_work_and_cross_validate(explorer):
    page = explorer.page
    for algorithm, shown in (("sagpool", "Level 1: keeps"), ("sortpool", "sorted order"), ("wl_kernel", "Round 1:")):
        explorer.open(f"data=mutag&algorithm={algorithm}&epochs=5")
        page.locator("button.lv-card").first.click()
        expect(explorer.pane("graph")).to_contain_text(shown)
    explorer.page.get_by_role("radio", name="Neighbours").click()
    expect(page.get_by_text("The graphs nearest to graph")).to_be_visible()
    explorer.tab("Classes")
    explorer.press("Cross-validate")
    expect(page.get_by_text("means over 10 folds")).to_be_visible()
    assert explorer.score("accuracy") > 0.75


def test_back_returns_to_the_last_picture_and_the_open_tab_outlasts_a_visit_elsewhere(explorer):
    page = explorer.page
    explorer.open()
    explorer.tab("Links")
    expect(page.get_by_text("Links to draw")).to_be_visible()
    page.get_by_role("link", name="Runs").click()
    expect(explorer.view).to_be_hidden()
    page.get_by_role("link", name="Explore").click()
    expect(page.get_by_text("Links to draw")).to_be_visible()

    wait_until(lambda: explorer.address.get("data") == "karate")
    explorer.choose("Data set", "Ten friends")
    wait_until(lambda: explorer.address["data"] == "friends")
    expect(explorer.pane("graph")).to_contain_text("10 nodes")
    page.go_back()
    expect(explorer.pane("graph")).to_contain_text("34 nodes")
