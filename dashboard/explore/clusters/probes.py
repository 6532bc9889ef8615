"""What do the vectors know? Each column, predicted on held-out rows by the vectors and by degree alone."""

from typing import Any

import streamlit as st

from dashboard.explore.findings import Findings
from nrl_core import catalog
from nrl_core.analysis import questions
from nrl_core.analysis.columns import size_column, source_column
from nrl_core.analysis.probes import FOLDS, LEAST_ROWS


def verdict(probe: dict[str, Any], size: str, is_input: bool) -> str:
    if probe["knows"] == "nothing":
        return "Nothing beyond chance"
    return f"{probe['knows'].capitalize()} than {size}" + ("; the method could read it" if is_input else "")


def show(findings: Findings) -> None:
    data, run, asker = findings.data, findings.run, findings.session.asker
    if (found := asker.answer("probes", questions.probes(run))) is None:
        st.caption(asker.status("probes", "Predicting each column from the vectors…"))
        return
    if not (probes := found.facts["probes"]):
        st.caption(f"This needs classes, or a column of your own, known for {LEAST_ROWS} or more {findings.unit}s.")
        return
    size = "degree" if size_column(data)[0] == "degree" else "size"
    kind = catalog.algorithms().get(run.algorithm)
    reads_features = kind is not None and "features" in kind.info.uses
    inputs = {source_column(data, name) for name in data.feature_names if reads_features}
    scores = {"Vectors": "vectors", f"{size.capitalize()} alone": "degree", "Both": "both", "Guessing": "guessing"}
    table = {
        "Column": [each["column"] for each in probes],
        "The vectors know": [verdict(each, size, each["column"] in inputs) for each in probes],
        **{title: [each[name] for each in probes] for title, name in scores.items()},
        "Measure": [f"{each['measure']} on {each['rows']:,}" for each in probes],
    }
    decimals = {title: st.column_config.NumberColumn(format="%.2f") for title in scores}
    st.dataframe(table, hide_index=True, row_height=30, height=min(248, 30 * len(probes) + 38), column_config=decimals)
    unseen = (
        f", among the {findings.unit}s whose labels the method did not see" if run.record.facts["supervised"] else ""
    )
    st.caption(
        f"Each is predicted on held-out {findings.unit}s, over {FOLDS} folds{unseen}. "
        f"“More” means that the vectors, alone or added to {size}, beat {size} alone by over two standard errors."
    )
