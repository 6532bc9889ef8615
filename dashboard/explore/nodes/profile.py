"""The selection's profile, as linked charts with the strongest difference first."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from dashboard.explore import analyses
from dashboard.explore.findings import Findings
from dashboard.explore.nodes import charts
from dashboard.explore.nodes.charts import Bars
from dashboard.explore.session import session
from dashboard.shared.text import literal, shortened
from nrl_core.analysis.profile import COORDINATES, Difference, Profiler, central_rows, typical_rows

KEY = "column-charts"
MOST_CHARTS = 12


@cache
def _component() -> Any:
    js, css = (Path(__file__).with_name(f"charts.{kind}").read_text(encoding="utf-8") for kind in ("js", "css"))
    return st.components.v2.component(
        "nrl_charts", html='<div class="nrl-charts"></div>', js=js, css=css, isolate_styles=False
    )


def _binned(profiler: Profiler) -> dict[str, Bars]:
    columns = sorted(profiler.columns.items(), key=lambda each: each[0] in COORDINATES)
    return {name: bars for name, column in columns if (bars := Bars.of(column))}


def _brushed() -> None:
    page, brush = session(), st.session_state[KEY].get("brush")
    if brush and page.data:
        binned = list(page.kept("bars", _binned, analyses.profiler(page, page.data)).values())
        if brush["chart"] in range(len(binned)):
            rows = binned[brush["chart"]].rows_in(brush["bins"])
            narrows = brush["narrows"] and len(page.selection)
            page.select((np.intersect1d(rows, page.selection) if narrows else rows).tolist())


def _cards(binned: dict[str, Bars], rows: np.ndarray, differences: list[Difference]) -> str:
    numbers, features = (
        {name: number for number, name in enumerate(binned)},
        [each for each in differences if each.is_feature],
    )
    cards = []
    for each in differences:
        if features and each is features[0]:
            cards.append(charts.features_card(features))
        elif not each.is_feature and each.column in binned:
            cards.append(charts.card(numbers.pop(each.column), each.column, binned[each.column], rows, each))
    cards += [
        charts.card(number, name, binned[name], rows, None) for name, number in list(numbers.items())[:MOST_CHARTS]
    ]
    return "".join(cards[:MOST_CHARTS])


def _members(findings: Findings, rows: np.ndarray) -> str:
    run, names = findings.run, findings.data.display_names
    found = {
        "Most typical": typical_rows(run.vectors, run.record.facts["metric"], rows),
        "Most central": central_rows(run.data, rows),
    }
    lines = [
        f"**{title}:** {literal(', '.join(shortened(name, 24) for name in names[some[:3]]))}"
        for title, some in found.items()
        if len(some)
    ]
    return "  \n".join(lines)


def show(findings: Findings) -> None:
    page, rows = findings.session, findings.session.selection
    profiler = analyses.profiler(page, findings.data)
    is_group = 1 < len(rows) < findings.data.graph.rows
    differences = page.kept("differences", Profiler.differences, profiler, rows) if is_group else []
    with st.container(gap="xsmall"):
        if is_group:
            st.markdown(_members(findings, rows))
            if all(each.could_be_chance for each in differences):
                st.caption("No column sets these apart by more than chance would.")
        markup = _cards(page.kept("bars", _binned, profiler), rows, differences)
        _component()(key=KEY, data=markup, on_brush_change=_brushed)
        if len(rows):
            st.caption(
                "Blue is the selection and grey is everyone. Drag across bars to select; with Shift, to narrow down."
            )
