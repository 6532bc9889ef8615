"""Where torch trains: the CPU, unless the graph is large and a GPU proves that it works."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

import torch

from nrl_core.base.graph import Graph
from nrl_core.errors import InputError

CPU, CUDA = torch.device("cpu"), torch.device("cuda")
LEAST_GPU_ELEMENTS = 100_000
"""Of nodes and edges. A smaller graph would wait longer for a CUDA context than for its training."""

_current = ContextVar("device", default=CPU)


def device() -> torch.device:
    """That of the training under way."""
    return _current.get()


@contextmanager
def using(chosen: torch.device) -> Iterator[None]:
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)


@cache
def gpu_fault() -> str | None:
    """Torch lists older cards for which its build has no kernels, so one is tried."""
    try:
        ones = torch.ones(2, 2, device=CUDA)
        (ones @ ones).relu().sum().item()
    except (RuntimeError, AssertionError) as error:  # a CPU build asserts
        return str(error).strip().splitlines()[0].rstrip(".")
    return None


def choose(graph: Graph) -> tuple[torch.device, tuple[str, ...]]:
    """The device, and a note if a GPU was wanted and cannot be used."""
    wish = os.environ.get("NRL_DEVICE", "").lower() or "auto"
    if wish not in ("cpu", "cuda", "auto"):
        raise InputError(f"NRL_DEVICE must be cpu, cuda or auto, not {wish!r}.")
    is_large = graph.nodes + graph.edges >= LEAST_GPU_ELEMENTS
    if wish == "cpu" or (wish == "auto" and not (is_large and torch.cuda.is_available())):
        return CPU, ()
    if fault := gpu_fault():
        return CPU, (f"It trained on the CPU, because the GPU failed a small test: {fault}.",)
    return CUDA, ()
