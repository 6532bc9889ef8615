"""A sweep's results: a heat map or a curve, thumbnails, and whether the settings matter more than the seed."""

from functools import partial

import streamlit as st

from dashboard.compare import charts, grids, markup, verdicts
from dashboard.compare.components import clickable, heading, news, sheet
from dashboard.compare.state import CompareState
from dashboard.compare.tracking import Tracker
from dashboard.server import visitor
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.errors import InputError
from nrl_core.runs.comparison import facing_alike
from nrl_core.runs.replay import principal_view
from nrl_core.runs.run import Run
from nrl_core.sweeps import plan, standing
from nrl_core.sweeps.standing import VALIDATION, Standing
from nrl_core.view import colouring as paint
from nrl_core.view.playback import run_frames
from nrl_core.view.thumbnail import thumbnail

MOST_VALUES = 8


def planned(state: CompareState, data: Dataset) -> plan.Plan:
    setup = state.choices
    axes, settings = setup.axes[setup.algorithm], setup.settings[setup.algorithm]
    for name, text in axes.items():
        if len(plan.axis(setup.algorithm, name, text)) > MOST_VALUES:
            raise InputError(f"The page has room for {MOST_VALUES} values of {name}; for more, use nrl sweep.")
    arguments = (setup.algorithm, axes, settings, RunOptions.parse(setup.options), setup.seeds["sweep"])
    return state.remembered("sweep", lambda: plan.grid(data, *arguments), arguments)


class Thumbnails:
    """All face the same way and share the colours of the first: its classes, or else its clusters."""

    def __init__(self, data: Dataset, first_id: str) -> None:
        self._data, self._drawn = data, dict[str, str]()
        first = self._read(first_id)
        self._first = principal_view(first.pictured)[0]
        clusters = paint.by_cluster(data, first.record if "clusters" in first.record.arrays else None)
        self.colouring = paint.by_labels("Class", data.labels) if data.labels else clusters or paint.plain(data)

    def _read(self, run_id: str) -> Run:
        return Run(run_id, self._data, Record.read(visitor.store().run_folder(run_id), optional=("frames",)))

    def face(self, deciding: str | None, cell: Standing) -> tuple[str, str]:
        if (run_id := markup.opened(cell, deciding)) not in self._drawn:
            points = facing_alike([self._first, run_frames(self._read(run_id), 2, None)[-1]])[1]
            self._drawn[run_id] = thumbnail(points, self.colouring)
        seed = f'<small class="cv-seed">seed {cell.seed_of(run_id)}</small>' if len(cell.records) > 1 else ""
        return self._drawn[run_id] + seed, ""


def results(state: CompareState, tracker: Tracker) -> None:
    cells, grid, data = tracker.sweep.cells, tracker.plan, tracker.plan.data
    first = next((run_id for each in cells for run_id in each.records), None)
    words, score = tracker.top_bar(f"{state.choices.algorithm} sweep")
    deciding = standing.deciding_score(data, cells, score)
    found = tracker.sweep.contest(deciding)
    title = f"{catalog.algorithms()[state.choices.algorithm].info.title} on {data.card.title}"
    news(words, verdicts.of_sweep(tracker.sweep, title, score, is_running=tracker.is_running))

    tiles = partial(grids.tiles, grid, cells, deciding=deciding, found=found, waiting=tracker.waiting)
    left, right = st.columns((5, 7), gap="medium") if len(grid.axes) > 1 else (st.container(), st.container())
    with left:
        held_out = any(each.values(VALIDATION + score) for each in cells)
        remarks = ["on test data"] if held_out and score not in ("nmi", "purity") else []
        remarks += ["mean ± deviation over seeds"] if state.choices.seeds["sweep"] > 1 else []
        if len(grid.axes) > 1:
            heading(markup.label(score) if first else "Scores", ", ".join(remarks))
            sheet(state, "heat", tiles(grids.shaded(cells, score, deciding)))
        elif first:
            curve = charts.curve(cells, next(iter(grid.axes)), score, deciding, found.winner if found else None)
            clickable(state, curve, "curve")
    with right:
        which = "each cell’s most typical seed; " if any(len(each.records) > 1 for each in cells) else ""
        heading("Embeddings", f"{which}click to open, or tick several to compare")
        drawn = state.remembered("thumbnails", lambda: Thumbnails(data, first), first) if first else None
        sheet(state, "thumbnails", tiles(partial(drawn.face, deciding) if drawn else lambda _: ("", ""), ticks=True))
