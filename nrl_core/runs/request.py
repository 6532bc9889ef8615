"""Everything that decides a run's result, checked and named by a hash."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from nrl_core import catalog
from nrl_core.base.dataset import Dataset, Split
from nrl_core.base.options import DEFAULT_TASKS, TASKS, RunOptions
from nrl_core.base.pickling import Sendable
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation.outliers import why_no_outliers
from nrl_core.evaluation.reconstruct import why_no_reconstruction
from nrl_core.evaluation.splits import split_folds, split_labels, why_no_links
from nrl_core.method import Method
from nrl_core.parameters import unknown
from nrl_core.plugins import code_stamp
from nrl_core.runs.identity import data_name
from nrl_core.version import VERSION

STANDARD_FOLDS = 10
LEAST_ANGULAR_DIMENSIONS = 4


def _hash(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def content_key(subject: Any, *parts: Any) -> str:
    """A name for a result. The version is part of it, so that new code never passes off an old result as its own.

    Its end stands for the `subject`, such as a run's id or a graph's digest, so that it can be deleted with that.
    """
    return f"{_hash(VERSION, subject, *parts)[:16]}-{_hash(subject)[:12]}"


def is_about(key: str, subject: str) -> bool:
    return key.endswith(f"-{_hash(subject)[:12]}")


def label_splits(data: Dataset, options: RunOptions) -> list[Split]:
    """One split, or one per fold; none without labels. The first gives the picture."""
    labels = data.labels
    if labels is None or not len(labels.known):
        return []
    if options.folds > 1:
        return split_folds(labels, options.folds, options.split_seed)
    if options.standard_split and data.split:
        return [data.split]
    if options.standard_split and data.level == "graph" and len(labels.known) >= STANDARD_FOLDS:
        return split_folds(labels, STANDARD_FOLDS, options.split_seed)[:1]
    return [split_labels(labels, options.labelled_share, options.split_seed)]


def why_not(task: str, data: Dataset) -> str | None:
    """Why a task does not fit the data, or None."""
    if task == "classify":
        if data.labels is None or len(data.labels.names) < 2:
            return "Classification needs labels of two or more classes, and this data has none."
        known = data.labels.primary[data.labels.known].tolist()
        return "Classification needs a class with two or more members." if len(set(known)) == len(known) else None
    checks = {"links": why_no_links, "reconstruct": why_no_reconstruction, "outliers": why_no_outliers}
    return checks[task](data.graph) if task in checks else None


@dataclass(frozen=True, eq=False)
class Request(Sendable):
    data: Dataset
    method: Method
    options: RunOptions
    tasks: tuple[str, ...]
    code: str = ""
    """Stands for the code of a method from outside the package, which the release's version does not cover."""

    @classmethod
    def checked(
        cls,
        data: Dataset,
        algorithm: catalog.Algorithm,
        settings: Mapping[str, Any] | None = None,
        options: RunOptions | None = None,
        tasks: Iterable[str] | None = None,
    ) -> Self:
        """A request that is known to fit its data. Without `tasks`, it has the usual ones that fit."""
        method = catalog.algorithm(algorithm, settings, data)
        catalog.require_fit(method, data)
        wanted = [task for task in DEFAULT_TASKS if not why_not(task, data)] if tasks is None else list(tasks)
        for task in wanted:
            if task not in TASKS:
                raise unknown("task", task, TASKS)
            if reason := why_not(task, data):
                raise NotApplicableError(reason)
        options = options or RunOptions()
        if options.hold_out == "latest" and "links" in wanted and data.edge_times is None:
            raise NotApplicableError("These edges have no times, so the latest ones cannot be held out.")
        if options.folds > 1 and "classify" not in wanted:
            raise NotApplicableError("Folds cross-validate classification, so they need labels and the classify task.")
        return cls(data, method, options, tuple(task for task in TASKS if task in wanted), code_stamp(type(method)))

    @cached_property
    def description(self) -> dict[str, Any]:
        """The resolved request, as it is saved with the run."""
        return {
            "data_hash": self.data.digest,
            "algorithm": catalog.id_of(self.method),
            "parameters": self.method.model_dump(),
            "options": self.options.model_dump(),
            "tasks": list(self.tasks),
        } | ({"code": self.code} if self.code else {})

    @cached_property
    def id(self) -> str:
        return content_key(data_name(self.data), self.description)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(filter(None, [catalog.size_note(self.method, self.data)]))

    @cached_property
    def splits(self) -> list[Split]:
        return label_splits(self.data, self.options)

    def metric(self, dimensions: int) -> str:
        """How clusters, neighbours and outliers compare this method's vectors."""
        info = self.method.info
        by_position = info.euclidean or info.level == "graph" or dimensions < LEAST_ANGULAR_DIMENSIONS
        return "euclidean" if by_position else "cosine"

    def picture_metric(self, dimensions: int) -> str:
        return self.metric(dimensions) if self.method.info.lengths_follow_degree else "euclidean"
