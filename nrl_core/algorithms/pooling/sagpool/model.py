"""SAGPool in the paper's symbols: convolve, score by self-attention, keep the best nodes, and read out."""

import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import Encoded, GraphEncoder, readout_width
from nrl_core.algorithms.pooling.shared.top_k import ConvolutionBlock, kept_by_level, top_rank
from nrl_core.backends.sparse import Sparse, tensor


class SelfAttentionScore(nn.Module):
    """A graph convolution with one output: Â X Θ_att."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.theta = nn.Linear(width, 1, bias=False)
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, A: Sparse, X: Tensor) -> Tensor:
        return A @ self.theta(X) + self.bias


class SAGPoolEncoder(GraphEncoder):
    """The hierarchical form has several levels of one layer each, and the global form one level of several."""

    def __init__(self, inputs: int, width: int, layers: int, levels: int, ratio: float, readout: str) -> None:
        super().__init__()
        outputs = width * layers
        sizes = [inputs] + [outputs] * (levels - 1)
        self.blocks = nn.ModuleList(ConvolutionBlock(size, width, layers) for size in sizes)
        self.attention = nn.ModuleList(SelfAttentionScore(outputs) for _ in sizes)
        self.ratio, self.readout, self.width = ratio, readout, readout_width(outputs, readout)

    def forward(self, batch: GraphBatch) -> Encoded:
        readouts, levels = [], []
        for block, attention in zip(self.blocks, self.attention, strict=True):
            X = block(batch.convolution, batch.features)
            scores = attention(batch.convolution, X)
            Z = scores.tanh()
            idx = top_rank(batch, scores, self.ratio)  # Z has the same order, but ties where tanh saturates.
            X_out = (X * Z).index_select(0, tensor(idx))
            batch = batch.keep(idx, X_out)  # A_out = A[idx, idx]
            readouts.append(batch.readout(X_out, self.readout))
            levels.append((Z, idx))
        return Encoded(torch.stack(readouts).sum(dim=0), inside={} if self.training else kept_by_level(levels))
