"""How much the neighbourhoods differ between two runs, beside how much they differ between seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

import numpy as np

from dashboard.compare import markup
from dashboard.compare.state import CompareState
from dashboard.server import visitor
from dashboard.shared.text import shortened
from nrl_core.base.record import Record
from nrl_core.errors import StoreError
from nrl_core.runs import comparison, questions
from nrl_core.runs.comparison import Overlap
from nrl_core.runs.run import Run
from nrl_core.sweeps.agreement import MOST_SEEDS, Agreement, agreement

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
    """Of the two runs on show."""
    settings: Agreement | None
    """Of all the saved seeds of their settings. None if the two differ only in their seed."""

    @property
    def floor(self) -> Overlap | None:
        return self.settings.floor if self.settings else None


def _neighbourhoods(state: CompareState, run_id: str) -> Record | None:
    """A further seed's vectors are held only until its answer is in."""
    if run_id not in state.neighbourhoods:
        try:
            run = state.opened.get(run_id) or visitor.store().open_run(run_id)
        except StoreError:
            return None
        state.neighbourhoods[run_id] = questions.neighbourhoods(run)
    if isinstance(asked := state.neighbourhoods[run_id], Record):
        return asked
    if answer := state.asker.answer(f"near:{run_id}", asked):
        state.neighbourhoods[run_id] = answer
        state.asker.drop(f"near:{run_id}")
    return answer


def measure(state: CompareState, pair: Mapping[str, Run], saved: Mapping[str, Record]) -> Change | None:
    (one, first), (other, second) = pair.items()
    sides = [list(seeds_of(run, saved))[:MOST_SEEDS] for run in (first, second)]
    are_twins, rows = second.id in seeds_of(first, saved), len(first.vectors)
    wanted = [first.id, second.id, *([] if are_twins else sides[0] + sides[1])]
    for run_id in state.neighbourhoods.keys() - set(wanted):
        del state.neighbourhoods[run_id]
        state.asker.drop(f"near:{run_id}")
    found = {run_id: answer for run_id in wanted if (answer := _neighbourhoods(state, run_id))}
    ours, theirs = ([found[run_id] for run_id in side if run_id in found] for side in sides)
    if not (first.id in found and second.id in found and (are_twins or (ours and theirs))):
        return None

    def compared() -> Change:
        settings = None if are_twins else agreement(ours, theirs, rows)
        return Change((one, other), comparison.overlap(found[first.id], found[second.id], rows), settings)

    return state.remembered("change", compared, one, other, list(found))


def _verdict(change: Change, is_seeding: bool) -> str:
    if (settings := change.settings) is None:
        return "<strong>These differ only in their seed,</strong><br>so this is the noise floor itself."
    if is_seeding and min(settings.seeds) < 2:
        return "Training a second seed, to tell change from noise…"
    if (floor := settings.floor) is None:
        return "Only a second seed can tell change from noise."
    verdict = "A real change" if settings.is_real else "Within the noise"
    figures = f"{settings.between.mean:.0%} shared across the settings, {floor.mean:.0%} within"
    return f"<strong>{verdict}</strong> over {sum(settings.seeds)} runs{' so far' if is_seeding else ''}:<br>{figures}."


def headline(change: Change | None, unit: str, is_seeding: bool, waiting: str) -> str:
    if change is None:
        return f'<div class="nrl-scores"><div><small>{escape(waiting)}</small></div></div>'
    about = f"The share of each {unit}’s {change.between.count} nearest vectors that is the same in both runs."
    figures = {"overlap": ("Neighbours shared by {} and {}".format(*change.letters), change.between)}
    if settings := change.settings:
        for letter, seeds, within in zip(change.letters, settings.seeds, settings.within, strict=True):
            figures |= {f"floor-{letter}": (f"by {seeds} seeds of {letter}", within)} if within else {}
    cells = [
        f'<div data-score="{name}" title="{about}"><small>{title}</small><b>{overlap.mean:.0%}</b></div>'
        for name, (title, overlap) in figures.items()
    ]
    return (
        f'<div class="nrl-scores">{"".join(cells)}<span class="cv-verdict">{_verdict(change, is_seeding)}</span></div>'
    )


def movers(change: Change, names: np.ndarray, unit: str) -> str:
    overlaps = [change.between] + ([change.floor] if change.floor else [])
    rows = [
        f'<tr data-row="{row}">{markup.words(f"<button>{escape(shortened(str(names[row]), 40))}</button>")}'
        + "".join(markup.cell(f"{each.shares[row] * each.count:.0f} of {each.count}") for each in overlaps)
        + "</tr>"
        for row in change.between.most_changed(MOST_LISTED, change.floor)
    ]
    headings = ["Kept", "Seeds keep"][: len(overlaps)]
    return markup.table(unit.capitalize(), headings, rows) if rows else "<small>No neighbourhood changed.</small>"
