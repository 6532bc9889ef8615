"""The networks that score the nodes and keep the best: SAGPool's and gPool's."""

import numpy as np
import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import Encoded, Encoder, Norm
from nrl_core.backends.sparse import Sparse, tensor


class SelfAttentionScore(nn.Module):
    """SAGPool's score is a graph convolution with one output, and its gate is tanh."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1, bias=False)
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, operator: Sparse, states: Tensor) -> tuple[Tensor, Tensor]:
        scores = operator @ self.score(states) + self.bias
        return scores, scores.tanh()


class ProjectionScore(nn.Module):
    """gPool's score is the length of a node's vector along a learnt direction, and its gate is the sigmoid."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.direction = nn.Parameter(torch.randn(width, 1) / width**0.5)

    def forward(self, operator: Sparse, states: Tensor) -> tuple[Tensor, Tensor]:
        scores = states @ (self.direction / self.direction.norm())
        return scores, scores.sigmoid()


def best_nodes(batch: GraphBatch, scores: Tensor, ratio: float) -> np.ndarray:
    """The ⌈ratio × size⌉ nodes of each graph with the highest scores, in ascending order."""
    counts = np.ceil(np.round(ratio * batch.sizes, 6))  # 0.55 × 100 is a little over 55 in floating point.
    return np.flatnonzero(batch.ranks(scores[:, 0]) < counts[batch.owners])


class Block(nn.Module):
    """Graph convolutions in a row. It returns the outputs of all, side by side."""

    def __init__(self, inputs: int, width: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(size, width, bias=False), Norm(width), nn.ReLU(inplace=True))
            for size in [inputs] + [width] * (layers - 1)
        )

    def forward(self, operator: Sparse, states: Tensor) -> Tensor:
        outputs = [states := layer(operator @ states) for layer in self.layers]
        return torch.cat(outputs, dim=1)


class TopPooling(Encoder):
    """At each level: convolve, score, keep the best nodes scaled by their gates, and read out what is left."""

    def __init__(
        self,
        scorer: type[SelfAttentionScore | ProjectionScore],
        inputs: int,
        width: int,
        *,
        layers: int,
        levels: int,
        ratio: float,
        readout: str,
        loop: int = 1,
        two_hops: bool = False,
    ) -> None:
        super().__init__()
        outputs = width * layers
        self.blocks = nn.ModuleList(Block(size, width, layers) for size in [inputs] + [outputs] * (levels - 1))
        self.scorers = nn.ModuleList(scorer(outputs) for _ in range(levels))
        self.ratio, self.readout, self.loop, self.two_hops = ratio, readout, loop, two_hops
        self.width = outputs * (2 if readout == "mean_and_max" else 1)

    def forward(self, batch: GraphBatch) -> Encoded:
        summaries, inside = [], {}
        nodes = len(batch.owners)
        alive = tensor(np.arange(nodes))
        for level, (block, scorer) in enumerate(zip(self.blocks, self.scorers, strict=True), start=1):
            operator = batch.convolution if self.loop == 1 else batch.self_weighted_convolution
            states = block(operator, batch.features)
            scores, gates = scorer(operator, states)
            best = best_nodes(batch, scores, self.ratio)
            kept = tensor(best)
            if not self.training:
                inside[f"score_{level}"] = gates.new_full([nodes], torch.nan).index_copy(0, alive, gates[:, 0])
                alive = alive[kept]
                inside[f"kept_{level}"] = alive.new_zeros(nodes, dtype=torch.bool).index_fill(0, alive, True)
            features = (states * gates).index_select(0, kept)
            batch = batch.keep(best, features, two_hops=self.two_hops and level < len(self.blocks))
            summaries.append(batch.readout(features, self.readout))
        return Encoded(torch.stack(summaries).sum(dim=0), inside=inside)
