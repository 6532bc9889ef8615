"""Graph embeddings: load, train, project and score. docs/api.md is the manual."""

import importlib
from typing import TYPE_CHECKING, Any

from nrl_core.errors import NrlError
from nrl_core.version import VERSION as __version__

if TYPE_CHECKING:
    from nrl_core.api import embed, layout, load, project, run, sweep, watch

__all__ = ["NrlError", "__version__", "embed", "layout", "load", "project", "run", "sweep", "watch"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'nrl_core' has no attribute {name!r}")
    return getattr(importlib.import_module("nrl_core.api"), name)
