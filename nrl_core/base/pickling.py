"""Safe pickling for objects that cache values lazily."""

from typing import Any


class Sendable:
    """One thread pickles a job for its worker while the page's thread may be filling a `cached_property`."""

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__.copy()
