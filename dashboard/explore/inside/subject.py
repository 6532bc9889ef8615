"""What a view of the Inside tab is about, and the pieces that the views share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure
from streamlit.delta_generator import DeltaGenerator

from dashboard.explore.findings import Findings
from dashboard.explore.tabs.picking import CHART_CONFIG
from dashboard.shared.text import literal, shortened
from nrl_core import catalog
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.method import Method
from nrl_core.runs.questions import Question
from nrl_core.runs.run import Run
from nrl_core.view.sheets import Sheet, Strokes, Workings


@dataclass(frozen=True)
class Subject:
    findings: Findings
    method: Method | None
    """With the run's own settings. There is none behind imported vectors."""
    node: int
    is_picked: bool
    controls: DeltaGenerator
    """The line of the view's chooser, which has room for a control or two."""

    @property
    def run(self) -> Run:
        return self.findings.run

    @property
    def graph(self) -> Graph:
        return self.run.data.graph

    @property
    def steered(self) -> Any:
        """The method with the settings in the sidebar, which may not have been trained yet."""
        choices = self.findings.session.choices
        is_same = choices.algorithm == self.run.algorithm
        return catalog.algorithm(choices.algorithm, choices.settings[choices.algorithm]) if is_same else self.method

    def name(self, node: int | None = None) -> str:
        name = shortened(str(self.run.data.display_names[self.node if node is None else node]), 24)
        return f"node {name}" if name.isdecimal() else name

    def star(self) -> Sheet:
        """The node and its edges, for a view that has nothing else to draw on the graph."""
        neighbours = self.graph.neighbours(self.node)
        pairs = np.column_stack([np.full(len(neighbours), self.node), neighbours])
        return Sheet(rows=neighbours, strokes=[Strokes(pairs, width=1)])

    def wheel(self, rows: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
        """Points with the node in the middle and the other rows around it, group by group; by default, by class."""
        if groups is None:
            groups = self.run.data.labels.primary[rows] if self.run.data.labels else rows
        around = np.lexsort((rows, groups))
        around = around[rows[around] != self.node]
        angles = (np.arange(len(around)) + 0.5) * 2 * np.pi / max(len(around), 1)
        points = np.zeros((len(rows), 2))
        points[around] = np.column_stack([np.sin(angles), np.cos(angles)])
        return points

    def ask(self, question: Question, waiting: str) -> Record | None:
        asker = self.findings.session.asker
        answer = asker.answer("inside", question)
        if answer is None:
            st.caption(literal(asker.status("inside", waiting)))
        return answer

    def choose(self, label: str, options: Sequence[Any], title: Callable[[Any], str] = str) -> Any:
        if len(options) == 1:
            return options[0]
        look: dict[str, Any] = {"label_visibility": "collapsed", "key": f"inside:{label}:{list(options)}"}
        return self.controls.segmented_control(
            label, options, default=options[0], required=True, format_func=title, **look
        )


View = Callable[[Subject], Workings | None]


def chart(figure: Figure, name: str) -> None:
    st.plotly_chart(figure, key=f"inside-chart:{name}", config=CHART_CONFIG)


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{share:.1%}" if share >= 0.00095 else "<0.1%"
