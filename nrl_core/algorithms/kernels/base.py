"""What every kernel has in common: it counts something in each graph, and graphs are compared by their counts."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.kernels.costs import Counting
from nrl_core.method import Inputs, Step
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.kernels.shared.gram import Similarity
    from nrl_core.algorithms.kernels.shared.kernel_pca import Stage
    from nrl_core.base.graph import Graph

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
    def similarity(self) -> Similarity:
        from nrl_core.algorithms.kernels.shared.gram import Similarity

        return Similarity(self.normalise, self.sharpness if self.gaussian else None)

    @abstractmethod
    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        """The kernel's explicit features, as they build up."""

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.kernels.shared import kernel_pca

        return kernel_pca.steps(self.stages(inputs.graph, seed), inputs.graph.rows, self.dimensions, self.similarity)

    @abstractmethod
    def counting(self, graph: Graph) -> Counting: ...

    def seconds(self, graph: Graph) -> float:
        return self.counting(graph).seconds(graph, self.dimensions)

    def memory(self, graph: Graph) -> float:
        return self.counting(graph).memory(graph)
