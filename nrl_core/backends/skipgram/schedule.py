"""Runs a skip-gram model over its batches and reports as it goes."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nrl_core.backends.sampling import stream
from nrl_core.backends.skipgram.model import SkipGram
from nrl_core.base.cores import side_by_side
from nrl_core.errors import TrainingError
from nrl_core.method import MAX_STEPS, Step

MOST_COPIED_ROWS = 2_000_000
"""Each step copies every vector, so a large graph gets fewer steps: about this many rows in all."""
FEWEST_STEPS = 16
LEAST_SHRINKING = 0.05
"""Weight decay touches every row, so it waits until it would take off this share."""


class Advance(NamedTuple):
    """How far training has come, with the summed loss of some pairs since the last advance, and their number."""

    progress: float
    loss: float
    pairs: float


def train(
    model: SkipGram,
    batches: Iterable[np.ndarray],
    total: int,
    learning_rate: float,
    seed: int,
    notes: tuple[str, ...] = (),
) -> Iterator[Step]:
    """Learn batches of `total` walks in all, at a rate that falls evenly to zero."""
    return steps(model.embedding, in_turn(model, batches, total, learning_rate, seed), notes)


def in_turn(
    model: SkipGram, batches: Iterable[np.ndarray], total: int, learning_rate: float, seed: int
) -> Iterator[Advance]:
    """Each batch is made and prepared while the one before it is learnt."""
    random = np.random.default_rng(stream(seed, 4))
    prepared = (model.prepare(walks, int(random.integers(1 << 62))) for walks in batches)
    done, batch = 0, next(prepared, None)
    while batch:
        before, done = done, done + len(batch.walks)
        rates = (learning_rate * (1 - count / total) for count in (before, done))
        work: list[Callable[[], Any]] = [partial(model.learn, batch, *rates), partial(next, prepared, None)]
        measured, batch = side_by_side(operator.call, work)
        yield Advance(done / total, *measured)


def decayed(advances: Iterable[Advance], matrices: list[np.ndarray], strength: float) -> Iterator[Advance]:
    """Weight decay between the advances. It falls with the learning rate, and scales by exp(-strength) in all."""
    applied = 0.0
    for advance in advances:
        due = strength * (1 - (1 - advance.progress) ** 2)
        if due - applied >= LEAST_SHRINKING:
            side_by_side(partial(_scale, math.exp(applied - due)), matrices)
            applied = due
        yield advance


def _scale(factor: float, matrix: np.ndarray) -> None:
    matrix *= factor


def steps(embedding: Callable[[], np.ndarray], advances: Iterable[Advance], notes: tuple[str, ...]) -> Iterator[Step]:
    """The untrained embedding, and then the embedding after some of the advances, with the mean loss in between."""
    step = Step(0.0, embedding())
    least_gap = min(len(step.vectors) / MOST_COPIED_ROWS, 1 / FEWEST_STEPS)
    yield step
    shown, loss, pairs = 0, 0.0, 0.0
    for advance in advances:
        loss, pairs = loss + advance.loss, pairs + advance.pairs
        # The picture changes fastest at first, so the early steps are closer together.
        due = int(math.sqrt(advance.progress) * (MAX_STEPS - 1))
        if due > shown and advance.progress >= min(step.progress + least_gap, 1):
            step = Step(advance.progress, embedding(), loss / pairs if pairs else None, notes=notes)
            if not (math.isfinite(loss) and np.isfinite(step.vectors).all()):
                raise TrainingError("The loss stopped being finite; lower the learning rate.")
            yield step
            shown, loss, pairs = due, 0.0, 0.0
