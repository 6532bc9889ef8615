"""Tables and heat maps whose rows and cells select nodes in the pictures."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.shared.linked_view import component
from dashboard.shared.text import shortened
from nrl_core.analysis.node_table import class_names
from nrl_core.base.dataset import Dataset, Labels
from nrl_core.view import colouring as paint
from nrl_core.view.messages import side_names

CHART_CONFIG = {"displayModeBar": False, "showSendToCloud": False}
RANK = "#"
MOST_DRAWN = 100
"""On a slider, unless the address asks for more."""
Side = tuple[str, Sequence[str], Sequence[str]]


def described(data: Dataset, rows: np.ndarray) -> dict[str, Any]:
    """The columns that say who the rows are."""
    columns: dict[str, Any] = {data.level.capitalize(): data.display_names[rows]}
    return columns | ({"Class": class_names(data.labels, data.labels.values[rows])} if data.labels else {})


def table(
    findings: Findings,
    name: str,
    columns: Mapping[str, Any],
    rows: np.ndarray | list[np.ndarray],
    height: int = 285,
    formats: Mapping[str, Any] | None = None,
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
        column_config={**decimals, RANK: st.column_config.NumberColumn(width=38), **(formats or {})},
        key=key,
        on_select=select,
        selection_mode="multi-cell",
        row_height=30,
        placeholder="",
    )


def _side_titles(data: Dataset) -> list[str]:
    """The spaces keep the user's words apart from each other and from the table's own headings."""
    first, second = side_names(data)
    return [f"{first} ", f"{second}  "]


def side_title(data: Dataset, row: int, otherwise: str) -> str:
    """What the nodes of this row's side are called, in a two-mode graph."""
    sides = data.graph.sides
    return otherwise if sides is None else _side_titles(data)[int(sides[row])]


def pair_table(
    findings: Findings,
    name: str,
    pairs: np.ndarray,
    columns: Mapping[str, Any],
    height: int,
    formats: Mapping[str, Any] | None = None,
) -> None:
    """Numbered as on the drawing. In a two-mode graph the first side comes first."""
    data, names, titles = findings.data, findings.data.display_names, ["Node", "and node"]
    if data.graph.sides is not None:
        pairs = np.where(data.graph.sides[pairs[:, :1]], pairs[:, ::-1], pairs)
        titles = _side_titles(data)
    ends = dict(zip(titles, names[pairs.T], strict=True))
    table(findings, name, {RANK: np.arange(1, len(pairs) + 1), **ends, **columns}, pairs, height, formats)


def choose_count(findings: Findings, amount: str, label: str, count: int, available: int) -> int:
    """A slider for one of the address's amounts, which is left at its default until the slider is moved."""
    session, most = findings.session, min(available, max(MOST_DRAWN, findings.session.choices.amounts[amount]))
    shown, key = int(min(count, most)), session.key(f"{amount}:{findings.data.digest}")
    if most and (count := st.slider(label, 0, int(most), shown, key=key)) != shown:
        session.choices.amounts[amount] = count
    return count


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


def _heading(name: str, colour: str) -> str:
    dot = f'<i class="lv-swatch lv-dot" style="color:{colour}"></i>'
    return f'<th title="{escape(name)}"><span>{dot}{escape(shortened(name, 22))}</span></th>'


def _grid_markup(counts: np.ndarray, sides: tuple[Side, Side], marked: tuple[int, int] | None) -> str:
    """Cells are shaded by their share of the line. Text and rules take their colours from the theme."""
    (line_title, line_names, line_colours), (column_title, column_names, column_colours) = sides
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def cell(line: int, column: int) -> str:
        if not (count := counts[line, column]):
            return "<td></td>"
        about = escape(f"{line_names[line]} and {column_names[column]}: {count:,}")
        pick = f'data-pick="{line},{column}" aria-pressed="{str(marked == (line, column)).lower()}"'
        return f'<td {pick} title="{about}" style="--share:{shares[line, column]:.0%}">{count:,}</td>'

    lines = [
        f"<tr>{_heading(name, colour)}{''.join(cell(line, column) for column in range(counts.shape[1]))}</tr>"
        for line, (name, colour) in enumerate(zip(line_names, line_colours, strict=True))
    ]
    head = f'<tr><td></td><th colspan="{counts.shape[1]}" class="lv-axis">{escape(column_title)}</th></tr>'
    head += (
        f'<tr><th class="lv-axis">{escape(line_title)}</th>{"".join(map(_heading, column_names, column_colours))}</tr>'
    )
    body = f"<thead>{head}</thead><tbody>{''.join(lines)}</tbody>"
    return f'<table class="lv-grid" style="--columns:{counts.shape[1]}">{body}</table>'


def grid(
    findings: Findings,
    name: str,
    counts: np.ndarray,
    sides: tuple[Side, Side],
    members: Callable[[int, int], np.ndarray],
) -> None:
    """A table of counts. A cell is marked while the selection is its members, and a second click clears that."""
    session, key = findings.session, f"grid-{name}"
    chosen = np.sort(session.selection)
    candidates = [(line, column) for line, column in np.argwhere(counts == len(chosen)).tolist()] if len(chosen) else []
    marked = next((cell for cell in candidates if np.array_equal(np.sort(members(*cell)), chosen)), None)

    def select() -> None:
        if picked := st.session_state[key].get("pick"):
            line, column = map(int, picked.split(","))
            session.select([] if (line, column) == marked else members(line, column).tolist())

    component("markup", "lessons")(key=key, data=_grid_markup(counts, sides, marked), on_pick_change=select)
