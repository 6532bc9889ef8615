"""Imports a library without compiling the kernels that it will never be asked to run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numba
from numba.core import typeinfer

from nrl_core.backends.jit import njit


@contextmanager
def compiling_on_first_use() -> Iterator[None]:
    """Within this, `numba.njit(signature)` compiles that signature at the kernel's first call instead of at once.

    The kernels, their types and their files in numba's cache stay the same, so the library's other users see no change.
    """

    def patient_njit(*given: Any, **options: Any) -> Any:
        if not given or given[0] is None or isinstance(given[0], FunctionType):
            return njit(*given, **options)
        signatures = given[0] if isinstance(given[0], list) else [given[0]]
        return lambda function: _deferred(njit(**options)(function), signatures)

    numba.njit = patient_njit
    try:
        yield
    finally:
        numba.njit = njit


def _deferred(dispatcher: Any, signatures: list[Any]) -> Any:
    def compile_declared(_asked: Any) -> Callable[..., Any]:
        vars(dispatcher).pop("compile", None)
        # As numba does for a kernel that calls itself.
        with typeinfer.register_dispatcher(dispatcher):
            for signature in signatures:
                dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher

    dispatcher.compile = compile_declared
    return dispatcher
