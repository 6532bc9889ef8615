"""Numba's `njit`, with a disk cache whose faults cost a compilation and never a result.

Numba itself raises on a damaged cache file, on a full disk, and where no folder can be written. It has no setting for
any of these, so importing this replaces the cache of every function that is decorated afterwards, UMAP's included.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba import njit
from numba.core import caching, dispatcher

from nrl_core.version import VERSION

__all__ = ["files_in_use", "njit"]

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


def files_in_use() -> set[Path]:
    """The compiler, the sources and the cache files behind the kernels that this process has used."""
    found = {Path(numba.__file__)}
    for cache in list(_used):
        folder, stem = Path(cache.cache_path), cache._impl.filename_base
        found |= {cache.source, folder / f"{stem}.nbi", *folder.glob(f"{stem}.*.nbc")}
    return found


dispatcher.FunctionCache = _cache_for  # type: ignore[attr-defined]
