"""What SAGPool and gPool share: graph convolutions, and keeping the nodes with the highest scores."""

import numpy as np
import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import BatchNorm
from nrl_core.backends.sparse import Sparse, tensor


class ConvolutionBlock(nn.Module):
    """Layers of relu(norm(Â X W)) in a row. It returns the outputs of all, side by side."""

    def __init__(self, inputs: int, width: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(size, width, bias=False), BatchNorm(width), nn.ReLU(inplace=True))
            for size in [inputs] + [width] * (layers - 1)
        )

    def forward(self, A: Sparse, X: Tensor) -> Tensor:
        outputs = [X := layer(A @ X) for layer in self.layers]
        return torch.cat(outputs, dim=1)


def top_rank(batch: GraphBatch, scores: Tensor, ratio: float) -> np.ndarray:
    """The ⌈ratio × size⌉ nodes of each graph with the highest scores, in ascending order."""
    counts = np.ceil(np.round(ratio * batch.sizes, 6))  # 0.55 × 100 is a little over 55 in floating point.
    return np.flatnonzero(batch.ranks(scores[:, 0]) < counts[batch.owners])


def kept_by_level(levels: list[tuple[Tensor, np.ndarray]]) -> dict[str, Tensor]:
    """From each level's gates and kept nodes: each input node's gate, or NaN once dropped, and whether it is kept."""
    nodes, inside = len(levels[0][0]), {}
    alive = tensor(np.arange(nodes))
    for number, (gates, idx) in enumerate(levels, start=1):
        inside[f"score_{number}"] = gates.new_full([nodes], torch.nan).index_copy(0, alive, gates[:, 0])
        alive = alive[tensor(idx)]
        inside[f"kept_{number}"] = alive.new_zeros(nodes, dtype=torch.bool).index_fill(0, alive, True)
    return inside
