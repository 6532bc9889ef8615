"""Every method that fits the data: a leaderboard, and score against time."""

from html import escape

import streamlit as st

from dashboard.compare import charts, markup, verdicts
from dashboard.compare.components import clickable, heading, news, sheet
from dashboard.compare.state import CompareState
from dashboard.compare.tracking import Tracker
from dashboard.compare.verdicts import SAME_TERMS, method_title
from dashboard.shared.text import counted
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.sweeps import plan, standing
from nrl_core.sweeps.contest import Contest
from nrl_core.sweeps.effort import quickest_first
from nrl_core.sweeps.standing import TIME, VALIDATION, Standing

FINAL_SEEDS = 5


def planned(state: CompareState, data: Dataset) -> plan.Plan:
    setup = state.choices
    arguments = (RunOptions.parse(setup.options), setup.seeds["methods"], setup.finalists, setup.methods)
    return state.remembered("methods", lambda: plan.every_method(data, *arguments), arguments)


def choose(state: CompareState, data: Dataset) -> None:
    setup, kinds = state.choices, catalog.algorithms()
    names = state.remembered("quickest", lambda: quickest_first(data))
    setup.methods = st.multiselect(
        "Methods",
        names,
        [name for name in setup.methods if name in names],
        lambda name: kinds[name].info.title,
        key=state.key(f"methods:{names}"),
        placeholder=f"All {len(names)} that fit",
    )


def _uses(cell: Standing) -> str:
    """What a method is given besides the edges, so that like is compared with like."""
    request = cell.cell.requests[0]
    can_use = request.data.graph.features is not None and "features" in request.method.info.uses
    has_features = can_use and getattr(request.method, "matrix", "features") == "features"
    return ", ".join((["features"] if has_features else []) + (["labels"] if request.method.supervised else []))


def offer_final(state: CompareState, tracker: Tracker) -> None:
    """Seeds for all cost several times as much, and only the top of the table needs them."""
    setup, found = state.choices, _standing(tracker, state.choices.score)[2]
    contenders = found.contenders if found else []

    def give_seeds(names: list[str], seeds: int) -> None:
        setup.finalists, setup.seeds["methods"], state.start_now = names, seeds, bool(names)
        state.edition += 1

    with st.sidebar:
        if setup.finalists:
            st.caption(f"The further seeds go to {counted(len(setup.finalists), 'method')} only.")
            st.button(
                "Give them to every method", on_click=give_seeds, args=([], setup.seeds["methods"]), width="stretch"
            )
        elif len(contenders) > 1 and setup.seeds["methods"] == 1 and not tracker.is_running:
            names = [str(each.cell.values["algorithm"]) for each in contenders]
            st.caption("One seed says nothing about how much a method varies.")
            label = f"Run the top {len(names)} with {FINAL_SEEDS} seeds"
            st.button(label, on_click=give_seeds, args=(names, FINAL_SEEDS), width="stretch")


def _standing(tracker: Tracker, score: str | None) -> tuple[str | None, list[Standing], Contest | None]:
    """The score that decides, the cells that have it from best to worst, and how close the top is."""
    cells, data = tracker.sweep.cells, tracker.plan.data
    if (deciding := standing.deciding_score(data, cells, score)) is None:
        return None, [], None
    ranked = standing.ranked(data, cells, deciding)
    return deciding, ranked, tracker.sweep.contest(deciding)


def headings(scores: list[str]) -> list[str]:
    """A score and its validation twin are just "Validation" and "Test". Any other column says what it holds."""
    if len(scores) == 3 and scores[0] == VALIDATION + scores[1]:
        # The cluster scores of most methods are taken on every labelled row.
        return ["Validation", markup.label(scores[1]) if scores[1] in ("nmi", "purity") else "Test", "Time"]
    return ["Time" if each == TIME else markup.label(each) for each in scores]


def _leaderboard(
    tracker: Tracker, order: list[Standing], scores: list[str], deciding: str | None, close: list[Standing]
) -> str:
    rows = []
    for cell in order:
        name = escape(method_title(cell))
        if not cell.records:
            news = markup.words(escape(tracker.waiting(cell)), len(scores), "cv-failed" if cell.error else "")
            rows.append(f'<tr class="cv-quiet">{markup.words(name)}{news}</tr>')
            continue
        about = markup.opening(cell, deciding, method_title(cell))
        name = f'{markup.tick(cell, deciding, method_title(cell))}<button title="{about}">{name}</button>'
        name += f" <small>{_uses(cell)}</small>"
        name += f' <small class="cv-failed" title="{escape(cell.error)}">a seed failed</small>' if cell.error else ""
        figures = [markup.cell(markup.number(each, cell.mean(each)), markup.spread(cell, each)) for each in scores]
        look = "cv-close" if cell in close and len(close) > 1 else ""
        run_id = markup.opened(cell, deciding)
        rows.append(f'<tr class="{look}" data-open="{run_id}">{markup.words(name)}{"".join(figures)}</tr>')
    rows.append(markup.baselines(order, scores))
    return markup.table("Method, and what it uses besides edges", headings(scores), rows, "cv-tight")


def results(state: CompareState, tracker: Tracker) -> None:
    cells, data = tracker.sweep.cells, tracker.plan.data
    words, score = tracker.top_bar("methods")
    deciding, ranked, found = _standing(tracker, score)
    order = ranked + [each for each in cells if each not in ranked]
    shown = next(iter(standing.headline_scores(data, cells)), TIME) if score == TIME else score
    news(words, verdicts.of_methods(tracker.sweep, found))

    left, right = st.container(key="leaderboard").columns([6, 5], gap="medium")
    with left:
        scores = ([f"{VALIDATION}{deciding}"] if deciding else []) + ([shown] if shown != TIME else []) + [TIME]
        sheet(state, "leaderboard", _leaderboard(tracker, order, scores, deciding, found.contenders if found else []))
        st.caption(SAME_TERMS + (" The test scores play no part in the order." if deciding else ""))
    with right:
        if len(tracker.sweep) > 1:
            heading("Score against time", "click a method to open it, or tick several to compare them")
            clickable(state, charts.score_against_time(order, shown, deciding), "against-time")
        elif not tracker.is_running and st.button("Try every method", type="primary", icon=":material/play_arrow:"):
            state.start_now = True
            st.rerun()
