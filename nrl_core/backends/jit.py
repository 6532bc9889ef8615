"""Numba's `njit`, with a disk cache whose faults cost a compilation and never a result.

Everything that relies on numba's private parts is here, and tests/backends/test_kernel_cache.py fails if one changes.
Numba itself raises on a damaged cache file, on a full disk, and where no folder can be written, and has no setting for
any of these. Only functions that are decorated through this module are affected.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba import njit as plain_njit
from numba.core import caching, codegen, typeinfer
from numba.core.cgutils import get_item_pointer, get_or_insert_function, pack_array, unpack_tuple

from nrl_core.version import VERSION

__all__ = [
    "files_in_use",
    "get_item_pointer",
    "get_or_insert_function",
    "inlined",
    "lazy_kernels",
    "njit",
    "pack_array",
    "processor_features",
    "unpack_tuple",
]

_used: set["ForgivingCache"] = set()


class ForgivingCache(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.source = Path(function.__code__.co_filename)
        self.is_ours = function.__module__.startswith("nrl_core.")

    def load_overload(self, signature: Any, context: Any) -> Any:
        _used.add(self)
        try:
            return super().load_overload(signature, context)
        except Exception:
            # Unpickling a damaged file can raise anything. An empty index lets the new compilation be saved.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba watches only a kernel's own file, and an upgrade may change what it calls in another.
        key = super()._index_key(signature, codegen)
        return (*key, VERSION) if self.is_ours else key


def _cache_for(function: Callable[..., Any]) -> Any:
    try:
        return ForgivingCache(function)
    except RuntimeError:  # neither the installation nor the user's cache folder can be written
        return caching.NullCache()


def processor_features() -> list[str]:
    """Those that kernels are compiled for, and cached under, such as "+avx2"."""
    chosen = numba.config.CPU_FEATURES
    return str(codegen.get_host_cpu_features() if chosen is None else chosen).split(",")


def files_in_use() -> set[Path]:
    """The compiler, the sources and the cache files behind the kernels that this process has used."""
    found = {Path(numba.__file__)}
    for cache in list(_used):
        folder, stem = Path(cache.cache_path), cache._impl.filename_base
        found |= {cache.source, folder / f"{stem}.nbi", *folder.glob(f"{stem}.*.nbc")}
    return found


def njit(target: Any = None, *, cache: bool = False, **options: Any) -> Any:
    """As numba's, except that declared signatures are compiled at the kernel's first call instead of at once."""
    if not isinstance(target, FunctionType):
        return partial(_kernel, signatures=target, cache=cache, options=options)
    return _kernel(target, None, cache, options)


inlined = plain_njit(forceinline=True, error_model="numpy", _nrt=False)
"""For the pieces of an inner loop. They may not allocate, and in return count no references to their arrays."""


def _kernel(function: FunctionType, signatures: Any, cache: bool, options: dict[str, Any]) -> Any:
    dispatcher = plain_njit(**options)(function)
    if cache:
        dispatcher._cache = _cache_for(function)

    def compile_declared(_asked: Any) -> Any:
        vars(dispatcher).pop("compile", None)
        # As numba does for a kernel that calls itself.
        with typeinfer.register_dispatcher(dispatcher):
            for signature in signatures if isinstance(signatures, list) else [signatures]:
                dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher

    if signatures is not None:
        dispatcher.compile = compile_declared
    return dispatcher


@contextmanager
def lazy_kernels(*packages: str) -> Iterator[None]:
    """While these packages are imported, their `numba.njit` is ours. That of all other code stays numba's.

    Their kernels, types and files in numba's cache stay the same, so their other users get the same results.
    """
    before = numba.njit

    def by_package(target: Any = None, **options: Any) -> Any:
        def decorate(function: Any, signatures: Any = target) -> Any:
            is_lazy = isinstance(function, FunctionType) and function.__module__.partition(".")[0] in packages
            return (njit if is_lazy else before)(signatures, **options)(function)

        return decorate(target, None) if isinstance(target, FunctionType) else decorate

    numba.njit = by_package
    try:
        yield
    finally:
        numba.njit = before
