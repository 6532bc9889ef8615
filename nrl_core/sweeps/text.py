"""A sweep's settings and scores in words."""

from collections.abc import Mapping

from nrl_core.parameters import Value
from nrl_core.sweeps.contest import Contest
from nrl_core.sweeps.result import Sweep
from nrl_core.sweeps.standing import TIME, VALIDATION, Standing, deciding_score, headline_scores


def spelled(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value:g}" if isinstance(value, float) else str(value)


def assignments(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {spelled(value)}" for name, value in values.items())


def figure(standing: Standing, name: str, digits: int = 3) -> str:
    """The mean, with the deviation where there are several seeds."""
    mean, deviation = standing.mean(name), standing.deviation(name)
    return "" if mean is None else f"{mean:.{digits}f}" + ("" if deviation is None else f" ± {deviation:.{digits}f}")


def _remark(cell: Standing, found: Contest | None) -> str:
    if found is None or cell not in found.contenders:
        return ""
    if cell is found.winner:
        return "best on validation"
    return "highest on validation, which may be luck" if cell is found.ranked[0] else "too close to call"


def summary(sweep: Sweep, score: str | None = None) -> list[list[str]]:
    """A heading, and a line per cell. `score` is the one to choose by."""
    data = sweep.plan.data
    deciding = deciding_score(data, sweep.cells, score)
    names = headline_scores(data, sweep.cells)
    if deciding:
        names = list(dict.fromkeys([VALIDATION + deciding, *names, deciding]))
    found, lines = sweep.contest(deciding), [[*sweep.plan.axes, *names, TIME, ""]]
    for each in sweep.cells:
        remark = "; ".join(filter(None, [_remark(each, found), each.error]))
        figures = [figure(each, name) for name in (*names, TIME)]
        lines.append([*map(spelled, each.cell.values.values()), *figures, remark])
    return lines
