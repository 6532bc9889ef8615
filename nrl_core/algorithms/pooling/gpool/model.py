"""gPool in the paper's symbols: convolve, project onto p, keep the nodes that reach furthest, and read out."""

import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import Encoded, GraphEncoder, readout_width
from nrl_core.algorithms.pooling.shared.top_k import ConvolutionBlock, kept_by_level, top_rank
from nrl_core.backends.sparse import tensor


class ProjectionScore(nn.Module):
    """y = X p / ‖p‖, for a learnt direction p."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.p = nn.Parameter(torch.randn(width, 1) / width**0.5)

    def forward(self, X: Tensor) -> Tensor:
        return X @ (self.p / self.p.norm())


class GPoolEncoder(GraphEncoder):
    def __init__(self, inputs: int, width: int, levels: int, ratio: float, readout: str, two_hops: bool) -> None:
        super().__init__()
        sizes = [inputs] + [width] * (levels - 1)
        self.blocks = nn.ModuleList(ConvolutionBlock(size, width, 1) for size in sizes)
        self.projections = nn.ModuleList(ProjectionScore(width) for _ in sizes)
        self.ratio, self.readout, self.two_hops, self.width = ratio, readout, two_hops, readout_width(width, readout)

    def forward(self, batch: GraphBatch) -> Encoded:
        readouts, levels = [], []
        for block, projection in zip(self.blocks, self.projections, strict=True):
            X = block(batch.self_weighted_convolution, batch.features)
            y = projection(X)
            idx = top_rank(batch, y, self.ratio)
            gates = y.sigmoid()
            X_next = (X * gates).index_select(0, tensor(idx))
            # A_next = A²[idx, idx]. No convolution follows the last level, so its square is not taken.
            batch = batch.keep(idx, X_next, two_hops=self.two_hops and block is not self.blocks[-1])
            readouts.append(batch.readout(X_next, self.readout))
            levels.append((gates, idx))
        return Encoded(torch.stack(readouts).sum(dim=0), inside={} if self.training else kept_by_level(levels))
