"""What the lessons' experiments share: the stops of their controls, and trainings that are not saved as runs."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product
from typing import Any, Self

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.datasets import load
from nrl_core.layouts import draw
from nrl_core.method import Step
from nrl_core.parameters import Value
from nrl_core.runs import experiment
from nrl_core.runs.questions import Question
from nrl_core.runs.replay import Report, aligned, principal_view
from nrl_core.runs.request import Request, content_key

WALKS = {"walks_per_node": 10, "epochs": 1, "negatives": 5, "learning_rate": 0.025}
"""What the lessons' walk methods have in common."""


def _work(compute: Callable[..., Record], settings: dict[str, Any], report: Report) -> Record:
    record = compute(**settings)
    # The last answer stays on show while the next is computed, so it has to say what it is the answer to.
    return replace(record, facts=record.facts | settings)


@dataclass(frozen=True, eq=False)
class Study:
    """A function of a few settings, with the values of each that the page offers and `nrl warm` computes."""

    compute: Callable[..., Record]
    stops: Mapping[str, tuple[Any, ...]]
    quick: bool = True

    def question(self, **settings: Any) -> Question:
        key = content_key(self.compute.__module__, self.compute.__name__, settings)
        return Question(key, partial(_work, self.compute, settings), self.quick)

    def questions(self) -> Iterator[Question]:
        for values in product(*self.stops.values()):
            yield self.question(**dict(zip(self.stops, values, strict=True)))


def studies() -> list[Study]:
    package = importlib.import_module("nrl_core.lessons")
    modules = (
        importlib.import_module(f"{package.__name__}.{each.name}") for each in pkgutil.iter_modules(package.__path__)
    )
    return [value for module in modules for value in vars(module).values() if isinstance(value, Study)]


@lru_cache(maxsize=32)
def bundled(name: str, **options: Any) -> Dataset:
    return load(name, **options)


@lru_cache(maxsize=32)
def drawing(data: Dataset) -> np.ndarray:
    """The graph as Explore draws it."""
    return next(aligned([draw(data.graph, 0)], 2))


def flat(vectors: np.ndarray, anchor: np.ndarray | None = None) -> np.ndarray:
    """The first two principal components, turned to face the same way as the anchor."""
    return next(aligned([principal_view(vectors)[0]], 2, anchor))


@dataclass(frozen=True)
class Recipe:
    """A training on bundled data, which Explore can repeat from its address."""

    data: str
    algorithm: str
    settings: Mapping[str, Value] = field(default_factory=dict)
    """The method's, and those of `RunOptions`. What a claim rests on is spelled out, so that no default decides it."""
    data_settings: Mapping[str, Value] = field(default_factory=dict)

    def using(self, **settings: Value) -> Self:
        return replace(self, settings={**self.settings, **settings})

    def on(self, **data_settings: Value) -> Self:
        return replace(self, data_settings={**self.data_settings, **data_settings})

    @property
    def dataset(self) -> Dataset:
        return bundled(self.data, **self.data_settings)

    @property
    def request(self) -> Request:
        settings = dict(self.settings)
        options = {name: settings.pop(name) for name in RunOptions.declared() if name in settings}
        return Request.checked(self.dataset, self.algorithm, settings, RunOptions.parse(options), ())

    @property
    def address(self) -> dict[str, str]:
        query = {"data": self.data, "algorithm": self.algorithm, **self.settings}
        query |= {f"data.{name}": value for name, value in self.data_settings.items()}
        return {name: str(value) for name, value in query.items()}

    def train(self) -> Step:
        return experiment.train(self.request)

    def accuracy(self, step: Step) -> float:
        """Of a supervised method, on the labels that it did not see."""
        assert step.class_scores is not None and self.dataset.labels
        is_right = step.class_scores.argmax(axis=1) == self.dataset.labels.values
        return float(is_right[self.request.splits[0].test].mean())
