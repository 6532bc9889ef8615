"""PyTorch Geometric's modules as layers of our networks."""

import inspect
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from nrl_core.algorithms.neural.shared.layers import Dense, Layer
from nrl_core.algorithms.neural.shared.network import Network, Stacking
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import Rows, Sparse
from nrl_core.errors import InputError


def edge_index(edges: Sparse) -> Tensor:
    """Senders above receivers."""
    return torch.stack([edges.pattern.columns, edges.pattern.rows]).long()


class PygLayer(Layer):
    def __init__(self, module: nn.Module, inputs: int, outputs: int, projects: bool) -> None:
        nn.Module.__init__(self)  # The module has its own weights.
        self.module, self.sizes = module, (inputs, outputs)
        self.projection = Dense(inputs, outputs) if projects else None

    def x(self, H: Rows) -> Tensor:
        if self.projection:
            return self.projection(H)
        if isinstance(H, Tensor):
            return H
        return H.values.new_zeros(H.shape).index_put((H.pattern.rows, H.pattern.columns), H.values)

    def forward(self, H: Rows, edges: Sparse) -> Tensor:
        output = self.module(self.x(H), edge_index(edges))
        if output.shape[1:] != self.sizes[1:]:
            raise InputError(
                f"The model must give {self.sizes[1]} numbers per node, its dimensions; got {output.shape[1]}."
            )
        return output

    def attention(self, H: Rows, edges: Sparse) -> Tensor | None:
        """Edges × heads, where the module gives it for the very edges that it was handed."""
        if "return_attention_weights" not in inspect.signature(self.module.forward).parameters:
            return None
        _, (index, alpha) = self.module(self.x(H), given := edge_index(edges), return_attention_weights=True)
        return alpha if torch.equal(index, given) else None


class PygNetwork(Network):
    def __init__(
        self,
        model: nn.Module | Sequence[nn.Module],
        inputs: int,
        width: int,
        classes: int,
        stacking: Stacking,
        projects: bool,
    ) -> None:
        first, *rest = model if isinstance(model, Sequence | nn.ModuleList) else [model]
        layers = [PygLayer(first, inputs, width, projects), *(PygLayer(each, width, width, False) for each in rest)]
        super().__init__(layers, Dense(width, classes), stacking)
        self.local = False  # Nothing says how far a stranger's module reaches.

    def workings(self, field: Field) -> dict[str, Tensor]:
        edges, found = field.blocks[0], dict[str, Tensor]()
        for layer, H in zip(self.layers, [field.features, *self.states(field)], strict=False):
            if isinstance(layer, PygLayer) and (alpha := layer.attention(H, edges)) is not None:
                found[f"attention_{len(found) + 1}"] = alpha
        return super().workings(field) | (found | {"attention_edges": edge_index(edges).int()} if found else {})
