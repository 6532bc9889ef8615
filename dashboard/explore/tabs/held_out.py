"""The test on held-out edges: how each ranking did, and which edges it found."""

from html import escape

import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.scores import figure_row
from dashboard.explore.tabs import picking
from dashboard.shared.charts import curves
from nrl_core.base.record import Record
from nrl_core.evaluation.links import RANKINGS
from nrl_core.evaluation.links.trial import FEW_EDGES, Trial
from nrl_core.view.colouring import BLUE, VERMILION
from nrl_core.view.messages import LinkSet

CHARTS = {
    "precision": ("k best pairs overall", "Precision@k"),
    "node_precision": ("k best partners per node", "Precision@k"),
    "roc": ("False positive rate", "True positive rate"),
}


def _trial(findings: Findings) -> Trial | None:
    """Says why, where there is none."""
    if trial := Trial.of(findings.data, findings.link_scores()):
        return trial
    was_tested = "link_scorer" in findings.run.record.facts
    untested = "This run held no edges out, so its suggestions are untested."
    st.caption(findings.session.asker.status("link scores", "Testing…") if was_tested else untested)
    return None


def verdict(findings: Findings) -> None:
    """A bar for each ranking's hits, and what the vectors add."""
    if (trial := _trial(findings)) is None:
        return
    bars = [(name, RANKINGS[name].title, float(hits), str(hits)) for name, hits in trial.hits.items()]
    bars.append(("", "Guessing", trial.chance_hits, f"{trial.chance_hits:.1f}"))
    most = max(*(hits for _, _, hits, _ in bars), 1)
    lines = "".join(
        f'<div aria-current="{str(name == findings.ranking()).lower()}"><span>{escape(title)}</span>'
        f'<span><i style="width:{hits / most:.0%}"></i></span><span>{text}</span></div>'
        for name, title, hits, text in bars
    )
    heading = f"Hidden edges in the first {trial.top}" + (" (a rough test)" if trial.hidden < FEW_EDGES else "")
    words = escape(trial.vectors_words or trial.words)
    st.html(f'<div class="lv-bars" title="{escape(trial.words)}"><b>{heading}</b>{lines}<p>{words}</p></div>')


def show(findings: Findings) -> list[LinkSet]:
    if (trial := _trial(findings)) is None:
        return []
    ranking = findings.ranking() if findings.ranking() in trial.hits else trial.ranking
    left, right = st.columns([1, 2.4], gap="medium")
    with left:
        figure_row(Record.merge([findings.run.record, trial.record]), "link_auc", "link_ap", "edge_accuracy")
        st.caption(trial.words)
    rival = "embedding" if ranking == trial.best_index else trial.best_index
    for column, (kind, titles) in zip(right.columns(3, gap="xsmall"), CHARTS.items(), strict=True):
        lines = trial.curves(kind)
        if kind != "roc":
            lines = {title: lines[title] for title in (RANKINGS[ranking].title, RANKINGS[rival].title)}
        chart = curves(lines, *titles, diagonal=kind == "roc")
        column.plotly_chart(chart, key=f"links:{kind}", config=picking.CHART_CONFIG)
    right.caption(trial.found_words(ranking))
    found, title = trial.found(ranking), RANKINGS[ranking].title
    return [
        LinkSet(f"Missed ({(~found).sum():,})", trial.pairs[~found], VERMILION),
        LinkSet(f"Found by {title} ({found.sum():,})", trial.pairs[found], BLUE, dashed=False),
    ]
