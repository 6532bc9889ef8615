"""Progress bars for the shell and for notebooks."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float], None]


@contextmanager
def progress_bar(title: str, *, disable: bool | None = None) -> Iterator[Advance]:
    """By default it shows only on a terminal, and only once the work has lasted a moment."""
    from tqdm import tqdm

    layout = "{desc} {bar} {percentage:3.0f}% {elapsed}<{remaining}"
    with tqdm(total=1.0, desc=title, bar_format=layout, leave=False, disable=disable, delay=0.3, miniters=0) as bar:

        def advance(fraction: float) -> None:
            bar.update(min(fraction, 1) - bar.n)

        yield advance


@contextmanager
def notebook_progress(title: str) -> Iterator[Advance]:
    """A script's output is its own, so the library shows progress only in a notebook."""
    if "ipykernel" in sys.modules:
        with progress_bar(title, disable=False) as advance:
            yield advance
    else:
        yield lambda fraction: None
