"""Reads visitors' uploads and makes their downloads in a worker, so that the server's process stays small and free."""

import threading
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from nrl_core.datasets.limits import lowered
from nrl_core.errors import InputError
from nrl_core.jobs.fair_queue import Claim
from nrl_core.jobs.hosting.limits import MB, LimitError, Limits
from nrl_core.jobs.pool import Workers
from nrl_core.jobs.worker import explain

MOST_AT_ONCE = 4
UNPACKED_TIMES = 5
"""How much larger than the largest upload an archive's content may be."""

Result = TypeVar("Result")


def _within(limits: Limits, work: Callable[[], Result]) -> Result:
    """Runs in the worker."""
    size = limits.upload_mb * MB
    sizes = {"nodes": limits.nodes, "edges": limits.edges, "cells": size, "unpacked bytes": UNPACKED_TIMES * size}
    with lowered(sizes):
        return work()


class FileTasks:
    def __init__(self, workers: Workers, limits: Limits) -> None:
        self._workers, self._limits = workers, limits
        self._under_way: Counter[str] = Counter()
        self._lock = threading.Lock()

    def perform(self, owner: str, work: Callable[[], Result]) -> Result:
        """Waits for the owner's turn and for the result. Any trouble is an InputError."""
        with self._lock:
            if self._under_way[owner] >= MOST_AT_ONCE:
                raise LimitError("Your other files are still being read or made; try again in a moment.")
            self._under_way[owner] += 1
        try:
            return self._workers.submit_for(Claim(owners=frozenset({owner})), _within, self._limits, work).result()
        except InputError:
            raise
        except Exception as error:
            raise InputError(explain(error)) from error
        finally:
            with self._lock:
                self._under_way -= Counter([owner])
