"""Methods from outside the package: those that installed packages offer, and classes that a program hands in."""

import hashlib
import inspect
import logging
import secrets
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from nrl_core.errors import InputError
from nrl_core.method import Info, Method

GROUP = "nrl_explorer.methods"


def checked(kind: Any) -> type[Method]:
    is_method = isinstance(kind, type) and issubclass(kind, Method) and not inspect.isabstract(kind)
    if not (is_method and isinstance(getattr(kind, "info", None), Info)):
        raise InputError("Give an algorithm's name, or a subclass of Method that has `info` and `steps`.")
    return kind


@cache
def installed() -> dict[str, type[Method]]:
    found = {}
    for entry in entry_points(group=GROUP):
        try:
            found[entry.name] = checked(entry.load())
        except Exception as error:  # a stranger's import may raise anything, and must not take our methods with it
            logging.getLogger(__name__).warning("Left out the installed method %s: %s", entry.name, error)
    return found


def is_ours(kind: type) -> bool:
    return kind.__module__.startswith("nrl_core.")


def id_of(kind: type[Any]) -> str:
    """A class that was handed in goes by its title, so that its runs keep a name where it is absent."""
    return next((name for name, each in installed().items() if each is kind), f"{kind.info.title} (your own)")


@cache
def _file_hash(kind: type) -> str:
    return hashlib.sha256(Path(inspect.getfile(kind)).read_bytes()).hexdigest()[:16]


def code_stamp(kind: type[Method]) -> str:
    """Nothing can tell whether a program's own class still calls the same code, so its runs are never reused."""
    if is_ours(kind):
        return ""
    return _file_hash(kind) if kind in installed().values() else secrets.token_hex(8)
