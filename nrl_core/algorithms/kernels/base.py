"""What every kernel has in common: it counts something in each graph, and graphs are compared by their counts."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from nrl_core.algorithms.costs import Costed
from nrl_core.algorithms.kernels.costs import Counting
from nrl_core.method import Departure, Inputs, Step
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.kernels.shared.gram import KernelForm
    from nrl_core.algorithms.kernels.shared.kernel_pca import Stage
    from nrl_core.base.graph import Graph

COSINE = Departure(
    "The kernel is divided by √(k(G, G) k(H, H)), so that a graph's size does not count. The paper defines it without.",
    off={"normalise": False},
)
VECTORS = Departure(
    "The vectors are the leading principal components of the counts, and are for pictures and clusters. The paper has "
    "only the kernel, which is what the SVM here classifies by."
)

LabelSource = Literal["given", "degree", "none"]


def dimensions_field(default: int) -> Any:
    return number(
        default, 2, 128, "The most numbers that describe a graph; fewer if the graphs differ in fewer ways.", log=True
    )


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
    sharpness: float = number(1, 0.1, 100, "With the Gaussian on: a sharper one heeds only similar graphs.", log=True)

    @property
    def similarity(self) -> KernelForm:
        from nrl_core.algorithms.kernels.shared.gram import KernelForm

        return KernelForm(self.normalise, self.sharpness if self.gaussian else None)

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
