"""What was read, at a glance: the counts, the degree distribution, and what was merged or dropped."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.explore.tabs.picking import CHART_CONFIG
from dashboard.shared.text import literal
from nrl_core.base.dataset import Dataset
from nrl_core.datasets.parts import components
from nrl_core.view.colouring import BLUE

MOST_BARS = 60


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
    return figure.update_layout(height=160, margin={"l": 48, "r": 0, "t": 4, "b": 0})


def _counts(data: Dataset, sizes: np.ndarray) -> None:
    counts = data.summary()
    kinds = ", ".join(
        ["directed" if counts["directed"] else "undirected", *(["weighted"] if counts["weighted"] else [])]
    )
    cells = [("Graphs", counts["graphs"], "")] if data.level == "graph" else []
    cells += [("Nodes", counts["nodes"], ""), ("Edges", counts["edges"], kinds)]
    cells += [("Self-loops", counts["self_loops"], "")] if counts["self_loops"] else []
    if data.level == "node":
        cells.append(("Components", len(sizes), f"largest has {sizes.max():,} nodes" if len(sizes) > 1 else ""))
    cells += [("Classes", counts["classes"], ""), ("Features", counts["features"], "")]
    row = "".join(
        f'<div data-count="{name}"><small>{name}</small><b>{count:,}<small>{beside}</small></b></div>'
        for name, count, beside in cells
    )
    st.html(f'<div class="nrl-scores">{row}</div>')


def show(data: Dataset, shape: Shape) -> None:
    _counts(data, shape.component_sizes)
    left, right = st.columns(2, gap="medium")
    left.plotly_chart(shape.chart, config=CHART_CONFIG, key="degrees")
    notes = "\n".join(f"- {literal(note)}" for note in data.notes)
    right.markdown(f"**Merged, dropped or assumed**\n{notes}" if notes else ":gray[Nothing was merged or dropped.]")
