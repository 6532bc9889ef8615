"""DiffPool in the paper's symbols and order. Each level of pooling computes

    Z  = GNN_embed(A, X)            the nodes' embeddings           (Eq. 5)
    S  = softmax(GNN_pool(A, X))    their shares in the clusters    (Eq. 6)
    X' = SᵀZ                        the clusters' features          (Eq. 3)
    A' = SᵀAS                       the coarsened graph             (Eq. 4)

and adds a link prediction loss L_LP and an entropy loss L_E to the classifier's (Section 3.3).
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from nrl_core.algorithms.pooling.diffpool.kernels import FusedBalancing
from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import BatchNorm, Encoded, GraphEncoder
from nrl_core.backends.sparse import Sparse, tensor

SHARPNESS = 6
"""Smoothing flattens the logits; this factor gives them their contrast back."""
BALANCING_ROUNDS = 8
ENOUGH_USE = 0.1
"""Clusters with this share of an input graph are not evened out further, which would cut its natural parts."""
LEAST_USE = 0.01
"""Added to a cluster's share of a graph, so that balancing does not lift an empty one without bound."""


class Level(NamedTuple):
    """One pooling of a batch. The coarsened graphs are all of one size, so they are dense: graphs × clusters × …"""

    S: Tensor
    X: Tensor
    A: Tensor
    StS: Tensor
    """SᵀS, for the shares that the input graph's nodes have in these clusters."""
    L_E: Tensor


class DiffPoolEncoder(GraphEncoder):
    """`link` and `entropy` weigh the two losses. `smooth` and `balance` are additions to the paper."""

    def __init__(
        self, inputs: int, width: int, layers: int, clusters: list[int], readout: str,
        *, link: float, entropy: float, smooth: bool, balance: bool,
    ) -> None:  # fmt: skip
        super().__init__()
        self.gnn_embed = nn.ModuleList([EmbeddingGNN(inputs, width, layers)])
        self.gnn_embed.extend(EmbeddingGNN(width, width, 1) for _ in clusters)
        self.gnn_pool = nn.ModuleList([PoolingGNN(inputs, width, layers, clusters[0], smooth)])
        self.gnn_pool.extend(PoolingGNN(width, width, 1, count, smooth) for count in clusters[1:])
        self.width, self.readout, self.link, self.entropy = width * len(self.gnn_embed), readout, link, entropy
        self.rounds = BALANCING_ROUNDS if balance else 0

    def forward(self, batch: GraphBatch) -> Encoded:
        # The input graphs are sparse and differ in size, so the batch takes the products graph by graph.
        Z = self.gnn_embed[0](batch.convolution, batch.features)
        logits = self.gnn_pool[0](batch.convolution, batch.features)
        S, L_E = softmax_and_entropy(balanced_by_graph(logits, self.rounds, batch))
        readouts = [batch.readout(Z, self.readout)]
        X, A, StS = batch.products(S, Z, batch.neighbour_sum @ S, S)
        levels = [Level(S, X, A, StS, L_E)]
        L_LP = link_prediction_loss(batch, levels[0])

        # The coarsened graphs take the same steps, densely. The last one is only embedded.
        for depth in range(1, len(self.gnn_embed)):
            _, X, A, StS, _ = levels[-1]
            neighbour_mean = A / (A.sum(dim=2, keepdim=True) + 1)
            Z = self.gnn_embed[depth](neighbour_mean, X)
            readouts.append(getattr(Z, "amax" if self.readout == "max" else self.readout)(dim=1))
            if depth < len(self.gnn_pool):
                logits = self.gnn_pool[depth](neighbour_mean, X)
                logits = balanced(logits, self.rounds, lambda S: S.mean(dim=1, keepdim=True))
                S, L_E = softmax_and_entropy(logits)
                levels.append(Level(S, S.mT @ Z, S.mT @ A @ S, S.mT @ StS @ S, L_E))
                L_LP = L_LP + link_prediction_loss(batch, levels[-1])

        inside: dict[str, Tensor] = {}
        for number, level in enumerate(levels, start=1):
            inside |= {f"assignment_{number}": level.S, f"coarse_{number}": level.A}
        penalty = self.link * L_LP + self.entropy * sum(level.L_E for level in levels)
        return Encoded(torch.cat(readouts, dim=1), penalty, inside)


class EmbeddingGNN(nn.Module):
    """GNN_embed: layers of relu(norm(W [x, Â x])), which see a node and its neighbourhood apart."""

    def __init__(self, inputs: int, width: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(2 * size, width, bias=False), BatchNorm(width), nn.ReLU(inplace=True))
            for size in [inputs] + [width] * (layers - 1)
        )

    def forward(self, A: Sparse | Tensor, X: Tensor) -> Tensor:
        for layer in self.layers:
            X = layer(torch.cat([X, A @ X], dim=-1))
        return X


class PoolingGNN(nn.Module):
    """GNN_pool: each node's logit for each cluster. `smooth` averages them over a hop, so linked nodes agree."""

    def __init__(self, inputs: int, width: int, layers: int, clusters: int, smooth: bool) -> None:
        super().__init__()
        self.gnn, self.smooth = EmbeddingGNN(inputs, width, layers), smooth
        self.logits = nn.Sequential(nn.Linear(width, clusters, bias=False), BatchNorm(clusters))

    def forward(self, A: Sparse | Tensor, X: Tensor) -> Tensor:
        logits = self.logits(self.gnn(A, X))
        return (A @ logits) * SHARPNESS if self.smooth else logits


def balanced(logits: Tensor, rounds: int, use: Callable[[Tensor], Tensor]) -> Tensor:
    """Sinkhorn's iteration: lower each cluster's logits by how much a graph uses it, so that few stay empty."""
    for _ in range(rounds):
        logits = logits - (use(logits.softmax(dim=-1)) + LEAST_USE).log()
    return logits


def balanced_by_graph(logits: Tensor, rounds: int, batch: GraphBatch) -> Tensor:
    """For the input graphs. On a CPU, a kernel takes the same steps."""
    if rounds and logits.is_cpu:
        return logits + batch.per_node(FusedBalancing.apply(logits, batch.offsets, rounds, ENOUGH_USE, LEAST_USE))
    return balanced(logits, rounds, lambda S: batch.graph_means(S).clamp(max=ENOUGH_USE))


def softmax_and_entropy(logits: Tensor) -> tuple[Tensor, Tensor]:
    """S, and L_E: the mean entropy of its rows."""
    log_S = logits.log_softmax(dim=-1)
    S = log_S.exp()
    return S, -(S * log_S).sum(dim=-1).mean()


def link_prediction_loss(batch: GraphBatch, level: Level) -> Tensor:
    """L_LP: the mean of ‖T − SSᵀ‖ / ‖T‖, where T = A + I is the input graph.

    No n × n matrix is formed, since ‖T − SSᵀ‖² = ‖T‖² − 2 tr(SᵀTS) + ‖SᵀS‖².
    """
    T_squared = tensor(batch.adjacency.indptr[batch.offsets] + batch.offsets).diff()
    trace = (level.A + level.StS).diagonal(dim1=1, dim2=2).sum(dim=1)
    return (1 + (level.StS.square().sum(dim=(1, 2)) - 2 * trace) / T_squared).clamp(min=1e-6).sqrt().mean()
