"""Every view of every node method can be drawn, on awkward graphs too."""

import json
import subprocess
import sys
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np
import pytest
import streamlit as st

import nrl_core as nrl
from dashboard.explore.findings import Findings
from dashboard.explore.inside import attention, steps, tab
from dashboard.explore.inside.subject import Subject
from dashboard.explore.session import Session
from dashboard.server.jobs import Asker
from dashboard.shared import linked_view
from dashboard.shared.method_card import card_text
from dashboard.shared.text import literal
from nrl_core import catalog
from nrl_core.errors import NotApplicableError
from nrl_core.inside.nodes import telling_node
from nrl_core.runs.replay import ignore
from nrl_core.view import sheets
from tests.algorithms.test_contract import NODE_LEVEL, brief
from tests.support import graphs

GRAPHS = ["isolated nodes and components", "a sink and a source", "two nodes", "no edges", "extreme weights and loops"]


@dataclass
class AtOnce(Asker):
    """Answers in this process."""

    def answer(self, slot, question):
        return question.work(ignore)


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setattr(linked_view, "component", lambda *names: lambda **options: None)


def subject_of(run, node):
    session = Session(asker=AtOnce())
    session.choices.algorithm, session.choices.settings[run.algorithm] = run.algorithm, run.parameters
    method = catalog.algorithm(run.algorithm, run.parameters)
    return Subject(Findings(session, run), method, node, True, st.container())


def check_every_view(data, name, nodes):
    run = nrl.run(data, name, tasks=["cluster"], **brief(name))
    for node in nodes:
        subject = subject_of(run, node)
        views = tab.views(run, subject.method)
        assert views
        for view in views.values():
            workings = view(subject)
            assert len(json.dumps(sheets.message(data, workings), allow_nan=False)) < 2_000_000
            assert 0 <= workings.start < len(workings.sheets)
            for sheet in workings.sheets:
                assert len(sheet.labels) <= len(sheet.rows) and "nan" not in sheet.caption
                assert sheet.heat is None or ((sheet.heat >= 0) & (sheet.heat <= 1)).all()
                for rows in (sheet.rows, *(each.pairs for each in sheet.strokes)):
                    assert rows.dtype.kind == "i" and ((rows >= 0) & (rows < data.graph.nodes)).all()
            assert all(panel.points is None or np.isfinite(panel.points).all() for panel in workings.panels)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", NODE_LEVEL)
def test_awkward_graphs(name):
    for data in map(graphs.AWKWARD.get, GRAPHS):
        try:
            check_every_view(data, name, {int(np.diff(data.graph.adjacency.indptr).argmin()), telling_node(data)})
        except NotApplicableError:
            assert not data.graph.edges or data.graph.nodes < 3


@pytest.mark.parametrize("name", ["node2vec", "gat", "graphsage", "svd"])
def test_a_hub(name):
    check_every_view(graphs.alternating(nx.wheel_graph(1500)), name, [0])


def test_the_widths_drawn_are_the_attention_and_sum_to_one(trained):
    run = trained("gat", heads=4, epochs=20, dimensions=8)
    (senders, receivers), saved = run.inside["attention_edges"], run.inside["attention_1"]
    workings = attention.show(subject_of(run, 3))
    assert len(workings.sheets) == 5 and len(workings.panels) == 4
    for sheet, shares in zip(workings.sheets, [saved.mean(axis=1), *saved.T], strict=True):
        drawn = {u: w for each in sheet.strokes for u, w in zip(each.pairs[:, 1], each.weights, strict=True)}
        assert drawn == pytest.approx(dict(zip(senders[receivers == 3], shares[receivers == 3], strict=True)))
        assert sum(drawn.values()) == pytest.approx(1)
    assert len({each.width for sheet in workings.sheets for each in sheet.strokes}) == 1


def test_one_step_shows_every_factor_of_a_chance():
    network = nx.Graph()
    network.add_weighted_edges_from([(0, 1, 1), (1, 2, 2), (1, 3, 5)])
    run = nrl.run(graphs.dataset(network), "node2vec", tasks=[], **brief("node2vec"))
    subject = subject_of(run, 1)
    assert sorted(steps.second_order(subject).sheets[0].labels) == ["1/p × 1 → 12%", "1/q × 2 → 25%", "1/q × 5 → 62%"]
    assert sorted(steps.first_order(subject).sheets[0].labels) == ["1 → 12%", "2 → 25%", "5 → 62%"]


@pytest.mark.parametrize(("name", "settings"), [("gat", {}), ("graphsage", {"neighbours": 10})])
def test_before_any_pick_all_views_are_about_one_node(trained, name, settings):
    run = trained(name, epochs=5, **settings)
    subject = subject_of(run, 0)
    node, is_picked = tab._node(subject.findings, subject.method)
    subject = replace(subject, node=node, is_picked=is_picked)
    assert {view(subject).node for view in tab.views(run, subject.method).values()} == {node}


def test_the_card_is_the_declaration():
    info = catalog.algorithms()["gat"].info
    assert all(part in card_text(info) for part in (*map(literal, (info.idea, info.when, info.paper)), info.equation))


def test_the_views_keep_the_server_light():
    script = """if True:
        import sys
        from dashboard.explore.inside import tab
        from nrl_core import catalog
        from nrl_core.datasets import load
        catalog.algorithm("graphsage").operator(load("karate").graph)
        assert not {"torch", "numba", "sklearn"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
