"""Why this node? Its class probabilities, and what pushed it to its class."""

import numpy as np
import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.tabs import picking
from dashboard.shared.svg import show_svg
from dashboard.shared.text import literal
from nrl_core.analysis import explanation, questions
from nrl_core.analysis.node_table import class_names
from nrl_core.base.record import Record
from nrl_core.view import reasons

MOST_LISTED = 30
MEASURED = "An effect is how many points the probability falls when the trained network runs without that one thing."


def verdict(findings: Findings, row: int) -> str:
    run, data = findings.run, findings.data
    assert data.labels and run.split
    name = f"{'Graph ' if findings.unit == 'graph' else ''}{data.display_names[row]}"
    predicted = data.labels.names[run.record.arrays["predicted_top"][row]]
    said = f"**{literal(name)}** is predicted **{literal(predicted)}**"
    if not (truth := class_names(data.labels, data.labels.values[[row]])[0]):
        return f"{said}, and has no label."
    right = findings.is_right()
    said += ", rightly." if right is not None and right[row] else f", but is **{literal(truth)}**."
    return said if row in run.split.test else f"{said} Its label was used in training."


def _points(effects: np.ndarray) -> list[str]:
    return [f"{100 * each:+z.1f}" for each in effects[:MOST_LISTED]]


def _effect_table(title: str, names: list[str], effects: np.ndarray) -> None:
    height = min(278, 30 * len(names) + 38)
    st.dataframe({"Effect": _points(effects), title: names}, hide_index=True, row_height=30, height=height)


def _of_node(findings: Findings, found: Record) -> None:
    data, arrays = findings.data, found.arrays
    pairs, columns = arrays["edges"][:MOST_LISTED], arrays["features"][:MOST_LISTED]
    picture, edges, features = st.columns([1.25, 1, 0.85], gap="small")
    if len(pairs):
        with picture:
            show_svg("why", reasons.neighbourhood(data, found))
        ends = [" – ".join(data.display_names[pair]) for pair in pairs]
        with edges:
            _effect_table("Edge", ends, arrays["edges_effects"])
    else:
        picture.caption("No edge reaches this prediction.")
    named = explanation.feature_names(data, columns)
    with features:
        _effect_table("Feature", named, arrays["features_effects"])
    tried, reach = found.facts["edges_tried"], found.facts["edges_in_reach"]
    some = f" The {tried} nearest of the {reach:,} edges in reach were tried." if tried < reach else ""
    st.caption(f"{MEASURED} Solid edges pushed for the class, and dashed ones against.{some}")


def _nearest(findings: Findings, found: Record) -> None:
    rows, closeness = found.arrays["nearest"], found.arrays["closeness"]
    measure = {"Cosine": closeness} if findings.run.record.facts["metric"] == "cosine" else {"Distance": -closeness}
    picking.table(findings, "nearest labelled", picking.described(findings.data, rows) | measure, rows)
    has_none = " This run has no saved weights to run again." if findings.run.record.facts["supervised"] else ""
    st.caption(f"The nearest vectors among the {findings.unit}s whose labels were learned from.{has_none}")


def show(findings: Findings, row: int) -> None:
    asker = findings.session.asker
    left, right = st.columns([1, 3.6], gap="small")
    left.markdown(verdict(findings, row))
    if (found := asker.answer("why", questions.explanation(findings.run, row))) is None:
        right.caption(literal(asker.status("why", "Working out why…")))
        return
    if "probabilities" in found.arrays:
        left.html(reasons.probability_bars(findings.data, found.arrays["probabilities"]))
    with right:
        if "edges" in found.arrays:
            _of_node(findings, found)
        elif len(found.arrays.get("nodes", ())):
            show_svg("why", reasons.member_graph(findings.data, found))
            effects = found.arrays["nodes_effects"]
            st.caption(
                f"Green nodes pushed for the class and red ones against; "
                f"the strongest effect is {_points(effects)[0]}. {MEASURED}"
            )
        else:
            _nearest(findings, found)
