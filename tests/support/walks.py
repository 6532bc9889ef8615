"""node2vec's step, written out on a dense matrix."""

import numpy as np


def formula(weights, previous, current, p, q):
    """The chance of each next node. A first step has no `previous`."""
    bias = np.ones(len(weights))
    if previous is not None:
        bias[weights[previous] == 0] = 1 / q
        bias[previous] = 1 / p
    return weights[current] * bias / (weights[current] @ bias or 1)
