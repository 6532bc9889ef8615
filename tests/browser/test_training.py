"""Training on the page: live frames, Stop, reloads and the address."""

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from tests.support.explorer import Explorer
from tests.support.servers import free_port, serving, wait_until

SLOW = "data=digits&algorithm=node2vec&walks_per_node=80&epochs=10"


def test_opens_on_a_scored_picture_that_fits_a_projector(explorer):
    explorer.open()
    assert explorer.score("purity") > 0.85
    for pane in ("graph", "embedding"):
        wait_until(lambda pane=pane: explorer.ink(pane, "base") > 3000)
        box = explorer.pane(pane).bounding_box()
        assert box["y"] + box["height"] < 768
    expect(explorer.button("Train")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("algorithm", "longer", "least_accuracy"), [("node2vec", "walks_per_node=30", 0.68), ("GAT", "epochs=1000", 0.80)]
)
def test_cora_trains_live_and_is_linked(explorer, nrl_data, algorithm, longer, least_accuracy):
    """Training is made longer, so that even a busy machine shows several live frames."""
    explorer.open(f"algorithm={algorithm.lower()}&{longer}")
    explorer.choose("Data set", "Cora")
    expect(explorer.pane("embedding")).to_contain_text("Press Train")
    before = int(explorer.view.get_attribute("data-live-frames") or 0)
    explorer.press("Train")
    explorer.finished()
    assert int(explorer.view.get_attribute("data-live-frames")) >= before + 2
    assert explorer.score("accuracy") > least_accuracy
    assert explorer.score("purity") > 0.55
    assert explorer.score("link_hits") >= 10
    expect(explorer.pane("graph")).to_have_attribute("data-links", "8")

    rows = explorer.lasso_left_half("embedding")
    assert 100 < len(rows) < 2600
    expect(explorer.pane("graph")).to_have_attribute("data-lit", str(len(rows)))
    assert explorer.inspect("view.selection") == rows
    assert explorer.ink("graph", "overlay") > 1000


def test_points_move_a_reload_finds_the_job_and_stop_ends_it(explorer, server):
    explorer.open(SLOW, wait=False)
    explorer.wait_for("view.hub.messages.live?.losses.length > 2")
    first = explorer.inspect("[...view.embedding.points.slice(0, 30)]")
    wait_until(lambda: explorer.inspect("[...view.embedding.points.slice(0, 30)]") != first)
    expect(explorer.page.locator(".lv-status")).to_contain_text("left")
    seen = explorer.inspect("view.hub.messages.live.losses")

    explorer.page.reload()
    explorer.wait_for("view.hub.messages.live")
    assert explorer.inspect("view.hub.messages.live.losses")[: len(seen)] == seen

    explorer.press("Stop")
    expect(explorer.pane("embedding")).to_contain_text("Stopped at")
    expect(explorer.page.get_by_role("button", name="Stop")).to_be_disabled()
    saved = [file.read_text() for file in server.home.glob("owners/*/runs/*/record.json")]
    assert not any('"walks_per_node": 80' in text for text in saved)


def test_a_slider_retrains_a_small_graph_and_the_address_repeats_it(explorer):
    explorer.open("data=les-miserables&seed=3")
    old = explorer.inspect("[...view.embedding.points]")
    explorer.nudge("In-out q", "ArrowLeft")
    wait_until(lambda: explorer.address["q"] == "0.5")
    explorer.finished()
    expect(explorer.page.get_by_text("q 1 → 0.5")).to_be_visible()
    wait_until(lambda: explorer.inspect("[...view.embedding.points]") != old)
    assert 0 < explorer.score("modularity") < 1

    def radii():
        """A picture is turned to face the one before it, which a reload does not have."""
        points, unit = explorer.inspect("[[...view.hub.messages.picture.points], view.hub.messages.picture.unit]")
        return np.linalg.norm(np.reshape(points, (77, -1)) * unit, axis=1)

    explorer.finished()
    new = radii()
    explorer.page.goto(explorer.page.url)
    explorer.finished()
    assert radii() == pytest.approx(new, abs=1e-3)


def test_a_large_graph_marks_untrained_settings(explorer):
    explorer.open("data=digits&algorithm=gcn&epochs=20")
    explorer.nudge("Layers")
    expect(explorer.page.get_by_text("Not yet trained: layers")).to_be_visible()
    assert explorer.address["layers"] == "2"


def test_a_method_that_does_not_fit_says_why(explorer):
    explorer.open("data=les-miserables&algorithm=gat", wait=False)
    expect(explorer.page.get_by_test_id("stSidebar")).to_contain_text("learns from labels")
    expect(explorer.button("Train")).to_be_disabled()


def test_a_garbled_address_still_gives_a_picture(explorer):
    explorer.open("data=../../etc/passwd&algorithm=nope&p=-4&seed=x&view=z&view.k=1e9&run=..")
    assert explorer.address["data"] == "karate"
    assert explorer.address["p"] == "1"


def test_the_server_process_stays_light(explorer, server):
    explorer.open("data=karate&algorithm=gcn&view=tsne")
    page = explorer.page
    for tab, words in {
        "Clusters": "Click a cluster",
        "Links": "Structure alone found",
        "Classes": "Scored with",
    }.items():
        explorer.tab(tab)
        expect(page.get_by_text(words)).to_be_visible()
    page.mouse.click(*explorer.spot("graph", 8))
    expect(page.get_by_text("An effect is how")).to_be_visible()
    explorer.tab("Links")
    page.get_by_role("radio", name="What if?").click()
    explorer.press("Accept predicted")
    explorer.wait_for("view.hub.messages.picture.origins")
    loaded = " ".join(each.path for each in psutil.Process(server.process.pid).memory_maps())
    assert "numpy" in loaded
    for heavy in ("libtorch", "llvmlite", "sklearn"):
        assert heavy not in loaded


def test_offline_a_download_gets_one_sentence_and_bundled_data_still_works(page, tmp_path, monkeypatch):
    monkeypatch.delenv("NRL_DATA", raising=False)
    for name in ("https_proxy", "HTTPS_PROXY"):  # nothing listens there, and no request leaves this machine
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
    with serving(tmp_path) as server:
        explorer = Explorer(page, server.url)
        explorer.open("data=cora", wait=False)
        expect(page.get_by_role("alert")).to_contain_text("Cora could not be downloaded")
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        explorer.choose("Data set", "MUTAG")
        expect(explorer.pane("embedding")).to_contain_text("Press Train")
        assert "Traceback" not in server.log
