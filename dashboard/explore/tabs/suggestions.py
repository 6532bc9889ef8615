"""The likeliest new links: of the whole graph, or of the one node that is picked."""

import numpy as np
import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.tabs import export, held_out, picking
from dashboard.shared.text import literal
from nrl_core.base.record import Record
from nrl_core.evaluation.links import RANKINGS
from nrl_core.evaluation.links.table import link_table
from nrl_core.runs import questions
from nrl_core.view.messages import LinkSet, ranked_links

PARTNERS = "partners"
HEIGHT = 218
HIT_RATE = st.column_config.NumberColumn(
    format="%.0f%%",
    width=70,
    help="In the held-out test, the share of this part of the list that were hidden edges.",
)


def drawn(findings: Findings) -> list[LinkSet]:
    if (found := findings.new_links()) is None:
        return []
    legend = RANKINGS[found.facts["ranking"]].legend
    return ranked_links(legend, found.arrays["pairs"], findings.link_count(), findings.session.selection)


def _evidence(findings: Findings, found: Record) -> dict[str, np.ndarray]:
    table = findings.session.kept("link table", link_table, findings.data, found)
    rates = {"Hit rate": 100 * table["hit_rate"]} if np.isfinite(table["hit_rate"]).any() else {}
    return rates | {"Evidence": table["evidence"]}


def _picked_evidence(findings: Findings, found: Record, otherwise: str) -> None:
    """In full, since the table may be too narrow for it."""
    selection = findings.session.selection
    lines = (
        np.flatnonzero(np.isin(found.arrays["pairs"], selection).all(axis=1)) if len(selection) == 2 else selection[:0]
    )
    words = f"{lines[0] + 1}: {_evidence(findings, found)['Evidence'][lines[0]]}" if len(lines) else otherwise
    st.caption(literal(words))


def _overall(findings: Findings) -> list[LinkSet]:
    left, right = st.columns([2.7, 1], gap="small")
    found, asker, waiting = findings.new_links(), findings.session.asker, "Searching for links…"
    with left:
        if found is None:
            st.caption(asker.status("new links", waiting) if "new links" in asker.slots else waiting)
        else:
            columns, pairs = _evidence(findings, found), found.arrays["pairs"]
            picking.pair_table(findings, "new links", pairs, columns, HEIGHT, {"Hit rate": HIT_RATE})
            hint = "Click a line to draw its link, or a node in a picture for its own best partners."
            _picked_evidence(findings, found, " ".join([hint, *found.notes]))
            with st.container(horizontal=True, gap="xsmall"):
                export.link_buttons(findings)
    with right:
        held_out.verdict(findings)
        if found:
            picking.choose_count(findings, "links", "Links to draw", findings.link_count(), len(found.arrays["pairs"]))
    return drawn(findings)


def _partners(findings: Findings, node: int) -> list[LinkSet]:
    session, data, ranking = findings.session, findings.data, findings.ranking()
    found = session.asker.answer(PARTNERS, questions.partners(findings.run, node, ranking, findings.link_scores()))
    if found is None:
        st.caption(session.asker.status(PARTNERS, "Searching for partners…"))
        return []
    names, pairs, name = data.display_names, found.arrays["pairs"], literal(data.display_names[node])
    alike = found.arrays.get("alike")
    left, right = (st.container(), None) if alike is None else st.columns([2.7, 1], gap="small")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**The likeliest new partners of {name}**", width="content")
            st.button("All suggestions", type="tertiary", icon=":material/undo:", on_click=session.select, args=([],))
        if len(pairs):
            title = picking.side_title(data, pairs[0, 1], "Partner")
            columns = {picking.RANK: found.arrays["ranks"], title: names[pairs[:, 1]], **_evidence(findings, found)}
            picking.table(findings, PARTNERS, columns, pairs, HEIGHT - 30, {"Hit rate": HIT_RATE})
            hint = "Click a line for all of its evidence. These hit rates are of each node's own list, at that rank."
            _picked_evidence(findings, found, hint)
        else:
            st.caption("It is linked to every node that it could be.")
    if right and alike is not None:
        with right:
            with st.container(height=38, border=False, vertical_alignment="center"):
                st.markdown(f"**Most like {name}**", help="On the same side, by the cosine of their vectors.")
            columns = {picking.side_title(data, node, "Node"): names[alike], "Cosine": found.arrays["alike_scores"]}
            picking.table(findings, "alike", columns, alike, HEIGHT - 30)
    return [LinkSet.ranked(f"Likely partner ({RANKINGS[ranking].title})", pairs, about=node)]


def show(findings: Findings) -> list[LinkSet]:
    picked = findings.session.selection_outside(f"table:{PARTNERS}")
    return _partners(findings, int(picked[0])) if len(picked) == 1 else _overall(findings)
