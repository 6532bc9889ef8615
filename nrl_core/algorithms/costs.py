"""Methods that know roughly how much memory they need, and so refuse at once what would not fit."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from nrl_core.method import Method
from nrl_core.parameters import Parameters, Value, number

if TYPE_CHECKING:
    from nrl_core.base.graph import Graph

LARGE_NODES = 25_000
"""Above this many, some methods have lighter defaults."""
MADE_FEATURES = 65
"""How many are made from the edges for a graph that has none."""
LEAST_DIMENSIONS = 16
LIBRARY_BYTES = 0.6e9
CLASS_SCORE_BYTES = 16
"""Per row and class: the float32 logits, and the copies that a step and a gradient make of them."""


class Allowance(Parameters):
    """Read from the environment."""

    NRL_MEMORY_GB: float = number(4, 1, 100_000, "The most memory that one training may be expected to need.")


class Cost(NamedTuple):
    """A method's measured factors on its family's formulas."""

    time: float = 1
    memory: float = 1


class Costed(Method):
    cost: ClassVar[Cost] = Cost()
    when_large: ClassVar[Mapping[str, Value]] = {}
    """Defaults that save much time on a large graph, and cost little on validation labels."""

    @abstractmethod
    def memory(self, graph: Graph) -> float:
        """About how many bytes one training needs at its peak."""

    @classmethod
    def defaults_for(cls, graph: Graph) -> Mapping[str, Value]:
        """The method's own lighter defaults; and fewer dimensions, where that lets it fit the usual memory."""
        settings = dict(cls.lighter(graph))
        if graph.nodes > LARGE_NODES:
            method, usual = cls.parse(settings), Allowance().NRL_MEMORY_GB
            dimensions = method.model_dump()["dimensions"]
            while dimensions >= LEAST_DIMENSIONS:
                if method.model_copy(update={"dimensions": dimensions}).gigabytes(graph) <= usual:
                    return settings | {"dimensions": dimensions}
                dimensions //= 2
        return settings

    @classmethod
    def lighter(cls, graph: Graph) -> Mapping[str, Value]:
        return cls.when_large if graph.nodes > LARGE_NODES else {}

    def suited_defaults(self, graph: Graph, training_labels: int) -> Mapping[str, Value]:
        """Defaults that follow from the data and from the other settings. They never replace one that was given."""
        return {}

    def class_memory(self, graph: Graph, classes: int) -> float:
        """The bytes that its class scores add, which `memory` cannot count because a graph has no labels."""
        return CLASS_SCORE_BYTES * graph.rows * classes if self.supervised else 0

    def gigabytes(self, graph: Graph, classes: int = 0) -> float:
        return (LIBRARY_BYTES + self.memory(graph) + self.class_memory(graph, classes)) / 1e9

    def unfit(self, graph: Graph) -> str | None:
        return self.too_large(graph)

    def too_large(self, graph: Graph, classes: int = 0) -> str | None:
        allowed = Allowance.parse({name: os.environ[name] for name in Allowance.model_fields if name in os.environ})
        if (needed := self.gigabytes(graph, classes)) <= allowed.NRL_MEMORY_GB:
            return None
        data = f"this data's {classes:,} classes" if classes else "this data"
        return (
            f"With these settings {self.info.title} would need about {needed:,.1f} GB on {data}, "
            f"and NRL_MEMORY_GB allows {allowed.NRL_MEMORY_GB:g}."
        )
