"""Autoencoders: of a graph's edges, and of the rows of a matrix."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.neural.shared.layers import Layer
from nrl_core.algorithms.neural.shared.networks import Network
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import as_rows, dropout, tensor
from nrl_core.backends.training import Learner, Output
from nrl_core.base.graph import Matrix

MOST_PAIRS = 20_000
"""Edges scored in an epoch, or as many as there are nodes if that is more."""


class EdgeAutoencoder(Learner):
    """The network gives each node a code, or its mean and log deviation; the codes' products should give the edges."""

    def __init__(self, network: Network, field: Field, pairs: np.ndarray, variational: bool) -> None:
        super().__init__()
        self.network, self.field, self.variational = network, field, variational
        self.pairs = tensor(pairs.T.astype(np.int64))

    def losses(self) -> Iterator[Tensor]:
        codes, divergence = self.network(self.field), 0
        nodes, linked = len(codes), self.pairs
        if self.variational:
            mean, log_deviation = codes.chunk(2, dim=1)
            deviation = log_deviation.clamp(max=10).exp()
            codes = mean + deviation * torch.randn_like(mean)
            divergence = ((mean.square() + deviation.square() - 1) / 2 - log_deviation).sum(dim=1).mean() / nodes
        if linked.shape[1] > (most := max(MOST_PAIRS, nodes)):
            linked = linked[:, torch.randint(linked.shape[1], (most,), device=linked.device)]
        first, second = codes.index_select(0, linked[0]), codes.index_select(0, linked[1])
        other = codes.index_select(0, torch.randint_like(linked[0], nodes))
        near, far = (first * second).sum(dim=1), (first * other).sum(dim=1)
        yield (functional.softplus(-near) + functional.softplus(far)).sum() / max(len(near), 1) + divergence

    def output(self, *, inside: bool = False) -> Output:
        codes = self.network(self.field)
        workings = self.network.workings(self.field) if inside else {}
        return Output(codes.chunk(2, dim=1)[0] if self.variational else codes, inside=workings)


class RowAutoencoder(Learner):
    """Dense layers down to a code and back, with the squared error of every entry as the loss."""

    def __init__(self, rows: Matrix, width: int, depth: int, noise: float, sparsity: float) -> None:
        super().__init__()
        self.rows, self.noise, self.sparsity = as_rows(rows), noise, sparsity
        self.energy = float((rows * rows).sum())
        sizes = [rows.shape[1], *[2 * width] * (depth - 1), width]
        self.encoder = nn.ModuleList(Layer(*pair) for pair in pairwise(sizes))
        self.decoder = nn.ModuleList(Layer(*pair) for pair in pairwise(sizes[:0:-1]))
        self.last = nn.Parameter(torch.zeros(sizes[0], sizes[1] + 1))

    def losses(self) -> Iterator[Tensor]:
        code = _through(self.encoder, dropout(self.rows, self.noise))
        yield self.squared_error(code) / len(code) + self.sparsity * code.abs().sum(dim=1).mean() / code.shape[1] ** 0.5

    def squared_error(self, code: Tensor) -> Tensor:
        """‖H Wᵀ - X‖², expanded so that the reconstruction, which would be nodes × nodes, is never formed."""
        hidden = self._decoded(code)
        own = ((hidden.T @ hidden) * (self.last.T @ self.last)).sum()
        return own - 2 * (hidden * (self.rows @ self.last)).sum() + self.energy

    def output(self, *, inside: bool = False) -> Output:
        code = _through(self.encoder, self.rows)
        return Output(code, inside={"left_factor": self._decoded(code), "right_factor": self.last.T} if inside else {})

    def _decoded(self, code: Tensor) -> Tensor:
        """What the output layer reads, with a column of ones for its bias."""
        return functional.pad(_through(self.decoder, code), (0, 1), value=1)


def _through(layers: nn.ModuleList, rows: Any) -> Tensor:
    for layer in layers:
        rows = layer(rows).tanh()
    return rows
