"""GraphSAGE's unsupervised loss: nodes that meet on a short walk get similar vectors, and random nodes do not."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from nrl_core.algorithms.neural.shared.network import Network
from nrl_core.algorithms.neural.shared.receptive_field import Field
from nrl_core.backends.random_walks import END, Walker
from nrl_core.backends.sparse import tensor
from nrl_core.backends.training import Learner, Output
from nrl_core.base.graph import Matrix

WALK_STEPS = 4
SHARED_NEGATIVES = 64
SHARPNESS = 4
"""The vectors have length 1, so their products are multiplied by this to span the sigmoid."""


class WalkContrast(Learner):
    def __init__(self, network: Network, features: Matrix, operator: sparse.csr_array, negatives: int) -> None:
        super().__init__()
        self.network, self.negatives = network, negatives
        self.whole = Field.whole(features, operator, network.hops)
        between = sparse.csr_array(sparse.triu(operator, 1) + sparse.tril(operator, -1))
        self.walker, self.noise = Walker(between), tensor((np.diff(between.indptr) + 1) ** 0.75)

    def losses(self) -> Iterator[Tensor]:
        vectors = functional.normalize(self.network(self.whole))
        walks = self.walker.walks(np.arange(len(vectors)), WALK_STEPS + 1, int(torch.randint(2**31, ())))
        met = tensor(np.where(walks == END, walks[:, :1], walks)[:, 1:].T.ravel())
        near = (vectors.index_select(0, met).view(WALK_STEPS, *vectors.shape) * vectors).sum(dim=2)
        far = vectors @ vectors.index_select(0, self.noise.multinomial(SHARED_NEGATIVES, replacement=True)).T
        yield (
            functional.softplus(-SHARPNESS * near).mean() + self.negatives * functional.softplus(SHARPNESS * far).mean()
        )

    def output(self, *, inside: bool = False) -> Output:
        return self.output_on(self.whole, inside)

    def output_on(self, field: Field, inside: bool = False) -> Output:
        return Output(functional.normalize(self.network(field)), inside=self.network.workings(field) if inside else {})
