"""Limits well above real use. Each is checked before the memory for it is taken."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from nrl_core.errors import InputError

LIMITS = {
    "bytes": 1_000_000_000,
    "unpacked bytes": 1_000_000_000,
    "files": 10_000,
    "nodes": 5_000_000,
    "edges": 50_000_000,
    "rows": 50_000_000,
    "columns": 20_000,
    "cells": 200_000_000,
    "vectors to link": 100_000,
    "levels of nesting": 100,
}
_lowered: ContextVar[Mapping[str, int]] = ContextVar("lowered limits")


def limit(what: str) -> int:
    return min(LIMITS[what], _lowered.get({}).get(what, LIMITS[what]))


@contextmanager
def lowered(limits: Mapping[str, int]) -> Iterator[None]:
    """Stricter limits for what is read inside this block, as for a visitor's upload."""
    token = _lowered.set(limits)
    try:
        yield
    finally:
        _lowered.reset(token)


def check_limit(name: str, what: str, count: int) -> None:
    if count > limit(what):
        raise InputError(f"{name} is over the limit of {limit(what):,} {what}.")


def check_shape(name: str, rows: int, columns: int) -> None:
    check_limit(name, "rows", rows)
    check_limit(name, "columns", columns)
    check_limit(name, "cells", rows * columns)
