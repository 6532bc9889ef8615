"""The base class that makes a method of a PyTorch Geometric model."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from nrl_core.algorithms.neural import base, costs
from nrl_core.method import Departure
from nrl_core.parameters import number

if TYPE_CHECKING:
    from scipy.sparse import csr_array
    from torch.nn import Module

    from nrl_core.algorithms.neural.shared.network import Network
    from nrl_core.base.graph import Graph


PROJECTED = Departure(
    "The features are first mapped linearly to the dimensions, and a linear layer scores the classes."
)


class PygMethod(base.MessagePassing):
    """A subclass gives `info` and `model`. The model's output, after a ReLU, goes to a linear classifier."""

    estimate = costs.PygCost
    projects_input: ClassVar[bool] = False
    """Map the features linearly to `dimensions` first, which is much quicker on sparse words than a dense `x`."""
    self_loops: ClassVar[bool] = False
    """Whether `edge_index` has an edge from each node to itself."""

    layers: int = base.layers(2, 8)

    @property
    def width(self) -> int:
        return self.dimensions

    @abstractmethod
    def model(self, features: int) -> Module | Sequence[Module]:
        """A module that takes `(x, edge_index)` and gives `dimensions` numbers per node.

        Or a list of such layers, which then get activation, dropout and skip connections between them.
        """

    def operator(self, graph: Graph) -> csr_array:
        from scipy import sparse

        edges = graph.simple.sign()
        return edges + sparse.eye_array(graph.nodes, dtype=edges.dtype, format="csr") if self.self_loops else edges

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.shared.pyg import PygNetwork

        model = self.model(self.width if self.projects_input else features)
        return PygNetwork(model, features, self.width, classes, self.stacking(), self.projects_input)


class PygAttention(PygMethod):
    """What the two attention networks that come with the package share."""

    projects_input = self_loops = True

    heads: int = number(4, 1, 16, "How many separate ways of weighing the neighbours are learnt.", main=True, log=True)

    @property
    def width(self) -> int:
        return base.shared_out(self.dimensions, self.heads)

    def notes(self, graph: Graph) -> tuple[str, ...]:
        return super().notes(graph) + base.shared_out_notes(self.dimensions, self.heads)
