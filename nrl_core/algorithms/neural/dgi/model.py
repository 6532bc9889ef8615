"""Deep Graph Infomax: tell the real graph's nodes from those of a copy whose features are shuffled."""

import math
from collections.abc import Iterator

import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.neural.shared.layers import glorot
from nrl_core.backends.sparse import Rows, Sparse, as_rows, dropout
from nrl_core.backends.training import Learner, Output
from nrl_core.base.graph import Matrix


class Infomax(Learner):
    def __init__(
        self, features: Matrix, operator: sparse.csr_array, width: int, hops: int, rate: float, judged_share: float = 1
    ) -> None:
        super().__init__()
        self.judged = math.ceil(judged_share * features.shape[0])
        self.features, self.edges, self.hops, self.rate = as_rows(features), Sparse.of(operator), hops, rate
        self.weight, self.bias = glorot(features.shape[1], width), nn.Parameter(torch.zeros(width))
        self.slope = nn.Parameter(torch.tensor(0.25))
        self.discriminator = glorot(width, width)
        self.averages_first = isinstance(self.features, Tensor) and features.shape[1] < width

    def narrow(self, features: Rows) -> Tensor:
        """X or X W. Averaging and the weights commute, so the averaging is done on whichever is narrower."""
        return features if self.averages_first and isinstance(features, Tensor) else features @ self.weight

    def encode(self, rows: Tensor, nodes: Tensor | None = None) -> Tensor:
        """The vectors of these nodes, or of all."""
        for _ in range(self.hops):
            rows = self.edges @ rows
        if nodes is not None:
            rows = rows.index_select(0, nodes)
        rows = torch.addmm(self.bias, rows, self.weight) if self.averages_first else rows + self.bias
        # A PReLU, written out because torch's own has a slow gradient on a CPU.
        return torch.addcmul(rows, (-rows).relu_(), 1 - self.slope)

    def judge(self, rows: Tensor, nodes: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The discriminator's logit for each node: with its real features, and with everyone's shuffled."""
        # Shuffling the rows of X W is shuffling those of X, for one product in place of two.
        shuffled = rows.index_select(0, torch.randperm(len(rows), device=rows.device))
        real, fake = self.encode(rows, nodes), self.encode(shuffled, nodes)
        probe = self.discriminator @ real.mean(dim=0).sigmoid()
        return real @ probe, fake @ probe

    def losses(self) -> Iterator[Tensor]:
        rows = self.narrow(dropout(self.features, self.rate))
        nodes = torch.randperm(len(rows), device=rows.device)[: self.judged] if self.judged < len(rows) else None
        real, fake = self.judge(rows, nodes)
        yield (functional.softplus(-real).mean() + functional.softplus(fake).mean()) / 2

    def output(self, *, inside: bool = False) -> Output:
        rows = self.narrow(self.features)
        workings = {"realness": torch.stack(self.judge(rows)).sigmoid()} if inside else {}
        return Output(self.encode(rows), inside=workings)
