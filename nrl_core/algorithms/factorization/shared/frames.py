"""From the states of a factorisation to the steps of a method."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from nrl_core.errors import TrainingError
from nrl_core.method import MAX_STEPS, Step

Factored = tuple[np.ndarray, float, np.ndarray]
"""G, the loss and H, where X ≈ GH."""
State = tuple[np.ndarray, float | None] | Factored
"""The vectors so far and their loss, with the other factor where it does not follow from them."""


def as_steps(states: Iterable[State], rounds: int, notes: Iterable[str] = ()) -> Iterator[Step]:
    """The untrained state and up to `rounds` more, thinned to MAX_STEPS. The states may end early once settled."""
    shown = set(np.linspace(0, rounds, MAX_STEPS + 1).round().astype(int).tolist())
    for done, state in enumerate(islice(states, rounds + 1)):
        vectors, loss = state[:2]
        if loss is not None and not np.isfinite(loss):
            raise TrainingError("The loss stopped being finite; lower the learning rate or rescale the weights.")
        if done in shown and done < rounds:
            yield Step(done / rounds, vectors.astype(np.float32, order="C"), loss)
    inside = {"right_factor": state[2].astype(np.float32)} if len(state) == 3 else {}
    yield Step(1.0, vectors.astype(np.float32, order="C"), loss, inside=inside, notes=tuple(notes))


def lowered(dimensions: int, most: int) -> tuple[int, list[str]]:
    """The dimensions that can be had, and a note if they are fewer than those asked for."""
    most = max(most, 1)
    notes = [f"Dimensions was lowered from {dimensions} to {most}, the most that this data allows."]
    return (most, notes) if most < dimensions else (dimensions, [])


def untrained(rows: int, dimensions: int, seed: int) -> np.ndarray:
    """Random vectors of length about 0.1."""
    return np.random.default_rng(seed).standard_normal((rows, dimensions), dtype=np.float32) / (10 * dimensions**0.5)
