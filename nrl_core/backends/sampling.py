"""Random numbers for numba kernels. The state is passed by hand, so no thread or other job can disturb a stream."""

import numpy as np

from nrl_core.backends.jit import njit


def stream(*keys: int) -> np.uint64:
    """The starting state of the stream that these numbers name."""
    return np.random.SeedSequence(keys).generate_state(1, np.uint64)[0]


@njit(cache=True, forceinline=True)
def uniform(state: np.uint64) -> tuple[np.uint64, float]:
    """The next state and a number in [0, 1), by SplitMix64."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@njit(cache=True)
def alias_table(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Vose's table for `draw`: slot i yields i with chance keep[i], and otherwise alias[i]."""
    size = len(weights)
    keep, alias = np.empty(size, np.float64), np.empty(size, np.int32)
    queue = np.empty(size, np.int32)  # Underfull slots fill it from the left, the others from the right.
    total = 0.0
    for weight in weights:
        total += weight
    small, large = 0, size
    for slot in range(size):
        keep[slot], alias[slot] = weights[slot] * (size / total), slot
        if keep[slot] < 1:
            queue[small] = slot
            small += 1
        else:
            large -= 1
            queue[large] = slot
    filled = 0
    while filled < large < size:
        slot, donor = queue[filled], queue[large]
        alias[slot] = donor
        keep[donor] -= 1 - keep[slot]
        if keep[donor] < 1:
            large += 1
        filled += 1
    return keep, alias


@njit(cache=True, forceinline=True)
def draw(keep: np.ndarray, alias: np.ndarray, chance: float) -> int:
    """The item of an `alias_table` that a uniform number picks."""
    spot = chance * len(keep)
    slot = np.uint32(spot)
    other = np.int64(alias[slot])
    return other + (np.int64(slot) - other) * (spot - slot < keep[slot])
