"""Finds methods and projections by scanning their folders, and says which fit a data set."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from nrl_core import plugins
from nrl_core.algorithms.costs import Costed
from nrl_core.base.options import RunOptions
from nrl_core.errors import InputError, NotApplicableError
from nrl_core.method import Method, Projection
from nrl_core.parameters import Value, unknown

if TYPE_CHECKING:
    from nrl_core.base.dataset import Dataset
    from nrl_core.base.record import Record

FAMILIES = {
    "walks": "Walks and sampling",
    "neural": "Neural",
    "factorization": "Factorisation",
    "pooling": "Pooling",
    "kernels": "Kernels",
}
INSTALLED = "Installed"
Algorithm = str | type[Method]
USUAL = {"node": "node2vec", "graph": "diffpool"}
"""The method to offer first at each level."""
DEPENDENCE = 3
"""The longest chain of defaults that follow from one another, such as layers, dropout and input dropout."""


def _scan(package_name: str, base: type) -> dict[str, Any]:
    found = {}
    for entry in pkgutil.iter_modules(importlib.import_module(package_name).__path__):
        module = importlib.import_module(f"{package_name}.{entry.name}")
        for value in vars(module).values():
            declared_here = isinstance(value, type) and value.__module__ == module.__name__
            if declared_here and issubclass(value, base) and "info" in vars(value):
                found[entry.name] = value
    return found


@cache
def algorithms() -> dict[str, type[Method]]:
    ours = {name: kind for family in FAMILIES for name, kind in _scan(f"nrl_core.algorithms.{family}", Method).items()}
    return ours | {name: kind for name, kind in plugins.installed().items() if name not in ours}


@cache
def projections() -> dict[str, type[Projection]]:
    return _scan("nrl_core.projections", Projection)


def id_of(method: Method | Projection) -> str:
    kind = type(method)
    return kind.__module__.rpartition(".")[2] if plugins.is_ours(kind) else plugins.id_of(kind)


def family_of(name: str) -> str:
    kind = algorithms()[name]
    return FAMILIES[kind.__module__.split(".")[2]] if plugins.is_ours(kind) else INSTALLED


def algorithm(name: Algorithm, settings: Mapping[str, Any] | None = None, data: Dataset | None = None) -> Method:
    """The named method with its settings checked. A `preset` among them fills in those that are not given.

    With `data`, the remaining defaults suit it.
    """
    if isinstance(name, str) and name not in algorithms():
        raise unknown("algorithm", name, algorithms())
    kind, values = algorithms()[name] if isinstance(name, str) else plugins.checked(name), dict(settings or {})
    if (preset := values.pop("preset", None)) is not None:
        if preset not in kind.info.presets:
            raise unknown(
                f"{name if isinstance(name, str) else kind.info.title} preset", str(preset), kind.info.presets
            )
        values = {**kind.info.presets[preset], **values}
    return kind.parse({**(data_defaults(kind, data, values) if data else {}), **values})


def data_defaults(kind: type[Method], data: Dataset, given: Mapping[str, Any] | None = None) -> dict[str, Value]:
    """The defaults that differ on this data: by its size, its features and its labels, and by the given settings."""
    found = lighter = lighter_defaults(kind, data)
    if issubclass(kind, Costed) and kind.info.level == data.level:
        labels = _training_labels(data)
        for _ in range(DEPENDENCE):
            found = {**kind.parse({**found, **(given or {})}).suited_defaults(data.graph, labels), **lighter}
    return {name: value for name, value in found.items() if value != kind.model_fields[name].default}


def _training_labels(data: Dataset) -> int:
    """How many rows the usual split trains on."""
    from nrl_core.evaluation.splits import VALIDATION_SHARE

    if data.split:
        return len(data.split.train)
    return round(len(data.labels.known) * RunOptions().labelled_share * (1 - VALIDATION_SHARE)) if data.labels else 0


def given_settings(name: Algorithm, parameters: Mapping[str, Any], data: Dataset) -> dict[str, Any]:
    """Those of a run's parameters that must be given, on this data, for the defaults to fill in the rest."""
    given, whole = dict(parameters), algorithm(name, parameters, data)
    for setting in parameters:
        others = {other: value for other, value in given.items() if other != setting}
        if algorithm(name, others, data) == whole:
            given = others
    return given


def restated(record: Record) -> Record:
    """A saved run whose parameters say, in today's terms, what was done."""
    kind, saved = algorithms().get(record.facts["algorithm"]), record.facts["parameters"]
    if kind is None:
        return record
    try:
        checked = kind.parse(saved).model_dump(include=set(saved))
    except InputError:
        return record
    parameters = kind.restated(checked, len(record.arrays.get("split_train", ())))
    return replace(record, facts=record.facts | {"parameters": parameters})


def lighter_defaults(kind: type[Method], data: Dataset) -> dict[str, Value]:
    """The defaults that differ on data of this size."""
    adapted = kind.defaults_for(data.graph) if kind.info.level == data.level else {}
    return {name: value for name, value in adapted.items() if value != kind.model_fields[name].default}


def size_note(method: Method, data: Dataset) -> str | None:
    """Tells which lighter defaults are in use."""
    changes = [
        f"{name} is {value}, not {type(method).model_fields[name].default}"
        for name, value in lighter_defaults(type(method), data).items()
        if getattr(method, name) == value
    ]
    return f"Large data gets lighter defaults: {'; '.join(changes)}." if changes else None


def projection(name: str, settings: Mapping[str, Any] | None = None) -> Projection:
    if name not in projections():
        raise unknown("projection", name, projections())
    return projections()[name].parse(settings or {})


def _obstacle(method: Method, data: Dataset) -> str | None:
    info, graph = method.info, data.graph
    if info.level != data.level:
        if info.level == "graph":
            return f"{info.title} embeds whole graphs, so it needs a collection, and this is one graph."
        return f"{info.title} embeds the nodes of one graph, and this is a collection of graphs."
    if method.supervised and not (data.labels and len(data.labels.names) > 1):
        return f"{info.title} learns from labels of two or more classes, and this data has none."
    for limit, size, unit in ((info.max_nodes, graph.nodes, "nodes"), (info.max_graphs, graph.rows, "graphs")):
        if limit is not None and size > limit:
            return f"{info.title} takes at most {limit:,} {unit}, and this data has {size:,}."
    reason = method.unfit(graph)
    return reason or (method.too_large(graph, _classes(data)) if isinstance(method, Costed) else None)


def _classes(data: Dataset) -> int:
    return len(data.labels.names) if data.labels else 0


def memory(method: Costed, data: Dataset) -> float:
    """About how many bytes one training on the data needs at its peak, class scores included."""
    return method.memory(data.graph) + method.class_memory(data.graph, _classes(data))


def why_unfit(method: Method, data: Dataset) -> str | None:
    """Why the method cannot run on the data, naming one that can; None if it fits."""
    reason = _obstacle(method, data)
    if reason is None:
        return None
    for name in (*USUAL.values(), "wl_kernel", *algorithms()):
        if _obstacle(other := algorithm(name, data=data), data) is None:
            return f"{reason.removesuffix('.')}; try {other.info.title}."
    return reason


def why_defaults_unfit(name: str, data: Dataset) -> str | None:
    return why_unfit(algorithm(name, data=data), data)


def require_fit(method: Method, data: Dataset) -> None:
    if reason := why_unfit(method, data):
        raise NotApplicableError(reason)


def ignored(method: Method, data: Dataset) -> list[str]:
    """What the data has and the method does not use."""
    graph = data.graph
    present = {"weights": graph.weighted, "direction": graph.directed, "features": graph.features is not None}
    return [aspect for aspect, there in present.items() if there and aspect not in method.info.uses]
