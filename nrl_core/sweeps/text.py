"""A sweep's settings and scores in words."""

from collections.abc import Mapping

from nrl_core.parameters import Value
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


def summary(sweep: Sweep) -> list[list[str]]:
    """A heading, and a line per cell."""
    data, best = sweep.plan.data, sweep.best_cell()
    deciding = deciding_score(data, sweep.cells)
    names = ([f"{VALIDATION}{deciding}"] if deciding else []) + headline_scores(data, sweep.cells) + [TIME]
    lines = [[*sweep.plan.axes, *names, ""]]
    for each in sweep.cells:
        remark = "; ".join(filter(None, ["best on validation" if each is best else "", each.error]))
        lines.append([*map(spelled, each.cell.values.values()), *(figure(each, name) for name in names), remark])
    return lines
