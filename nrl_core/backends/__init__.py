"""The heavy machinery that methods import once they run: numba kernels and torch modules."""

import os

# Torch's own switch for huge pages. Without it, a large graph spends most of an epoch on page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
