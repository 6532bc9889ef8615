"""The time that work has left, and progress bars for the shell and for notebooks."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float], None]
LEAST_PACED_SECONDS = 0.5


class Pace:
    """Measured over the later half of the time that work has been seen moving, so a slow start soon drops out."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, float]] = deque()
        self._first = 0.0

    def seconds_left(self, progress: float, now: float) -> float | None:
        """None until the pace is known, and once the work is overdue."""
        seen = self._seen
        if progress > (seen[-1][1] if seen else 0):
            self._first = self._first if seen else now
            seen.append((now, progress))
            while len(seen) > 2 and seen[1][0] <= min((self._first + now) / 2, now - LEAST_PACED_SECONDS):
                seen.popleft()
        if not seen or seen[-1][0] - seen[0][0] < LEAST_PACED_SECONDS:
            return None
        (start, before), (latest, done) = seen[0], seen[-1]
        left = (latest - start) * (1 - done) / (done - before) - (now - latest)
        return left if left > 0 else None


@contextmanager
def progress_bar(title: str, *, disable: bool | None = None) -> Iterator[Advance]:
    """By default it shows only on a terminal, and only once the work has lasted a moment."""
    from tqdm import tqdm

    layout = "{desc} {bar} {percentage:3.0f}% {elapsed}{postfix}"
    pace = Pace()
    with tqdm(total=1.0, desc=title, bar_format=layout, leave=False, disable=disable, delay=0.3, miniters=0) as bar:

        def advance(fraction: float) -> None:
            left = pace.seconds_left(fraction, time.monotonic())
            bar.set_postfix_str(f"{bar.format_interval(left + 1)} left" if left else "", refresh=False)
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
