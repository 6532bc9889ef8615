"""The Links tab: new links to suggest, the held-out test that says how far to trust them, and reconstruction."""

import streamlit as st

from dashboard.explore import edits
from dashboard.explore.findings import Findings
from dashboard.explore.tabs import held_out, reconstruction, suggestions, what_if
from dashboard.shared.text import literal
from nrl_core.evaluation.links import DEFAULT_RANKING, RANKINGS, SCORERS, rankings
from nrl_core.evaluation.splits import why_no_links
from nrl_core.view.messages import LinkSet

VIEWS = {"new": "New links", "held_out": "Held-out edges", "reconstruction": "Reconstruction", edits.VIEW: "What if?"}
SCORER_TITLES = {"": "Automatic", "cosine": "Cosine", "dot": "Dot product"}
SCORER_TITLES |= {name: f"{name.capitalize()} classifier" for name in ("hadamard", "average", "l1", "l2")}


def suggested(findings: Findings) -> list[LinkSet]:
    """What the graph pane shows unless a tab has something else."""
    return [] if why_no_links(findings.data.graph) else suggestions.drawn(findings)


def _choose_view(findings: Findings) -> str:
    choices = findings.session.choices
    choices.link_set = st.segmented_control(
        "Show",
        list(VIEWS),
        default=choices.link_set if choices.link_set in VIEWS else "new",
        required=True,
        format_func=VIEWS.__getitem__,
        key=findings.session.key("link-view"),
        label_visibility="collapsed",
    )
    return choices.link_set


def _choose_ranking(findings: Findings) -> None:
    session, offered = findings.session, rankings(findings.data.graph)
    about = "  \n".join(f"**{RANKINGS[name].title}**: {RANKINGS[name].about}" for name in offered)
    st.space("stretch")
    st.markdown("Ranked by", width="content", help=about)
    session.choices.ranking = st.segmented_control(
        "Ranked by",
        offered,
        default=findings.ranking(),
        required=True,
        format_func=lambda name: RANKINGS[name].title,
        key=session.key(f"ranking:{offered}"),
        label_visibility="collapsed",
    )


def _choose_scorer(findings: Findings) -> None:
    session, facts = findings.session, findings.run.record.facts
    with st.popover("Scorer", type="tertiary"), st.container(width=300):
        names = ["", *SCORERS]
        key, index = session.key(f"scorer:{findings.data.digest}"), names.index(findings.scorer())
        session.choices.scorer = st.selectbox("Scored by", names, index, SCORER_TITLES.__getitem__, key=key)
        tried = ", ".join(f"{name} {auc:.2f}" for name, auc in facts.get("link_scorer_auc", {}).items())
        st.caption(
            f"How two vectors become a score, in the {RANKINGS[DEFAULT_RANKING].title} and Embedding lists and for AUC."
            + (f" AUC on validation edges: {tried}." if tried else "")
        )


def show(findings: Findings) -> list[LinkSet]:
    with st.container(key="links", gap="xsmall"):
        return _show(findings)


def _show(findings: Findings) -> list[LinkSet]:
    reason = why_no_links(findings.data.graph)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        view = _choose_view(findings)
        if view in ("new", "held_out") and not reason:
            _choose_ranking(findings)
            if "link_scorer" in findings.run.record.facts:
                _choose_scorer(findings)
    if view == edits.VIEW:
        return what_if.show(findings)
    if view == "reconstruction":
        return reconstruction.show(findings)
    if reason:
        st.caption(literal(reason))
        return []
    return suggestions.show(findings) if view == "new" else held_out.show(findings)
