"""DiffPool's balancing kernel against Sinkhorn's iteration as it is written out."""

import numpy as np
import pytest
import torch
from scipy import sparse

from nrl_core.algorithms.pooling.diffpool.model import BALANCING_ROUNDS, ENOUGH_USE, balanced, balanced_by_graph
from nrl_core.algorithms.pooling.shared.batch import GraphBatch


@pytest.mark.parametrize(("clusters", "sharpness"), [(1, 1), (5, 6), (19, 6), (19, 40)])
def test_the_kernel_gives_the_same_assignments_and_gradients(clusters, sharpness):
    random = torch.Generator().manual_seed(0)
    batch = GraphBatch(sparse.csr_array((50, 50)), np.array([1, 9, 40]), torch.zeros(50, 1))
    logits = (sharpness * torch.randn(50, clusters, generator=random)).requires_grad_()
    direction = torch.randn(50, clusters, generator=random)
    written = balanced(logits, BALANCING_ROUNDS, lambda S: batch.graph_means(S).clamp(max=ENOUGH_USE))
    found = [each.softmax(dim=1) for each in (balanced_by_graph(logits, BALANCING_ROUNDS, batch), written)]
    torch.testing.assert_close(*found, atol=1e-4, rtol=1e-3)
    torch.testing.assert_close(*(torch.autograd.grad(S, logits, direction) for S in found), atol=1e-4, rtol=1e-3)
