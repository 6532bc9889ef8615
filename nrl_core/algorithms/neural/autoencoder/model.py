"""An autoencoder of the rows of a matrix."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.neural.shared.layers import Dense
from nrl_core.backends.sparse import as_rows, dropout
from nrl_core.backends.training import Learner, Output
from nrl_core.base.graph import Matrix


class RowAutoencoder(Learner):
    """Dense layers down to a code and back, with the squared error of every entry as the loss."""

    def __init__(self, rows: Matrix, width: int, depth: int, noise: float, sparsity: float) -> None:
        super().__init__()
        self.rows, self.noise, self.sparsity = as_rows(rows), noise, sparsity
        self.energy = float((rows * rows).sum())
        sizes = [rows.shape[1], *[2 * width] * (depth - 1), width]
        self.encoder = nn.ModuleList(Dense(*pair) for pair in pairwise(sizes))
        self.decoder = nn.ModuleList(Dense(*pair) for pair in pairwise(sizes[:0:-1]))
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
