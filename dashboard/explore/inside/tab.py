"""Offers the views that suit the run on show, and finds the node that they are about."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.inside import attention, layers, matrices, realness, steps, walks
from dashboard.explore.inside.subject import Subject, View
from dashboard.shared.method_card import show_card
from nrl_core import catalog
from nrl_core.inside.attention import attention_layers
from nrl_core.inside.nodes import telling_node
from nrl_core.method import InsideView, Method
from nrl_core.runs.run import Run
from nrl_core.view import sheets
from nrl_core.view.messages import LinkSet, Message
from nrl_core.view.sheets import Workings

CARD = "The method"
DECLARED: dict[InsideView, tuple[str, View]] = {
    "matrices": ("Matrices", matrices.side_by_side),
    "memberships": ("Memberships", matrices.memberships),
    "walks": ("Walks", walks.leaving),
    "step": ("One step", steps.first_order),
    "second_order_step": ("One step", steps.second_order),
    "visits": ("Visits", walks.visits),
    "window": ("Window", walks.window),
    "receptive_field": ("Receptive field", layers.field),
    "sampled_neighbours": ("Sampled neighbours", layers.sampled),
}
"""By their names in `Method.views`."""
SAVED: dict[str, tuple[str, View]] = {
    "attention_1": ("Attention", attention.show),
    "layer_attention": ("Layer weights", layers.weights),
    "levels_survived": ("Kept nodes", layers.kept),
    "realness": ("Real or corrupted", realness.show),
}
"""By the array of `Step.inside` that each draws."""


def views(run: Run, method: Method | None) -> dict[str, View]:
    """First what is particular to the method, then what it declares, and last what every network has."""
    found = dict(offer for array, offer in SAVED.items() if array in run.inside)
    if method:
        found |= dict(DECLARED[name] for name in method.views)
        if "layer_points" in run.inside:
            found["Layer by layer"] = layers.outputs
    return found or dict([DECLARED["matrices"]])


def _opening_node(run: Run, method: Any) -> int:
    """One node for all of a run's views: the one on which the most demanding of them has something to show."""
    if "attention_1" in run.inside:
        return attention_layers(run)[0].choosiest
    if method and "sampled_neighbours" in method.views:
        return telling_node(run.data, 2 * method.neighbours)
    return telling_node(run.data)


def _node(findings: Findings, method: Method | None) -> tuple[int, bool]:
    """The last node picked, which stays when the selection is cleared; before any, a telling one."""
    session, data = findings.session, findings.data
    picked = st.session_state.setdefault("inside-nodes", {})
    if len(session.selection) == 1:
        picked[data.digest] = int(session.selection[0])
    if data.digest in picked:
        return picked[data.digest], True
    return session.kept("opening node", partial(_opening_node, method=method), findings.run), False


def _latest(run: Run, view: str, workings: Workings | None) -> Message | None:
    """While a worker is on the next answer, the same view's last one stays up."""
    if workings:
        st.session_state["inside-latest"] = {(run.id, view): sheets.message(run.data, workings)}
    return st.session_state.get("inside-latest", {}).get((run.id, view))


def _card(findings: Findings, method: Method) -> None:
    show_card(method)
    if "paper" in method.info.presets:
        address = findings.session.choices.address({})
        query = {name: value for name, value in address.items() if name.partition(".")[0] == "data"}
        label = ":primary[Compare the defaults with the paper preset]"
        st.page_link("views/compare.py", label=label, query_params=query | {"paper": findings.run.algorithm})


def show(findings: Findings) -> list[LinkSet]:
    run = findings.run
    method = catalog.algorithm(run.algorithm, run.parameters) if run.is_repeatable else None
    if findings.unit == "graph":
        st.caption(
            "Click a point: the left pane draws that graph and, where there are any, the steps that it went through."
        )
        if method:
            _card(findings, method)
        return []
    offered = views(run, method)
    controls = st.container(horizontal=True, vertical_alignment="center", gap="small", key="inside")
    subject = Subject(findings, method, *_node(findings, method), controls)
    name = subject.choose("View", [*offered, *([CARD] if method else [])])
    if method and name == CARD:
        _card(findings, method)
    else:
        findings.session.workings = _latest(run, name, offered[name](subject))
    if not subject.is_picked and name != CARD:
        controls.caption("Click any node to look at it instead.", width="content")
    return []
