"""What if? Add or cut edges, and see who moves and whose prediction changes."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.explore import edits
from dashboard.explore.findings import Findings
from dashboard.explore.session import session
from dashboard.server import visitor
from dashboard.shared.text import counted, literal, shortened
from nrl_core.analysis import questions
from nrl_core.analysis.edits import edited_data, is_linked
from nrl_core.analysis.what_if import why_no_what_if
from nrl_core.base.record import Record
from nrl_core.evaluation.splits import why_no_links
from nrl_core.view import colouring as paint
from nrl_core.view.messages import LinkSet

MOST_LISTED, OFFERED_LINKS = 200, 3


def _toggle(u: int, v: int) -> None:
    page = session()
    assert page.data
    edits.edits(page, page.data).toggle(u, v)
    page.select([])


def _pair_button(findings: Findings, verb: str, pair: Any, icon: str) -> None:
    u, v = map(int, pair)
    ends = " – ".join(shortened(str(name), 18) for name in findings.data.display_names[[u, v]])
    st.button(f"{verb} {literal(ends)}", f"{verb}:{u}:{v}", on_click=_toggle, args=(u, v), icon=icon, type="tertiary")


def _editor(findings: Findings, made: edits.Edits) -> None:
    data, selection = findings.data, findings.session.selection
    if made.refusal:
        st.markdown(f":orange[{made.refusal}]")
    if made.first_end is not None:
        st.markdown(f"**{literal(data.display_names[made.first_end])}**, and now the other end.")
    else:
        st.markdown("Click two nodes in turn, to add the edge between them or to cut it.")
    taken = [set(pair) for pair in made.pairs]
    if len(selection) == 2 and set(selection.tolist()) not in taken:
        is_edge = is_linked(data.graph, *selection.tolist())
        _pair_button(
            findings, "Cut" if is_edge else "Add", selection, f":material/{'content_cut' if is_edge else 'add'}:"
        )
    for u, v in reversed(made.pairs):
        _pair_button(
            findings, "Undo cutting" if is_linked(data.graph, u, v) else "Undo adding", (u, v), ":material/undo:"
        )
    if not why_no_links(data.graph) and (suggested := findings.new_links()):
        for pair in [
            each for each in suggested.arrays["pairs"][: OFFERED_LINKS + len(taken)] if set(each.tolist()) not in taken
        ][:OFFERED_LINKS]:
            _pair_button(findings, "Accept predicted", pair, ":material/add:")
    if made.pairs and st.button("Keep as a new graph", icon=":material/save:"):
        page = findings.session
        page.choices.data = visitor.store().save_data(edited_data(data, *made.added_and_cut), uploaded=True)
        page.choices.link_set, page.train_now = "new", True
        page.edition += 1
        st.rerun()


def movement_words(found: Record, by_seed: Record | None, ends: np.ndarray) -> str:
    """Movement is in units of the spread of all the vectors."""
    movement = found.arrays["movement"]
    if not found.facts["retrained"]:
        moved = counted(int(np.count_nonzero(movement)), "node")
        return f"The trained network ran on the edited graph, and {moved} moved."
    words = f"Trained again with the same seed, the edited edges’ ends moved {movement[ends].mean():.2f}"
    words += f" and the rest {np.median(movement):.2f}"
    if by_seed is None:
        return f"{words}."
    noise = by_seed.arrays["movement"][ends].mean()
    verdict = "so the edit shows" if movement[ends].mean() > 1.5 * noise else "so this could be noise"
    return f"{words}. A new seed alone moves those ends {noise:.2f}, {verdict}."


def _outcome(findings: Findings, made: edits.Edits, found: Record) -> None:
    run, data, asker = findings.run, findings.data, findings.session.asker
    by_seed = asker.answer("seed movement", questions.seed_movement(run)) if found.facts["retrained"] else None
    movement, chances = found.arrays["movement"], found.arrays.get("probabilities")
    words, changed = movement_words(found, by_seed, np.unique(made.pairs)), np.zeros(len(movement), bool)
    old = run.record.arrays.get("predicted_top")
    if chances is not None and old is not None:
        changed = chances.argmax(axis=1) != old
        words += f" **{counted(int(changed.sum()), 'prediction')} changed.**"
    st.markdown(words)
    rows = np.lexsort((-movement, ~changed))[: min(MOST_LISTED, np.count_nonzero(changed | (movement > 0)))]
    table: dict[str, Any] = {"Node": data.display_names[rows], "Moved": movement[rows]}
    if chances is not None and old is not None and data.labels:
        names, new = np.array(data.labels.names, object), chances[rows].argmax(axis=1)
        table["Predicted"] = np.where(changed[rows], names[old[rows]] + " → " + names[new], names[new])
        table["Probability now"] = chances[rows, new]
    decimals = {name: st.column_config.NumberColumn(format="%.2f") for name in ("Moved", "Probability now")}
    st.dataframe(table, hide_index=True, row_height=30, height=min(218, 30 * len(rows) + 38), column_config=decimals)
    st.caption(
        "A move of 1 is the spread of all the vectors. The scores and the other tabs stay those of the saved run."
    )


def show(findings: Findings) -> list[LinkSet]:
    if reason := why_no_what_if(findings.run):
        st.caption(reason)
        return []
    page, made = findings.session, edits.edits(findings.session, findings.data)
    left, right = st.columns([1, 1.7], gap="medium")
    with left, st.container(gap=None, key="edits"):
        _editor(findings, made)
    with right:
        if not made.pairs:
            if questions.answers_at_once(findings.run):
                edits.answer(page, findings.run)
            st.caption("The points that an edit affects will move in the right pane, and leave a trail.")
        elif found := edits.answer(page, findings.run):
            _outcome(findings, made, found)
        else:
            st.caption(literal(page.asker.status("what if", "Working it out…")))
    added, cut = made.added_and_cut
    return [
        LinkSet("Added", added, paint.GREEN, numbers=["+"] * len(added)),
        LinkSet("Cut", cut, paint.VERMILION, numbers=["−"] * len(cut)),
    ]
