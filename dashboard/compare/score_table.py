"""The picked runs' scores and settings, as a sheet. Free of Streamlit."""

from collections.abc import Mapping
from html import escape

from dashboard.compare import markup, picks
from dashboard.compare.change import seeds_of
from dashboard.explore.choices import Values
from nrl_core.base.record import Record
from nrl_core.runs import comparison
from nrl_core.runs.run import Run
from nrl_core.sweeps.plan import Cell
from nrl_core.sweeps.standing import TIME, Standing, choosable_scores
from nrl_core.sweeps.text import assignments


def marked_settings(runs: Mapping[str, Run]) -> dict[str, tuple[Values, Values]]:
    """By letter: the settings in which a run differs from the others, and its other changes from the defaults."""
    found = {}
    for (letter, run), names in zip(runs.items(), comparison.differing(list(runs.values())), strict=True):
        marked = {name: value for name, value in run.parameters.items() if name in names}
        if any(other.algorithm == run.algorithm and other.options.seed != run.options.seed for other in runs.values()):
            marked["seed"] = run.options.seed
        changed = picks.settings_of(run.record.facts)
        found[letter] = marked, {name: value for name, value in changed.items() if name not in marked}
    return found


def _figure(run: Run, seeds: Standing, score: str) -> str:
    own = run.record.facts.get(TIME) if score == TIME else run.scores.get(score)
    spread = markup.spread(seeds, score) if own is not None else ""
    return markup.cell(markup.number(score, own), spread and f"{markup.number(score, seeds.mean(score))} {spread}")


def table(runs: Mapping[str, Run], saved: Mapping[str, Record], unlike: list[str]) -> str:
    """Runs in `unlike` held out other labels or edges than the first, so their scores are left out."""
    seeds = {letter: Standing(Cell({}, ()), seeds_of(run, saved)) for letter, run in runs.items()}
    alike, first = [seeds[letter] for letter in runs if letter not in unlike], next(iter(runs))
    scores, rows = [*choosable_scores(runs[first].data, alike), TIME], []
    scores = [name for name in scores if name != "link_precision_at_k"]  # One list's precision is all that fits.
    for letter, (marked, others) in marked_settings(runs).items():
        run, count = runs[letter], len(seeds[letter].records)
        title = escape(picks.title_of(run.record.facts))
        name = f'<button title="Open in Explore"><i class="cv-letter">{letter}</i><b>{title}</b></button> '
        name += " ".join(f"<mark>{escape(assignments({key: value}))}</mark>" for key, value in marked.items())
        remarks = [
            assignments(others),
            "uses labels" if run.record.facts["supervised"] else "",
            f"{count} seeds" if count > 1 else "",
        ]
        name += f"<small>{escape(' · '.join(filter(None, remarks)))}</small>"
        figures = "".join(_figure(run, seeds[letter], score) for score in scores)
        if letter in unlike:
            figures = markup.words(f"Scored on other splits than {first}", len(scores), "cv-quiet")
        rows.append(f'<tr data-open="{run.id}">{markup.words(name)}{figures}</tr>')
    return markup.table("Run", map(markup.label, scores), [*rows, markup.baselines(alike, scores)])
