"""`nrl.watch`: one call per epoch shows a training loop live, and leaves an ordinary run."""

import secrets
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, Self

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.errors import InputError, StoreError
from nrl_core.method import MAX_STEPS, Step
from nrl_core.result import Result
from nrl_core.runs import experiment
from nrl_core.runs.imported import LARGEST_VALUE
from nrl_core.runs.replay import principal_view
from nrl_core.runs.request import Request, why_not
from nrl_core.runs.watched import Watched
from nrl_core.storage.live import LiveWriter
from nrl_core.storage.store import Store

MOST_KEPT_BYTES, LEAST_FRAMES = 256_000_000, 4
LIVE_SECONDS, LIVE_SHARE = 0.25, 0.015
"""Live frames are at least this far apart, and take at most this share of her loop's time."""


@dataclass(frozen=True, eq=False)
class Epoch:
    number: int
    vectors: np.ndarray
    loss: float | None
    class_scores: np.ndarray | None


def _copied(values: Any) -> np.ndarray:
    """Her loop may go on to change its array or tensor in place."""
    if hasattr(values, "detach"):
        values = values.detach().float().cpu().numpy()
    return np.array(values, dtype=np.float32)


def _is_usable(epoch: Epoch) -> bool:
    has_finite_scores = epoch.class_scores is None or not np.isnan(epoch.class_scores).any()
    return bool(np.abs(epoch.vectors).max() < LARGEST_VALUE and np.isfinite(epoch.loss or 0) and has_finite_scores)


class Watch:
    run: Result | None = None
    """The saved run, once the `with` block has ended and if anything was logged."""

    def __init__(self, data: Dataset, name: str, options: RunOptions) -> None:
        self._data, self._name, self._options = data, name, options
        self._kept: list[Epoch] = []
        self._last: Epoch | None = None
        self._live: LiveWriter | None = None
        self._axes: np.ndarray | None = None
        self._epochs, self._stride, self._next_frame = 0, 1, 0.0

    def __enter__(self) -> Self:
        with suppress(StoreError):
            self._live = LiveWriter(name=self._name, data=Store().save_data(self._data))
        self._start = time.perf_counter()
        return self

    def _checked(self, vectors: Any, loss: Any, class_scores: Any) -> Epoch:
        data, rows = self._data, self._data.graph.rows
        try:
            scores = None if class_scores is None else _copied(class_scores)
            epoch = Epoch(self._epochs + 1, _copied(vectors), None if loss is None else _copied(loss).item(), scores)
        except (TypeError, ValueError) as error:
            raise InputError("Log arrays or tensors of numbers, and a single number as the loss.") from error
        shape = epoch.vectors.shape
        if len(shape) != 2 or shape[0] != rows or not shape[1] or (self._last and shape != self._last.vectors.shape):
            raise InputError(
                f"The vectors need a row for each of the {rows:,} {data.level}s, and one width; got {shape}."
            )
        classes = len(data.labels.names) if data.labels else 0
        if scores is not None and scores.shape != (rows, classes):
            raise InputError(f"class_scores must be {rows:,} rows by the data's {classes} classes; got {scores.shape}.")
        return epoch

    def log(self, vectors: Any, *, loss: Any = None, class_scores: Any = None) -> None:
        """Call it once per epoch, with a row per node or graph in the data's order. The last call is the result."""
        if not hasattr(self, "_start"):
            raise InputError("Call log inside `with nrl.watch(data) as watch:`.")
        epoch = self._checked(vectors, loss, class_scores)
        self._epochs = epoch.number
        if not _is_usable(epoch):
            return
        self._last = epoch
        if (epoch.number - 1) % self._stride == 0:
            self._kept.append(replace(epoch, class_scores=None))
            # The length of her loop is unknown, so whenever the frames fill up, every second one goes.
            if len(self._kept) >= np.clip(MOST_KEPT_BYTES // epoch.vectors.nbytes, LEAST_FRAMES, MAX_STEPS):
                self._kept, self._stride = self._kept[::2], 2 * self._stride
        if self._live and (now := time.perf_counter()) >= self._next_frame:
            points, self._axes = principal_view(epoch.vectors, self._axes)
            losses = [(each.number, each.loss) for each in (*self._kept, epoch) if each.loss is not None]
            self._live.show(epoch.number, points, np.array(losses, np.float32).reshape(-1, 2))
            self._next_frame = now + max(LIVE_SECONDS, (time.perf_counter() - now) / LIVE_SHARE)

    def _notes(self, last: Epoch, interruption: BaseException | None) -> tuple[str, ...]:
        notes = ["It was trained in Python. No edges were held out from it, so it has no link score."]
        if self._data.labels:
            notes.append("The scores hold only if it learned from the training and validation masks of to_pyg() alone.")
        if interruption:
            notes.append(f"It was cut short after epoch {self._epochs:,} by {type(interruption).__name__}.")
        if last.number < self._epochs:
            notes.append(
                f"Its numbers stopped being finite, so the result is epoch {last.number:,} of {self._epochs:,}."
            )
        return tuple(notes)

    def _save(self, last: Epoch, seconds: float, interruption: BaseException | None) -> Result:
        steps = [
            Step(each.number / last.number, each.vectors, each.loss) for each in self._kept if each.number < last.number
        ]
        steps.append(Step(1, last.vectors, last.loss, last.class_scores, notes=self._notes(last, interruption)))
        tasks = tuple(task for task in ("classify", "cluster") if not why_not(task, self._data))
        request = Request(
            self._data, Watched(epochs=last.number, logged=tuple(steps)), self._options, tasks, secrets.token_hex(8)
        )
        hers = Record(facts={"name": self._name, "training_seconds": seconds})
        return Result.of(Store().save_if_possible(request, Record.merge([experiment.perform(request), hers]), seconds))

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        seconds = time.perf_counter() - vars(self).pop("_start")
        try:
            self.run = self._save(self._last, seconds, error) if self._last else None
        finally:
            if self._live:
                self._live.close(self.run.id if self.run and not self.run.unsaved else None)
            self._kept = []
        if self.run is None and self._epochs:
            warnings.warn("No epoch had finite numbers, so there is no run.", stacklevel=2)
        elif self.run and self.run.unsaved:
            warnings.warn(self.run.unsaved, stacklevel=2)
