"""The normalised adjacency by which graph networks pass messages. Free of torch, so that the server can show it."""

import numpy as np
from scipy import sparse


def normalised_adjacency(adjacency: sparse.csr_array, loop: float = 1, left: float = 0.5) -> sparse.csr_array:
    """D^-left (A + loop·I) D^(left-1), in A's dtype. With left = ½ it is a graph convolution, and with 1 a mean."""
    looped = adjacency + loop * sparse.eye_array(adjacency.shape[0], dtype=adjacency.dtype, format="csr")
    degrees = np.add.reduceat(looped.data, looped.indptr[:-1])
    looped.data *= np.repeat(degrees**-left, np.diff(looped.indptr))
    looped.data *= (degrees ** (left - 1))[looped.indices]
    return looped
