"""Which runs a sweep needs. A plan holds no results: those are in the store, under the ids of its requests."""

import itertools
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.errors import InputError, NotApplicableError
from nrl_core.parameters import Parameter, Value, unknown
from nrl_core.runs.request import Request
from nrl_core.sweeps.effort import quickest_first

MOST_RUNS = 2_000


@dataclass(frozen=True, eq=False)
class Cell:
    """One setting, and a request for each of its seeds."""

    values: dict[str, Value]
    requests: tuple[Request, ...]
    obstacle: str = ""
    """Why this setting does not fit the data. It then has no requests."""


@dataclass(frozen=True, eq=False)
class Plan:
    data: Dataset
    axes: dict[str, list[Value]]
    cells: list[Cell]
    """The last axis changes fastest."""

    @property
    def requests(self) -> list[Request]:
        """One seed of every cell comes before any second seed, so that the whole picture shows early."""
        rounds = itertools.zip_longest(*(cell.requests for cell in self.cells))
        return [request for requests in rounds for request in requests if request]


def with_seeds(request: Request, count: int) -> tuple[Request, ...]:
    """The request, and the same with the seeds that follow. The splits stay as they are."""
    options = request.options.model_dump()
    seeds = range(request.options.seed, request.options.seed + count)
    return tuple(replace(request, options=RunOptions.parse(options | {"seed": seed})) for seed in seeds)


def _require_size(cells: int, seeds: int) -> None:
    if not isinstance(seeds, int) or seeds < 1:
        raise InputError(f"seeds must be a whole number from 1, not {seeds!r}.")
    if cells * seeds > MOST_RUNS:
        raise InputError(f"That sweep has {cells * seeds:,} runs, and the most is {MOST_RUNS:,}; use fewer values.")


def axis(algorithm: catalog.Algorithm, name: str, given: Any) -> list[Value]:
    """A parameter's distinct values, checked. `given` is a list, one value, or text with commas."""
    declared = catalog.algorithm(algorithm).declared()
    if name in RunOptions.declared():
        raise InputError(f"{name} cannot be swept: every cell has the same splits, and seeds gives the repeats.")
    if name not in declared:
        raise unknown(f"{catalog.id_of(catalog.algorithm(algorithm))} parameter", name, declared)
    if isinstance(given, str):
        given = given.replace(",", " ").split()
    listed = list(given) if isinstance(given, Iterable) else [given]
    if not listed:
        raise InputError(f"Give {name} at least one value.")
    return list(dict.fromkeys(getattr(catalog.algorithm(algorithm, {name: value}), name) for value in listed))


def grid(
    data: Dataset,
    algorithm: catalog.Algorithm,
    axes: Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    options: RunOptions | None = None,
    seeds: int = 1,
    tasks: Iterable[str] | None = None,
) -> Plan:
    """Every combination of the axes' values, over the other `settings`."""
    if not isinstance(axes, Mapping) or not axes:
        raise InputError("A sweep needs a grid: at least one parameter with its values.")
    checked = {name: axis(algorithm, name, given) for name, given in axes.items()}
    _require_size(math.prod(map(len, checked.values())), seeds)
    cells, tasks = [], None if tasks is None else list(tasks)
    for combination in itertools.product(*checked.values()):
        values = dict(zip(checked, combination, strict=True))
        try:
            request = Request.checked(data, algorithm, {**(settings or {}), **values}, options, tasks)
            cells.append(Cell(values, with_seeds(request, seeds)))
        except NotApplicableError as error:
            cells.append(Cell(values, (), str(error)))
    if all(cell.obstacle for cell in cells):
        raise NotApplicableError(cells[0].obstacle)
    return Plan(data, checked, cells)


def every_method(
    data: Dataset,
    options: RunOptions | None = None,
    seeds: int = 1,
    finalists: Collection[str] = (),
    only: Collection[str] = (),
) -> Plan:
    """Each method that fits the data, or `only` some, with its defaults and the quickest first.

    Any `finalists` alone get the seeds.
    """
    fitting = quickest_first(data)
    names = [name for name in fitting if name in only] or fitting
    _require_size(len(names), seeds)
    counts = {name: seeds if name in finalists or not finalists else 1 for name in names}
    cells = [Cell({"algorithm": n}, with_seeds(Request.checked(data, n, {}, options), counts[n])) for n in names]
    return Plan(data, {"algorithm": [*names]}, cells)


def suggested_values(parameter: Parameter) -> list[Value]:
    """A few values worth trying, with the default among them."""
    if parameter.choices or parameter.kind is bool:
        return list(parameter.choices or (False, True))
    default, step = float(parameter.default), (parameter.high - parameter.low) / 4
    if parameter.log and default:
        values = [default / 4, default, default * 4]
    else:
        values = [default / 4, default / 2, default, default * 2] if default else [0, step, 2 * step]
    inside = (min(max(float(f"{value:.4g}"), parameter.low), parameter.high) for value in values)
    return sorted({parameter.kind(value) for value in inside})
