"""How much the neighbourhoods differ between two runs, beside how much they differ between two seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from html import escape

import numpy as np

from dashboard.compare import markup
from dashboard.compare.state import CompareState
from dashboard.server import visitor
from dashboard.shared.text import shortened
from nrl_core.base.record import Record
from nrl_core.runs import comparison, questions
from nrl_core.runs.comparison import Overlap
from nrl_core.runs.run import Run

MOST_LISTED = 10


def seeds_of(run: Run, saved: Mapping[str, Record]) -> dict[str, Record]:
    """The saved runs with this one's settings and splits, itself included, by seed."""
    own = comparison.but_for_seed(run.record.facts)
    alike = [(run_id, record) for run_id, record in saved.items() if comparison.but_for_seed(record.facts) == own]
    return dict(sorted(alike, key=lambda each: each[1].facts["options"]["seed"]))


@dataclass(frozen=True)
class Change:
    letters: tuple[str, str]
    between: Overlap
    floors: dict[str, Overlap]
    """For each of the two runs that has a second seed, its overlap with that."""
    are_twins: bool

    @property
    def floor(self) -> Overlap | None:
        """The lower one: two runs cannot be expected to agree more than the less steady agrees with itself."""
        return min(self.floors.values(), key=lambda each: each.mean, default=None)


def measure(state: CompareState, pair: Mapping[str, Run], saved: Mapping[str, Record]) -> Change | None:
    def neighbourhoods(slot: str, run: Run) -> Record | None:
        return state.asker.answer(f"near:{slot}", questions.neighbourhoods(run))

    found = {letter: neighbourhoods(str(place), run) for place, (letter, run) in enumerate(pair.items())}
    (first, second), floors = pair.values(), {}
    for place, (letter, run) in enumerate(pair.items()):
        if twin_id := next((run_id for run_id in seeds_of(run, saved) if run_id != run.id), None):
            twin = state.remembered(f"twin:{place}", partial(visitor.store().open_run, twin_id), twin_id)
            if (theirs := neighbourhoods(f"twin:{place}", twin)) and (ours := found[letter]):
                floors[letter] = comparison.overlap(ours, theirs, len(run.vectors))
    (one, ours), (other, theirs) = found.items()
    if not (ours and theirs):
        return None
    between = comparison.overlap(ours, theirs, len(first.vectors))
    return Change((one, other), between, floors, second.id in seeds_of(first, saved))


def _verdict(change: Change, is_seeding: bool) -> str:
    if change.are_twins:
        return "<strong>These differ only in their seed,</strong><br>so this is the noise floor itself."
    if is_seeding and len(change.floors) < 2:
        return "Training a second seed, to tell change from noise…"
    if (floor := change.floor) is None:
        return "Only a second seed can tell change from noise."
    if change.between.is_below(floor):
        return "<strong>A real change:</strong><br>they differ more than two seeds do."
    return "<strong>Within the noise:</strong><br>two seeds differ about as much."


def headline(change: Change | None, unit: str, is_seeding: bool, waiting: str) -> str:
    if change is None:
        return f'<div class="nrl-scores"><div><small>{escape(waiting)}</small></div></div>'
    about = f"The share of each {unit}’s {change.between.count} nearest vectors that is the same in both runs."
    figures = {"overlap": ("Neighbours shared by {} and {}".format(*change.letters), change.between)}
    figures |= {f"floor-{letter}": (f"by two seeds of {letter}", each) for letter, each in change.floors.items()}
    cells = [
        f'<div data-score="{name}" title="{about}"><small>{title}</small><b>{overlap.mean:.0%}</b></div>'
        for name, (title, overlap) in figures.items()
    ]
    return (
        f'<div class="nrl-scores">{"".join(cells)}<span class="cv-verdict">{_verdict(change, is_seeding)}</span></div>'
    )


def movers(change: Change, names: np.ndarray, unit: str) -> str:
    overlaps = [change.between] + ([change.floor] if change.floor and not change.are_twins else [])
    rows = [
        f'<tr data-row="{row}">{markup.words(f"<button>{escape(shortened(str(names[row]), 40))}</button>")}'
        + "".join(markup.cell(f"{each.shares[row] * each.count:.0f} of {each.count}") for each in overlaps)
        + "</tr>"
        for row in change.between.most_changed(MOST_LISTED, change.floor)
    ]
    headings = ["Kept", "Seeds keep"][: len(overlaps)]
    return markup.table(unit.capitalize(), headings, rows) if rows else "<small>No neighbourhood changed.</small>"
