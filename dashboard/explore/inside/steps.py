"""The choice that a walk faces at the picked node. It follows p and q without any training."""

import numpy as np
import streamlit as st

from dashboard.explore.inside.subject import Subject, percent
from dashboard.shared import choosing
from dashboard.shared.linked_view import multiples
from dashboard.shared.text import counted, in_markup
from nrl_core.inside.walks import Choice, arrivals, choice
from nrl_core.view.colouring import BLUE, GREEN, VERMILION
from nrl_core.view.sheets import Panel, Sheet, Strokes, Workings

WIDEST, MOST_LABELS = 26, 18
KINDS = (("Back", "1/p", VERMILION), ("Around", "1", GREEN), ("Outward", "1/q", BLUE))


def _previous(subject: Subject) -> int | None:
    if not (sources := arrivals(subject.graph, subject.node)):
        return None
    labels = {each: f"Arriving from {subject.name(each)}" for each in sources}
    key = f"inside:previous:{subject.run.data.digest}:{subject.node}"
    with subject.controls:
        return choosing.choose("Arriving from", labels, sources[0], key, label_visibility="collapsed", width=250)


def _totals(found: Choice, weights: tuple[float, ...], previous: str) -> None:
    cells = []
    meanings = (f"to {previous}", f"to neighbours of {previous}", f"away from {previous}")
    for kind, ((name, formula, colour), weight, meaning) in enumerate(zip(KINDS, weights, meanings, strict=True)):
        chances = found.chances[found.kinds == kind]
        title = f'<small><span style="color:{colour}">■</span> {name}, {in_markup(meaning)}</small>'
        beside = f"{counted(len(chances), 'edge')} with the factor {formula}" + (
            f" = {weight:.3g}" if formula != "1" else ""
        )
        cells.append(f'<div data-step="{name}">{title}<b>{chances.sum():.0%}<small>{beside}</small></b></div>')
    st.html(f'<div class="nrl-scores">{"".join(cells)}</div>')


def _label(found: Choice, edge: int, is_biased: bool, is_weighted: bool) -> str:
    """Every factor of the edge's chance, and the chance."""
    factors = [KINDS[found.kinds[edge]][1]] if is_biased else []
    if is_weighted:
        factors.append(f"{found.weights[edge]:.3g}")
    chance = percent(found.chances[edge])
    return f"{' × '.join(factors)} → {chance}" if factors else chance


def first_order(subject: Subject) -> Workings:
    return _show(subject, None)


def second_order(subject: Subject) -> Workings:
    """For a method with p and q."""
    return _show(subject, _previous(subject))


def _show(subject: Subject, previous: int | None) -> Workings:
    graph, node, method = subject.graph, subject.node, subject.steered
    p, q = (1, 1) if previous is None else (method.p, method.q)
    found = choice(graph, node, previous, p, q)
    # The best of each kind is labelled before the second best of any, so that a hub shows all three.
    ranks = np.zeros(len(found.nodes))
    strokes = []
    for kind, (_, _, colour) in enumerate(KINDS):
        own = np.flatnonzero(found.kinds == kind)
        ranks[own[np.argsort(-found.chances[own], kind="stable")]] = np.arange(len(own))
        pairs = np.column_stack([np.full(len(own), node), found.nodes[own]])
        strokes.append(Strokes(pairs, found.chances[own], WIDEST * max(1, len(ranks) / 12) ** 0.5, colour, arrows=True))
    order = np.argsort(ranks, kind="stable")
    labels = [_label(found, each, previous is not None, graph.weighted) for each in order[:MOST_LABELS]]
    caption = f"The next step from {subject.name()}"
    left, right = st.columns([3, 2], gap="medium")
    with left:
        multiples()
    with right:
        if previous is None:
            rule = "An edge is taken in proportion to its weight" if graph.weighted else "Every edge is equally likely"
            st.caption(f"{rule}, whatever came before." if len(order) else "No edge leads out of this node.")
        else:
            caption += f", having come from {subject.name(previous)}"
            _totals(found, (1 / p, 1, 1 / q), subject.name(previous))
            weighted = ", times its own weight, the second number" if graph.weighted else ""
            st.caption(f"An edge is taken in proportion to 1/p, 1 or 1/q{weighted}. Move p or q: the widths follow.")
    sheet = Sheet(caption, np.append(found.nodes[order], node), strokes=strokes, labels=labels)
    points = subject.wheel(sheet.rows, np.append(found.kinds[order], 0)) * [1.4, 1]
    panel = Panel("The same edges, spread out", "", sheet, points, named=True)
    return Workings("step", node, [sheet], [panel], focus=sheet.rows)
