"""Each group with what sets it apart, and the nodes that bridge the groups."""

import numpy as np
import streamlit as st

from dashboard.explore import analyses
from dashboard.explore.findings import Findings
from dashboard.explore.tabs import picking
from dashboard.shared.text import shortened
from nrl_core.analysis.communities import bridges
from nrl_core.analysis.profile import COORDINATES, MOST_NAMED_GROUPS, Profiler, central_rows, typical_rows
from nrl_core.base.record import Record
from nrl_core.runs.run import Run

MOST_BRIDGES, MOST_DIFFERENCES = 50, 3
HEIGHT = 248
NARROW = {"No.": st.column_config.NumberColumn(width=38), "Size": st.column_config.NumberColumn(width=56)}


def _described(profiler: Profiler, run: Run, grouping: Record) -> tuple[dict[str, list[object]], list[np.ndarray]]:
    found, data = grouping.arrays["clusters"], run.data
    groups = [np.flatnonzero(found == each) for each in range(min(grouping.facts["k"], MOST_NAMED_GROUPS))]

    def apart(rows: np.ndarray) -> str:
        found = [each for each in profiler.differences(rows) if each.column not in COORDINATES]
        sure = [each for each in found if not each.could_be_chance][:MOST_DIFFERENCES]
        words = "; ".join(f"{each.headline} ({each.figures})" for each in sure or found[:1])
        return words if sure or not found else f"Could be chance: {words}"

    def members(rows: np.ndarray) -> str:
        best = (
            central_rows(data, rows)
            if data.level == "node"
            else typical_rows(run.vectors, run.record.facts["metric"], rows)
        )
        return ", ".join(shortened(name, 22) for name in data.display_names[best[:3]])

    columns: dict[str, list[object]] = {
        "No.": list(range(1, len(groups) + 1)),
        "Size": [len(rows) for rows in groups],
        "Most central" if data.level == "node" else "Most typical": [members(rows) for rows in groups],
        "What sets it apart": [apart(rows) for rows in groups],
    }
    return columns, groups


def table(findings: Findings, grouping: Record, word: str) -> None:
    session = findings.session
    columns, groups = session.kept(
        "groups", _described, analyses.profiler(session, findings.data), findings.run, grouping
    )
    picking.table(findings, f"groups:{word}", columns, groups, HEIGHT, NARROW)
    some = f"The {len(groups)} largest of {grouping.facts['k']:,}. " if len(groups) < grouping.facts["k"] else ""
    st.caption(f"{some}Click a {word} to select it; the Nodes tab then has its members and full profile.")


def bridge_table(findings: Findings, grouping: Record, word: str) -> None:
    data, groups = findings.data, grouping.arrays["clusters"]
    found = findings.session.kept(
        "bridges", lambda each: bridges(data.graph, each.arrays["clusters"], MOST_BRIDGES), grouping
    )
    if not len(found.rows):
        st.caption(f"No edge joins one {word} to another.")
        return
    columns = {
        "Node": data.display_names[found.rows],
        word.capitalize(): groups[found.rows] + 1,
        "Edges to others": found.outside,
        "All its edges": data.graph.degrees[found.rows],
        "Reaches": [", ".join(map(str, each + 1)) for each in found.reaches],
    }
    if centrality := analyses.centrality(findings):
        columns["Betweenness"] = centrality.arrays["betweenness"][found.rows]
    picking.table(findings, f"bridges:{word}", columns, found.rows, HEIGHT)
    st.caption(f"The nodes with the most edges out of their own {word}.")
