"""Offers the views that suit the run on show, and finds the node that they are about."""

import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.inside import attention, layers, matrices, realness, steps, walks
from dashboard.explore.inside.subject import Subject, View
from dashboard.shared.method_card import show_card
from nrl_core import catalog
from nrl_core.algorithms.factorization.svd import SVD
from nrl_core.algorithms.factorization.table_method import TableMethod
from nrl_core.algorithms.neural.base import MessagePassing
from nrl_core.algorithms.neural.gae import GAE
from nrl_core.algorithms.neural.graphsage import GraphSAGE
from nrl_core.algorithms.walks.line import Line
from nrl_core.algorithms.walks.struc2vec import Struc2Vec
from nrl_core.algorithms.walks.walk_method import WalkMethod
from nrl_core.inside.nodes import telling_node
from nrl_core.method import Method
from nrl_core.runs.run import Run
from nrl_core.view import sheets
from nrl_core.view.messages import LinkSet, Message
from nrl_core.view.sheets import Workings

CARD = "The method"


def views(run: Run, method: Method | None) -> dict[str, View]:
    saved, is_walked = run.inside, isinstance(method, WalkMethod)
    offers: list[tuple[str, View, bool]] = [
        ("Walks", walks.leaving, is_walked),
        ("One step", steps.show, isinstance(method, WalkMethod | Line) and not isinstance(method, Struc2Vec)),
        ("Visits", walks.visits, is_walked),
        ("Window", walks.window, is_walked),
        ("Attention", attention.show, "attention_1" in saved),
        ("Receptive field", layers.field, isinstance(method, MessagePassing) and hasattr(method, "layers")),
        ("Sampled neighbours", layers.sampled, isinstance(method, GraphSAGE)),
        ("Layer weights", layers.weights, "layer_attention" in saved),
        ("Layer by layer", layers.outputs, "layer_points" in saved and method is not None),
        ("Kept nodes", layers.kept, "levels_survived" in saved),
        ("Real or corrupted", realness.show, "realness" in saved),
    ]
    found = {name: view for name, view, suits in offers if suits}
    if not found or isinstance(method, GAE | Line):
        found = {"Matrices": matrices.side_by_side} | found
    if isinstance(method, TableMethod) and not isinstance(method, SVD):
        found["Memberships"] = matrices.memberships
    return found


def _node(findings: Findings) -> tuple[int, bool]:
    """The last node picked, which stays when the selection is cleared; before any, a telling one."""
    session, data = findings.session, findings.data
    picked = st.session_state.setdefault("inside-nodes", {})
    if len(session.selection) == 1:
        picked[data.digest] = int(session.selection[0])
    if data.digest in picked:
        return picked[data.digest], True
    return session.kept("telling node", telling_node, data), False


def _latest(run: Run, view: str, workings: Workings | None) -> Message | None:
    """While a worker is on the next answer, the same view's last one stays up."""
    if workings:
        st.session_state["inside-latest"] = {(run.id, view): sheets.message(run.data, workings)}
    return st.session_state.get("inside-latest", {}).get((run.id, view))


def show(findings: Findings) -> list[LinkSet]:
    run = findings.run
    method = catalog.algorithm(run.algorithm, run.parameters) if run.is_repeatable else None
    if findings.unit == "graph":
        st.caption(
            "Click a point: the left pane draws that graph and, where there are any, the steps that it went through."
        )
        if method:
            show_card(method.info)
        return []
    offered = views(run, method)
    controls = st.container(horizontal=True, vertical_alignment="center", gap="small", key="inside")
    subject = Subject(findings, method, *_node(findings), controls)
    name = subject.choose("View", [*offered, *([CARD] if method else [])])
    if method and name == CARD:
        show_card(method.info)
    else:
        findings.session.workings = _latest(run, name, offered[name](subject))
    if not subject.is_picked and name != CARD:
        controls.caption("Click any node to look at it instead.", width="content")
    return []
