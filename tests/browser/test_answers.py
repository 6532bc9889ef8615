"""The parts of the Nodes tab and of watching that only a browser shows."""

import numpy as np
from playwright.sync_api import expect

import nrl_core as nrl
from tests.support.servers import wait_until


def test_a_brushed_chart_selects_its_nodes_while_the_pictures_stay_in_view(explorer):
    page = explorer.page
    explorer.open("data=karate&algorithm=svd")
    explorer.tab("Nodes")
    wait_until(lambda: explorer.pane("graph").bounding_box()["height"] < 300)
    bars = page.locator(".nrl-histogram button")
    bars.nth(bars.count() - 3).hover()
    page.mouse.down()
    bars.last.hover()
    page.mouse.up()
    expect(page.get_by_text("high degree")).to_be_visible()
    assert sorted(explorer.inspect("view.selection")) == [0, 32, 33]
    page.mouse.wheel(0, 2000)
    for pane in ("graph", "embedding"):
        expect(explorer.pane(pane)).to_be_in_viewport(ratio=0.99)


def test_a_loop_in_python_appears_live_and_ends_as_the_run_on_show(explorer, server, monkeypatch):
    page = explorer.page
    explorer.open("data=karate&algorithm=svd")
    monkeypatch.setenv("NRL_HOME", str(server.home))
    with nrl.watch("les-miserables", name="<b>Mine</b>") as watch:
        watch.log(np.random.default_rng(0).normal(size=(77, 4)), loss=1)
        expect(page.locator(".lv-status")).to_contain_text("<b>Mine</b>, epoch 1")
    wait_until(lambda: explorer.address.get("run") == watch.run.id)
    explorer.finished()
    assert explorer.address["data"] == "les-miserables"
