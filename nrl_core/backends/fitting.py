"""What every use of a scikit-learn estimator needs around it."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_one_guard = threading.Lock()


@cache
def _thread_pools() -> ThreadpoolController:
    import sklearn  # noqa: F401 (loads its OpenMP library, so that the controller finds it)

    return ThreadpoolController()


@contextmanager
def quiet_fitting() -> Iterator[None]:
    """Fits are cut short on purpose, and BLAS gets one thread so that sums come in one order.

    Both settings belong to the whole process, so only the outermost of nested or side-by-side uses makes them.
    """
    from sklearn.exceptions import ConvergenceWarning

    if not _one_guard.acquire(blocking=False):
        yield
        return
    try:
        with warnings.catch_warnings(), _thread_pools().select(user_api="blas").limit(limits=1):
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            yield
    finally:
        _one_guard.release()


def one_fitting_thread() -> AbstractContextManager[Any]:
    """With more OpenMP threads, the order of k-means' sums varies from run to run. Each thread has its own limit."""
    return _thread_pools().select(user_api="openmp").limit(limits=1)
