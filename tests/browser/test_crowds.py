"""The linked view with more marks than it draws one by one. It is handed its messages, so nothing large is trained."""

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

from nrl_core.version import VERSION
from nrl_core.view import colouring, messages
from tests.support.graphs import dataset

LEAVES = 9_000
SHOW = """async ([folder, channels]) => {
  const [{ Hub }, { LinkedView }] = await Promise.all(["hub", "view"].map((name) => import(`${folder}/${name}.js`)));
  const [hub, root] = [new Hub(), document.createElement("div")];
  document.querySelector(".lv").replaceWith(root);
  root.linkedView = new LinkedView(root, hub);
  for (const [channel, message] of Object.entries(channels)) hub.post({ channel, stamp: 1, message });
}"""
UNPAINTED = """([pane, layer]) => {
  const { screen: { x, y }, [layer]: canvas } = document.querySelector(".lv").linkedView[pane];
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return x.filter((_, i) => !data[4 * (Math.floor(y[i]) * canvas.width + Math.floor(x[i])) + 3]).length;
}"""


@pytest.fixture
def show(explorer):
    def show(network, points):
        data = dataset(network)
        picture, style = messages.picture(data, points), messages.style(data, colouring.plain(data), None)
        channels = {"scene": messages.scene(data), "style": style, "layout": picture, "picture": picture}
        explorer.open()
        explorer.page.evaluate(SHOW, [f"/linked-view/{VERSION}", channels])
        explorer.wait_for("view.graph.screen && view.embedding.screen")

    return show


def test_every_point_is_painted_and_a_hub_keeps_all_its_edges_while_another_node_is_hovered(explorer, show):
    points = np.random.default_rng(0).uniform(-1, 1, (LEAVES + 1, 2))
    show(nx.star_graph(LEAVES), points)
    assert explorer.page.evaluate(UNPAINTED, ["embedding", "base"]) == 0
    dots = explorer.ink("embedding", "base")
    assert explorer.ink("graph", "base") > 1.2 * dots

    explorer.inspect("view.select([0])")
    explorer.page.mouse.move(*explorer.spot("graph", 5))
    expect(explorer.page.locator(".lv-tooltip")).to_be_visible()
    assert explorer.inspect("view.scene.lightWith(view.selection, 5).held.edges.length") == 2 * LEAVES
    assert explorer.page.evaluate(UNPAINTED, ["embedding", "overlay"]) == 0
    assert explorer.ink("embedding", "overlay") > 1.2 * dots

    left = explorer.lasso_left_half("embedding")
    expect(explorer.pane("graph")).to_have_attribute("data-lit", str(len(left)))
    assert explorer.inspect("view.selection") == left


def test_a_crowd_that_is_sampled_in_motion_has_every_point_again_at_rest(explorer, show):
    points = np.zeros((201_000, 2))
    points[:100] = np.random.default_rng(0).uniform(-1, 1, (100, 2))
    show(nx.empty_graph(len(points)), points)
    unpainted = f"({UNPAINTED})(['embedding', 'base'])"
    # The second of two quick zooms is drawn as motion.
    zoom = "view.embedding.zoomBy(0.9), await new Promise(requestAnimationFrame)"
    assert explorer.inspect(f"(async () => ({zoom}, {zoom}, {unpainted}))()") > 20
    explorer.wait_for(f"{unpainted} === 0")


def test_thinned_edges_are_counted_in_the_caption(explorer, show):
    angles = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    show(nx.complete_graph(600), np.column_stack([np.cos(angles), np.sin(angles)]))
    expect(explorer.pane("graph")).to_contain_text("of 179,700 edges drawn")
    explorer.inspect("view.select([...Array(100).keys()])")
    expect(explorer.pane("graph")).to_contain_text("of the selection's 54,950 edges lit")
