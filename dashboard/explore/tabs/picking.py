"""Tables and heat maps whose rows and cells select nodes in the pictures."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.shared.charts import count_grid
from nrl_core.analysis.node_table import class_names
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.view import colouring as paint

CHART_CONFIG = {"displayModeBar": False, "showSendToCloud": False}
Side = tuple[str, Sequence[str], Sequence[str]]


def described(data: Dataset, rows: np.ndarray) -> dict[str, Any]:
    """The columns that say who the rows are."""
    columns: dict[str, Any] = {data.level.capitalize(): data.display_names[rows]}
    return columns | ({"Class": class_names(data.labels, data.labels.values[rows])} if data.labels else {})


def table(
    findings: Findings, name: str, columns: Mapping[str, Any], rows: np.ndarray | list[np.ndarray], height: int = 285
) -> None:
    """A click on a line selects `rows[line]`, which is one row, a pair or a group."""
    content = np.concatenate(rows) if isinstance(rows, list) else rows
    frame, key = pd.DataFrame(columns), f"table:{name}:{findings.run.id}:{hash(content.tobytes())}"

    def select() -> None:
        lines = dict.fromkeys(line for line, _ in st.session_state[key].selection.cells)
        findings.session.select((row for line in lines for row in np.ravel(rows[line]).tolist()), f"table:{name}")

    decimals = {name: st.column_config.NumberColumn(format="%.3f") for name in frame.select_dtypes("floating")}
    st.dataframe(
        frame,
        height=min(height, 30 * len(frame) + 38),
        hide_index=True,
        column_config=decimals,
        key=key,
        on_select=select,
        selection_mode="multi-cell",
        row_height=30,
        placeholder="",
    )


def pair_table(
    findings: Findings, name: str, pairs: np.ndarray, columns: Mapping[str, Any], *, ranked: bool = False
) -> None:
    names, ranks = findings.data.display_names, {"Rank": np.arange(1, len(pairs) + 1)} if ranked else {}
    table(findings, name, {**ranks, "Node": names[pairs[:, 0]], "and node": names[pairs[:, 1]], **columns}, pairs)


def class_side(title: str, labels: Labels) -> tuple[np.ndarray, Side]:
    """The classes that a heat map has room for, which are those with a colour, and their names and colours."""
    slots = paint.class_slots(labels)
    shown = np.flatnonzero(slots < paint.MOST_COLOURED)
    title += f" (the {len(shown)} largest)" if len(shown) < len(slots) else ""
    return shown, (
        title,
        [labels.names[each] for each in shown],
        [mark.colour for mark in paint.by_labels("", labels).marks][: len(shown)],
    )


def grid(
    findings: Findings,
    name: str,
    counts: np.ndarray,
    sides: tuple[Side, Side],
    members: Callable[[int, int], np.ndarray],
) -> None:
    key = f"grid:{name}:{findings.run.id}:{counts.shape}"

    def select() -> None:
        cells = [members(int(point["y"]), int(point["x"])) for point in st.session_state[key].selection.points]
        findings.session.select(np.concatenate(cells).tolist() if cells else [])

    ink = st.get_option(f"theme.{st.context.theme.type or 'light'}.textColor")
    st.plotly_chart(
        count_grid(counts, *sides, ink), key=key, on_select=select, selection_mode="points", config=CHART_CONFIG
    )
