"""Walks that leave the picked node: where they go, how far they get, and the pairs that they give."""

import numpy as np
import streamlit as st

from dashboard.explore.inside import figures
from dashboard.explore.inside.subject import Subject, chart, percent
from dashboard.shared.linked_view import multiples
from dashboard.shared.text import counted, literal
from nrl_core.base.record import Record
from nrl_core.inside.walk_statistics import visit_shares
from nrl_core.inside.walks import WALKS, walks_from, window_around
from nrl_core.view.colouring import GREY, VERMILION
from nrl_core.view.sheets import Panel, Sheet, Strokes, Workings, heated

WALKERS, FILMED_STEPS, SENTENCE = 24, 12, 40
EARLY_STEPS = (1, 2, 4, 10)


def _ask(subject: Subject) -> Record | None:
    return subject.ask(walks_from(subject.run, subject.steered, subject.node), "Walking…")


def _steps(walks: np.ndarray) -> np.ndarray:
    pairs = np.column_stack([walks[:, :-1].ravel(), walks[:, 1:].ravel()])
    return pairs[pairs[:, 1] >= 0]


def _trodden(walks: np.ndarray) -> Strokes:
    pairs, times = np.unique(np.sort(_steps(walks), axis=1), axis=0, return_counts=True)
    return Strokes(pairs, np.sqrt(times), 1, VERMILION, alpha=0.6)


def leaving(subject: Subject) -> Workings | None:
    if (found := _ask(subject)) is None:
        return None
    walks, own, plain = (found.arrays[name] for name in ("walks", "distances", "plain_distances"))
    filmed = walks[:WALKERS, : FILMED_STEPS + 1]
    sheets = []
    for step in range(filmed.shape[1]):
        so_far = filmed[:, : step + 1]
        caption = f"After {counted(step, 'step')}: {own[step]:.1f} edges from the start, on average"
        caption = caption if step and (walks[:, step] >= 0).any() else "Every walk has ended"
        caption = caption if step else f"{WALKERS} walks leave {subject.name()}"
        sheets.append(Sheet(caption, np.unique(so_far[so_far >= 0]), strokes=[_trodden(so_far)]))
    going = int((walks >= 0).any(axis=0).sum())
    lines = {"These walks": own[:going]} | ({} if np.array_equal(own, plain) else {"Plain walks": plain[:going]})
    left, right = st.columns([2, 1], gap="medium")
    with left:
        chart(figures.distances(lines), "distances")
    right.markdown(f"**How far the walks get from {literal(subject.name())}**")
    right.caption(
        f"The mean of {WALKS} walks by the walker that training uses, with the settings in the sidebar. "
        f"The pictures follow the first {WALKERS}, and an edge widens as they use it."
        + (" No edge leads out of this node, so its walks end at once." if going == 1 else "")
    )
    topic = f"walks {subject.steered!r}"
    return Workings(topic, subject.node, sheets, plays=True, focus=sheets[-1].rows, walks=filmed.T, mirrored=True)


def visits(subject: Subject) -> Workings | None:
    if (found := _ask(subject)) is None:
        return None
    walks = found.arrays["walks"]
    last = walks.shape[1] - 1
    sheets, panels = [], []
    for place, steps in enumerate([*(each for each in EARLY_STEPS if each < last), last]):
        shares = visit_shares(walks[:, 1 : steps + 1], subject.graph.nodes)
        labels = [percent(share) for share in np.sort(shares[shares > 0])[::-1][:6]]
        caption = f"Visits within {counted(steps, 'step')}, as a share of the walks from {subject.name()}"
        sheets.append(heated(caption, shares, labels=labels))
        panels.append(Panel(counted(steps, "step"), f"{counted(int(np.count_nonzero(shares)), 'node')} visited", place))
    multiples()
    st.caption(f"Counted over {WALKS} walks. Larger and redder nodes are visited more; click a picture to enlarge it.")
    start = max(len(sheets) - 2, 0)
    return Workings("visits", subject.node, sheets, panels, start, focus=sheets[start].rows[:30], mirrored=True)


def window(subject: Subject) -> Workings | None:
    if (found := _ask(subject)) is None:
        return None
    reach = subject.steered.window
    number = subject.choose("Walk", range(3), lambda each: f"Walk {each + 1}")
    walk = found.arrays["walks"][number]
    walk = walk[walk >= 0][: SENTENCE + reach]
    route, sheets = Strokes(_steps(walk[None]), colour=GREY), []
    for place, node in enumerate(walk[:SENTENCE]):
        others = window_around(walk, place, reach)
        partners = np.setdiff1d(walk[others], node)
        paired = Strokes(np.column_stack([np.full(len(partners), node), partners]), colour=VERMILION, dashed=True)
        caption = f"The window makes {counted(len(others), 'pair')} with {subject.name(node)}"
        span = (others.min(initial=place), place, others.max(initial=place))
        sheets.append(Sheet(caption, partners, strokes=[route, paired], ringed=node, window=span))
    st.caption(
        f"A walk from {literal(subject.name())} is read like a sentence. Its nodes are paired with those up to "
        f"{counted(reach, 'step')} before and after, and training draws the two vectors of each pair together. "
        "Grey is the walk, and dashes are pairs, which need not be edges."
    )
    return Workings(f"window {number}", subject.node, sheets, plays=True, focus=walk, sentence=walk, mirrored=True)
