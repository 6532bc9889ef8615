"""Kipf and Welling's graph autoencoder: a GCN encodes, and the dot product decodes.

1. Z = GCN(X, A); or, in the variational form, μ and log σ come from the GCN and Z = μ + σ ε (their Eq. 1).
2. p(u and v are linked) = sigmoid(z_u · z_v) (Eq. 2).
3. The loss is the cross-entropy on edges and on random pairs, plus KL[q(Z | X, A) ‖ N(0, I)] if variational (Eq. 3).
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nrl_core.algorithms.neural.shared.network import Network
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.sparse import tensor
from nrl_core.backends.training import Learner, Output

MOST_PAIRS = 20_000
"""Edges scored in an epoch, or as many as there are nodes if that is more."""


class EdgeAutoencoder(Learner):
    """The network gives each node a code, or its mean and log deviation; the codes' products should give the edges."""

    def __init__(self, network: Network, field: Field, pairs: np.ndarray, variational: bool) -> None:
        super().__init__()
        self.network, self.field, self.variational = network, field, variational
        self.pairs = tensor(pairs.T.astype(np.int64))

    def losses(self) -> Iterator[Tensor]:
        Z, divergence = self.network(self.field), 0
        nodes, linked = len(Z), self.pairs
        if self.variational:
            mu, log_sigma = Z.chunk(2, dim=1)
            sigma = log_sigma.clamp(max=10).exp()
            Z = mu + sigma * torch.randn_like(mu)
            divergence = ((mu.square() + sigma.square() - 1) / 2 - log_sigma).sum(dim=1).mean() / nodes
        if linked.shape[1] > (most := max(MOST_PAIRS, nodes)):
            linked = linked[:, torch.randint(linked.shape[1], (most,), device=linked.device)]
        z_u, z_v = Z.index_select(0, linked[0]), Z.index_select(0, linked[1])
        z_random = Z.index_select(0, torch.randint_like(linked[0], nodes))
        near, far = (z_u * z_v).sum(dim=1), (z_u * z_random).sum(dim=1)
        yield (functional.softplus(-near) + functional.softplus(far)).sum() / max(len(near), 1) + divergence

    def output(self, *, inside: bool = False) -> Output:
        codes = self.network(self.field)
        workings = self.network.workings(self.field) if inside else {}
        return Output(codes.chunk(2, dim=1)[0] if self.variational else codes, inside=workings)
