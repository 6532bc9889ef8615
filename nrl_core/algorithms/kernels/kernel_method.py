"""What every kernel has in common: it counts something in each graph, and graphs are compared by their counts."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from nrl_core.algorithms.costs import Costed
from nrl_core.method import Inputs, Step
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.kernels.shared.gram import Comparison
    from nrl_core.algorithms.kernels.shared.picture import Stage
    from nrl_core.base.graph import Graph

BYTES_PER_PAIR = 8 * 2.5
"""The Gram matrix, and the parts of it that two classifiers are fitted to at once."""

LabelSource = Literal["given", "degree", "none"]


def dimensions_field(default: int) -> Any:
    return number(default, 2, 128, "How many numbers describe each graph.", log=True)


def labels_field() -> Any:
    return choice(
        "given",
        "What tells nodes apart at first; where the data gives no labels, degrees stand in.",
        main=True,
    )


def normalise_field(default: bool) -> Any:
    return choice(default, "Compare what graphs are made of, whatever their size.", main=True)


def gaussian_field(default: bool) -> Any:
    return choice(default, "Classify by a Gaussian of the distance between graphs, which lets the boundary curve.")


class KernelMethod(Costed):
    dimensions: int = dimensions_field(32)
    normalise: bool = normalise_field(True)
    gaussian: bool = gaussian_field(False)
    sharpness: float = number(1, 0.1, 100, "A sharper Gaussian heeds only the most similar graphs.", log=True)

    @property
    def comparison(self) -> Comparison:
        from nrl_core.algorithms.kernels.shared.gram import Comparison

        return Comparison(self.normalise, self.sharpness if self.gaussian else None)

    def tallies(self, graph: Graph) -> float:
        """About how many counts are made and kept."""
        return graph.nodes * (1 + getattr(self, "rounds", 0))

    def visits(self, graph: Graph) -> float:
        """About how many times an edge is followed."""
        return graph.simple.nnz * (1 + getattr(self, "rounds", 0))

    def seconds(self, graph: Graph) -> float:
        counting = self.cost.time * 2e-7 * self.tallies(graph) * (1 + self.dimensions / 64)
        return 0.01 + counting + 2e-9 * self.visits(graph) + 2e-8 * graph.rows**2

    def memory(self, graph: Graph) -> float:
        return 100 * self.cost.memory * self.tallies(graph) + 30 * graph.simple.nnz + BYTES_PER_PAIR * graph.rows**2

    @abstractmethod
    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        """The kernel's explicit features, as they build up."""

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.kernels.shared import picture

        return picture.steps(self.stages(inputs.graph, seed), inputs.graph.rows, self.dimensions, self.comparison)
