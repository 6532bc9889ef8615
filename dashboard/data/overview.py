"""What was read, at a glance: the counts, the degree distribution, and what was merged or dropped."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.explore.tabs.picking import CHART_CONFIG
from dashboard.shared.text import in_markup, literal, shortened
from nrl_core.base.dataset import Dataset
from nrl_core.datasets.advice import for_page
from nrl_core.datasets.parts import components
from nrl_core.view.colouring import BLUE

MOST_BARS = 60
HOMOPHILY = "The share of edges that join two nodes of one class. Near chance, the edges say little about the classes."


@dataclass(frozen=True, eq=False)
class Shape:
    component_sizes: np.ndarray
    chart: go.Figure

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(np.bincount(components(data.graph)), _degree_chart(data.graph.degrees))


def _degree_chart(degrees: np.ndarray) -> go.Figure:
    """Bars, or dots on logarithmic axes where hubs would squeeze the bars into a corner."""
    values, counts = np.unique(degrees, return_counts=True)
    style = {"marker_color": BLUE, "hovertemplate": "%{y:,} of degree %{x:,}<extra></extra>"}
    if values[-1] - values[0] <= MOST_BARS:
        figure = go.Figure(go.Bar(x=values, y=counts, width=0.85, **style))
        # A range of its own, or Plotly pads the axis into degrees below 0.
        figure.update_xaxes(dtick=1 if values[-1] - values[0] < 8 else None, range=[values[0] - 0.6, values[-1] + 0.6])
        figure.update_yaxes(dtick=1 if counts.max() < 4 else None)
    else:
        figure = go.Figure(go.Scatter(x=values[values > 0], y=counts[values > 0], mode="markers", **style))
        figure.update_xaxes(type="log", dtick=1).update_yaxes(type="log", dtick=1)
    figure.update_xaxes(title={"text": "Degree (neighbours of a node)", "standoff": 4}, fixedrange=True)
    figure.update_yaxes(title={"text": "Nodes", "standoff": 4}, fixedrange=True)
    return figure.update_layout(height=150, margin={"l": 48, "r": 0, "t": 4, "b": 0})


def _cell(name: str, figure: str, beside: str = "", about: str = "") -> str:
    inside = f"<small>{name}</small><b>{figure}<small>{in_markup(beside)}</small></b>"
    return f'<div data-count="{name}" title="{about}">{inside}</div>'


def _counts(data: Dataset, sizes: np.ndarray) -> None:
    counts = data.summary()
    sides = " + ".join(f"{size:,} {shortened(name, 14)}" for name, size in counts["sides"].items())
    kinds = ["directed" if counts["directed"] else "undirected"]
    kinds += [word for word, fact in (("weighted", "weighted"), ("timed", "edge_times")) if counts[fact]]
    cells = [_cell("Graphs", f"{counts['graphs']:,}")] if data.level == "graph" else []
    cells += [_cell("Nodes", f"{counts['nodes']:,}", sides), _cell("Edges", f"{counts['edges']:,}", ", ".join(kinds))]
    if counts["self_loops"]:
        cells.append(_cell("Self-loops", f"{counts['self_loops']:,}"))
    if data.level == "node":
        largest = f"largest has {sizes.max():,} nodes" if len(sizes) > 1 else ""
        cells.append(_cell("Components", f"{len(sizes):,}", largest))
    cells += [_cell("Classes", f"{counts['classes']:,}"), _cell("Features", f"{counts['features']:,}")]
    if data.homophily:
        within, by_chance = data.homophily
        cells.append(_cell("Homophily", f"{within:.2f}", f"chance {by_chance:.2f}", HOMOPHILY))
    st.html(f'<div class="nrl-scores">{"".join(cells)}</div>')


def show(data: Dataset, shape: Shape) -> None:
    _counts(data, shape.component_sizes)
    left, right = st.columns([2, 3], gap="medium")
    left.plotly_chart(shape.chart, config=CHART_CONFIG, key="degrees")
    with right.container(key="data-notes", gap="xxsmall"):
        if data.how_read:
            st.markdown(literal(data.how_read))
        notes = "\n".join(f"- {literal(for_page(note))}" for note in data.notes)
        st.markdown(notes or ":small[:gray[Nothing was merged or dropped.]]")
