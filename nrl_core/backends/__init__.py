"""The heavy machinery that several families of methods share: numba kernels and torch modules."""

import os


def use_huge_pages() -> None:
    """For processes of our own, before they import torch. Without it, a large graph's epoch is mostly page faults."""
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
