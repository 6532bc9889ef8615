"""The Graph U-Net: keep ever fewer nodes on the way down, and put them back on the way up."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.neural.gcn.model import GCNLayer
from nrl_core.algorithms.neural.shared.layers import glorot
from nrl_core.algorithms.neural.shared.network import Network, Stacking, stack
from nrl_core.algorithms.neural.shared.receptive_field import Field


class Coarse:
    """The finer graph's second power among the kept nodes, normalised again.

    It is applied as two products on the finer graph and never stored, because a hub would make it quadratic.
    """

    def __init__(self, finer: Callable[[Tensor], Tensor], nodes: int, kept: Tensor) -> None:
        self.finer, self.nodes, self.kept = finer, nodes, kept
        self.scale = self._two_hops(torch.ones(len(kept), 1, device=kept.device)).clamp(min=1e-30).rsqrt()

    def __matmul__(self, rows: Tensor) -> Tensor:
        return self.scale * self._two_hops(self.scale * rows)

    def unpool(self, rows: Tensor) -> Tensor:
        """The kept nodes' rows in their old places, with zeros between."""
        return rows.new_zeros(self.nodes, rows.shape[1]).index_copy(0, self.kept, rows)

    def _two_hops(self, rows: Tensor) -> Tensor:
        return self.finer(self.finer(self.unpool(rows))).index_select(0, self.kept)


class UNet(Network):
    def __init__(self, inputs: int, width: int, classes: int, levels: int, ratio: float, stacking: Stacking) -> None:
        super().__init__([GCNLayer(inputs, width)], GCNLayer(width, classes), stacking)
        self.down = nn.ModuleList(stack(GCNLayer, width, width, levels))
        self.up = nn.ModuleList(stack(GCNLayer, width, width, levels - 1))
        self.projections, self.ratio = glorot(levels, width), ratio
        self.local = False

    def activation(self, H: Tensor) -> Tensor:
        return functional.elu(H)

    def hidden(self, field: Field) -> Tensor:
        rows, skipped, graphs = self._descend(field)
        for level in reversed(range(len(graphs))):
            rows = skipped[level] + graphs[level].unpool(rows)
            if level:
                rows = self.activation(self.up[level - 1](self.drop(rows), graphs[level - 1]))
        return rows

    def workings(self, field: Field) -> dict[str, Tensor]:
        _, skipped, graphs = self._descend(field)
        nodes = torch.arange(len(skipped[0]), device=skipped[0].device)
        survived = torch.zeros_like(nodes)
        for graph in graphs:
            nodes = nodes[graph.kept]
            survived[nodes] += 1
        return {"levels_survived": survived}

    def _descend(self, field: Field) -> tuple[Tensor, list[Tensor], list[Coarse]]:
        """The rows at the bottom; and for each level, the rows before pooling and the graph after."""
        rows, propagate = self.states(field)[0], field.blocks[0].__matmul__
        skipped, graphs = [], []
        for layer, projection in zip(self.down, functional.normalize(self.projections), strict=True):
            scores, kept = (rows @ projection).topk(math.ceil(self.ratio * len(rows)), sorted=False)
            skipped.append(rows)
            graphs.append(Coarse(propagate, len(rows), kept))
            gated = rows.index_select(0, kept) * scores.sigmoid().unsqueeze(1)
            rows, propagate = self.activation(layer(self.drop(gated), graphs[-1])), graphs[-1].__matmul__
        return rows, skipped, graphs
