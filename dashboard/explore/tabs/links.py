"""New links to suggest, and the held-out test that says how far to trust them."""

import streamlit as st

from dashboard.explore.findings import RANKING, RANKINGS, Findings
from dashboard.explore.scores import figure_row
from dashboard.explore.tabs import export, picking
from dashboard.shared.charts import curves
from dashboard.shared.text import literal
from nrl_core.base.record import Record
from nrl_core.evaluation.links import MOST_SUGGESTIONS, SCORERS
from nrl_core.evaluation.links.table import link_table
from nrl_core.evaluation.links.trial import Trial
from nrl_core.evaluation.splits import unlinked_count, why_no_links
from nrl_core.view.colouring import BLUE, VERMILION
from nrl_core.view.messages import LinkSet

VIEWS = ("New links", "Held-out edges")
HEADINGS = {"score": "Score", "adamic_adar": "Adamic–Adar", "shared_neighbours": "Shared neighbours", "via": "Via"}
SCORER_TITLES = {
    "cosine": "Cosine",
    "dot": "Dot product",
    "hadamard": "Hadamard classifier",
    "average": "Average classifier",
}
SCORER_TITLES |= {"l1": "L1 classifier", "l2": "L2 classifier"}


def suggested(findings: Findings) -> list[LinkSet]:
    """What the graph pane shows unless a tab has something else."""
    if why_no_links(findings.data.graph) or (found := findings.new_links()) is None:
        return []
    return [LinkSet.ranked("Predicted link", found.arrays["pairs"][: findings.link_count()])]


def choose_count(findings: Findings, label: str, available: int) -> int:
    session, most = findings.session, min(available, MOST_SUGGESTIONS if available > 5_000 else 100)
    shown = min(findings.link_count(), most)
    count = st.slider(label, 0, most, shown, key=session.key(f"{label}:{findings.data.digest}"))
    if count != shown:
        session.choices.amounts["links"] = count
    return count


def _choose_scorer(findings: Findings) -> None:
    session, facts = findings.session, findings.run.record.facts
    own = facts.get("link_scorer", "cosine")
    tried = ", ".join(f"{name} {auc:.2f}" for name, auc in facts.get("link_scorer_auc", {}).items())
    about = "How two vectors become a score." + (
        f" The default is chosen by AUC on validation edges: {tried}." if tried else ""
    )
    titles = SCORER_TITLES | {
        own: SCORER_TITLES[own] + (" (default)" if len(facts.get("link_scorer_auc", "")) > 1 else "")
    }
    key = session.key(f"scorer:{findings.run.id}")
    name = st.selectbox("Scored by", SCORERS, SCORERS.index(findings.scorer()), titles.__getitem__, key=key, help=about)
    session.choices.scorer = "" if name == own else name


def _choose_ranking(findings: Findings) -> None:
    about = "Adamic–Adar needs no embedding: it counts a pair's shared neighbours, the rarer ones for more."
    st.segmented_control(
        "Ranked by", RANKINGS, default=RANKINGS[0], required=True, key=RANKING, help=about, persist_state="session"
    )


def _new_links(findings: Findings) -> None:
    if (found := findings.new_links()) is None:
        st.caption(findings.session.asker.status("new links", "Searching for links…"))
        return
    table = findings.session.kept("link table", link_table, findings.data, found)
    columns = {heading: table[name] for name, heading in HEADINGS.items()}
    if st.session_state.get(RANKING) == RANKINGS[1]:
        del columns["Score"]
    picking.pair_table(findings, "new links", found.arrays["pairs"], columns, ranked=True)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        export.link_buttons(findings)
        st.caption(" ".join(["Click a pair to find it. A score only orders the pairs.", *found.notes]))


def _held_out(scores: Record) -> list[LinkSet]:
    arrays = scores.arrays
    charts = {
        "roc": ("False positive rate", "True positive rate"),
        "precision": ("k best pairs overall", "Precision@k"),
        "node_precision": ("k best partners per node", "Precision@k"),
    }
    for column, (name, titles) in zip(st.columns(3), charts.items(), strict=True):
        lines = {"Embedding": arrays[f"link_{name}"], "Adamic–Adar": arrays[f"adamic_adar_{name}"]}
        column.plotly_chart(
            curves(lines, *titles, diagonal=name == "roc"), key=f"links:{name}", config=picking.CHART_CONFIG
        )
    pairs, found = arrays["held_out_pairs"], arrays.get("link_found", arrays.get("link_at_top"))
    st.caption(
        f"These {len(pairs):,} edges were hidden from a second training and then mixed with as many unlinked pairs. "
        "An edge counts as found when it scores in the better half."
    )
    return [
        LinkSet(f"Found ({found.sum():,})", pairs[found], BLUE, dashed=False),
        LinkSet(f"Missed ({(~found).sum():,})", pairs[~found], VERMILION),
    ]


def show(findings: Findings) -> list[LinkSet] | None:
    graph, was_tested = findings.data.graph, "link_scorer" in findings.run.record.facts
    if reason := why_no_links(graph):
        st.caption(literal(reason))
        return None
    controls = st.container(horizontal=True, gap="medium")
    view = controls.segmented_control(
        "Show",
        VIEWS,
        default=VIEWS[0],
        required=True,
        key="link-view",
        disabled=not was_tested,
        persist_state="session",
    )
    is_new = view == VIEWS[0] or not was_tested
    with controls:
        if is_new:
            _choose_ranking(findings)
        _choose_scorer(findings)
        if is_new:
            choose_count(findings, "Links to draw", unlinked_count(graph))
    scores = findings.link_scores()
    if was_tested:
        figure_row(scores, "link_auc", "link_ap", "link_precision_at_k", "link_node_precision_at_k")
        st.markdown(Trial.of(findings.data, scores).words if scores else "")
    else:
        st.caption("This run held no edges out, so it has no link scores.")
    if "edge_accuracy" in findings.run.scores:
        figure_row(findings.run.record, "edge_accuracy")
    if is_new:
        _new_links(findings)
        return None
    return _held_out(scores) if scores else []
