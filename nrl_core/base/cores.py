"""Spreads pieces of work over the cores that this process may use. No result may depend on how many those are."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Piece = TypeVar("Piece")
Result = TypeVar("Result")


@cache
def on_machine() -> int:
    import loky

    return int(loky.cpu_count())


_allowance: Callable[[], int] = on_machine


def allow(allowance: Callable[[], int]) -> Callable[[], int]:
    """A worker's share of the cores changes as other work comes and goes, so it is asked for each time.

    Returns the allowance that held until now.
    """
    global _allowance
    before, _allowance = _allowance, allowance
    return before


def available() -> int:
    return max(1, _allowance())


def side_by_side(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> list[Result]:
    """The result of each piece, in order. It gains only where `work` releases the GIL, as `nogil` kernels do."""
    waiting = list(enumerate(pieces))[::-1]
    results: dict[int, Result] = {}

    def drain() -> None:
        while True:
            try:
                index, piece = waiting.pop()
            except IndexError:
                return
            results[index] = work(piece)

    helpers: list[Future[None]] = []
    try:
        helpers.extend(_started(drain) for _ in range(min(available(), len(waiting)) - 1))
        drain()
    finally:
        waiting.clear()
        # A helper that has not started has nothing left to do, and waiting for it could deadlock a nested call.
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[index] for index in sorted(results)]


def _started(work: Callable[[], None]) -> Future[None]:
    try:
        return _threads().submit(work)
    except RuntimeError as error:  # There is no room for a new thread's stack.
        raise MemoryError(str(error)) from error


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(1, on_machine() - 1), "nrl")


@cache
def _blas() -> ThreadpoolController:
    """Looking through the loaded libraries takes longer than a small graph's training."""
    import scipy.linalg  # noqa: F401 (loads SciPy's own BLAS, so that the controller finds it)

    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[Any]:
    """Sums then come in one order, whatever else is running, and parts do not fight over cores."""
    return _blas().limit(limits=1)
