"""The heavy machinery that several families of methods share: numba kernels and torch modules."""

import os


def prepare_process() -> None:
    """For processes of our own, before they import torch."""
    # Without huge pages, a large graph's epoch is mostly page faults.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # threadpoolctl cannot limit Apple's Accelerate. Workers inherit this before they load it.
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
