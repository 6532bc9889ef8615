"""The two lines above a sweep or the leaderboard, written from the numbers that they describe. Free of Streamlit."""

from dataclasses import dataclass

from dashboard.compare import markup
from dashboard.shared.text import counted
from nrl_core import catalog
from nrl_core.sweeps import standing
from nrl_core.sweeps.contest import Contest
from nrl_core.sweeps.result import Sweep
from nrl_core.sweeps.standing import TIME, VALIDATION, Standing
from nrl_core.sweeps.text import assignments, figure

SIGNIFICANT = 0.05
SAME_TERMS = "Each has its default settings, and all have the same splits."


@dataclass(frozen=True)
class Verdict:
    before: str
    stressed: str
    after: str = ""
    below: str = ""


def method_title(cell: Standing) -> str:
    return catalog.algorithms()[str(cell.cell.values["algorithm"])].info.title


def _so_far(sweep: Sweep) -> str:
    return "" if sweep.is_complete else " so far"


def _all_failed(sweep: Sweep) -> Verdict | None:
    if sweep.is_complete and not len(sweep):
        return Verdict("", "Every run failed.", "", sweep.failures[0]["error"])
    return None


def _luck(found: Contest) -> str:
    """Names the larger of the two kinds."""
    if found.case_margin >= (found.seed_margin or 0):
        cause = f"With {counted(found.cases, f'validation {found.unit}')}"
    else:
        cause = "With these seeds"
    lead = ", and its lead is larger" if len(found.contenders) == 1 else ""
    return f"{cause}, a gap of up to {found.margin:.3f} may be luck{lead}."


def _settings_or_seeds(sweep: Sweep, score: str) -> str:
    """Of the score that the tiles show, which need not be the one that decides. A few first seeds cannot tell."""
    if not sweep.is_complete:
        return ""
    cells = sweep.cells
    noise, chance = standing.seed_noise(cells, score), standing.chance_of_seeds_alone(cells, score)
    means = [mean for each in cells if (mean := each.mean(score)) is not None]
    if noise is None or chance is None:
        return "Each cell has only one seed." if len(means) > 1 else ""
    gap, reach = (markup.number(score, value) for value in (max(means) - min(means), noise))
    found = "the settings matter" if chance < SIGNIFICANT else "it could be just the seed"
    return f"For the {markup.in_sentence(score)} below, {found}: cells span {gap}, and seeds vary by ± {reach}."


def of_sweep(sweep: Sweep, title: str, score: str, *, is_running: bool) -> Verdict:
    if failed := _all_failed(sweep):
        return failed
    deciding = standing.deciding_score(sweep.plan.data, sweep.cells, score)
    if deciding and (found := sweep.contest(deciding)):
        name, leader = VALIDATION + deciding, found.ranked[0]
        on, best = f"{_so_far(sweep)} on {markup.in_sentence(name)}", assignments(leader.cell.values)
        below = f"{_luck(found) if found.margin else ''} {_settings_or_seeds(sweep, score)}".strip()
        if found.winner:
            return Verdict(f"Best{on}: ", best, f", with {figure(leader, name)}.", below)
        close, count = len(found.contenders), len(found.ranked)
        which = f"all {count}" if close == count > 2 else f"the top {close}"
        rest = f"{which} are too close to call" if close > 1 else f"{best} leads with one seed"
        return Verdict("", "No clear best", f"{on}: {rest}.", below)
    if deciding is None and sum(bool(each.records) for each in sweep.cells) > 1:
        below = _settings_or_seeds(sweep, score)
        return Verdict("This data has nothing to hold out, so no setting is called best.", "", "", below)
    if sweep.is_complete:
        return Verdict("", title, "", "There is only one setting with results, so nothing to choose between.")
    return Verdict("", title, "", "The first results are on their way." if is_running else "Press Start.")


def of_methods(sweep: Sweep, found: Contest | None) -> Verdict:
    if failed := _all_failed(sweep):
        return failed
    if found is None:
        title = f"{counted(len(sweep.cells), 'method')} on {sweep.plan.data.card.title}."
        return Verdict("", title, " The quickest go first.", SAME_TERMS)
    lead = f" leads{_so_far(sweep)} on {markup.in_sentence(VALIDATION + found.score)}"
    if len(close := found.contenders) > 1:
        quickest = method_title(min(close, key=lambda each: each.mean(TIME) or 0))
        lead += ", but not clearly"
        below = f"{_luck(found) if found.margin else ''} Of the {len(close)} shaded, {quickest} is quickest."
    else:
        below = _luck(found) if found.margin else SAME_TERMS
    name = VALIDATION + found.score
    if len(level := [each for each in found.ranked if each.mean(name) == found.ranked[0].mean(name)]) > 1:
        return Verdict(
            "", f"{len(level)} methods are level", f"{_so_far(sweep)} on {markup.in_sentence(name)}.", below.strip()
        )
    return Verdict("", method_title(found.ranked[0]), f"{lead}.", below.strip())
