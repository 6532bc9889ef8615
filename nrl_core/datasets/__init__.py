"""Data in: the catalog of named sets, and the reader for users' own files and objects."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nrl_core.datasets.files import File
    from nrl_core.datasets.formats.detect import graph_likeness
    from nrl_core.datasets.loading import load
    from nrl_core.datasets.options import ReadOptions
    from nrl_core.datasets.reading import Reading, read
    from nrl_core.datasets.vectors import read_vectors

__all__ = ["File", "ReadOptions", "Reading", "graph_likeness", "load", "read", "read_vectors"]
_MODULES = {
    "File": "files",
    "ReadOptions": "options",
    "Reading": "reading",
    "graph_likeness": "formats.detect",
    "load": "loading",
    "read": "reading",
    "read_vectors": "vectors",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that listing the catalog loads neither NumPy nor pandas."""
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
