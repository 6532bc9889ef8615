"""Sorts the pairs of walks into groups: a node, and some of its companions that all lie in one part of the graph.

Nodes are numbered by slot here: its row within its part × the number of parts + its part.
"""

import numpy as np

from nrl_core.backends import simd
from nrl_core.backends.jit import njit
from nrl_core.backends.padding import padded_zeros
from nrl_core.backends.random_walks import END
from nrl_core.backends.sampling import uniform
from nrl_core.backends.simd import LANES

MOST_COMPANIONS = LANES - 1
"""A group fills one cache line. Its last cell counts its companions."""
AHEAD = 6
"""A node's groups are fetched from memory this many turns before they are needed."""


class Grouper:
    """Groups the pairs whose centre lies in one part. A group that is not yet full waits for later walks."""

    def __init__(self, part: int, parts: int, rows: int, window: int, size: int) -> None:
        self.part, self.parts, self.window, self.size = part, parts, window, size
        self._waiting = padded_zeros(rows * parts, LANES).view(np.uint32)

    def add(self, walks: np.ndarray, state: np.uint64) -> None:
        """Add the pairs of these walks. The groups that they fill replace the full ones of the last call."""
        places = np.empty(walks.size + 1, np.uint32)
        places = places[: _places_in_part(walks.ravel(), self.part, self.parts, places)]
        most_pairs = 2 * self.window * len(places)
        room = min(most_pairs, most_pairs // self.size + len(self._waiting))
        self._full = np.empty((room, LANES), np.int32)
        self._centres, tags = np.empty(room, np.int32), np.empty(room, np.uint8)
        count = _fill(
            walks, places, self.window, self.size, self.parts, self._waiting, self._full, self._centres, tags, state
        )
        self._tags = tags[:count]

    def groups(self, part: int) -> tuple[np.ndarray, np.ndarray]:
        """The full groups whose companions lie in a part, in the order of the walks: their rows, and their centres'."""
        chosen = np.flatnonzero(self._tags == part)
        return self._full.take(chosen, axis=0), self._centres.take(chosen)


@njit(cache=True, nogil=True)
def _places_in_part(slots: np.ndarray, part: int, parts: int, places: np.ndarray) -> int:
    count = 0
    for place in range(len(slots)):
        places[np.uint32(count)] = place
        count += (slots[place] != END) & (slots[place] & (parts - 1) == part)
    return count


@njit(cache=True, nogil=True, error_model="numpy")
def _fill(
    walks: np.ndarray,
    places: np.ndarray,
    window: int,
    size: int,
    parts: int,
    waiting: np.ndarray,
    full: np.ndarray,
    centres: np.ndarray,
    tags: np.ndarray,
    state: np.uint64,
) -> int:
    """Add the window around each place to its node's groups, and count those that fill. `tags` gets their parts."""
    slots, length, mask = walks.reshape(-1), np.uint32(walks.shape[1]), parts - 1
    bits, count = int(np.log2(parts) + 0.5), 0
    for index in range(len(places)):
        simd.prefetch(walks, 0, places[min(index + 2 * AHEAD, len(places) - 1)])
        upcoming = slots[places[min(index + AHEAD, len(places) - 1)]] & ~mask
        for part in range(parts):
            simd.prefetch(waiting, upcoming + part, 0)
        place = np.int64(places[index])
        start, first = place - np.uint32(place) % length, slots[np.uint32(place)] & ~mask
        state, chance = uniform(state)
        reach = 1 + int(chance * window)
        low, high = max(place - reach, start), min(place + reach + 1, start + length)
        for near in range(low, high - 1):
            slot = slots[np.uint32(near + (near >= place))]
            if slot == END:
                break
            group = np.uint32(first + (slot & mask))
            held = waiting[group, LANES - 1]
            waiting[group, held], waiting[group, LANES - 1] = slot >> bits, held + 1
            if held + 1 == size:
                simd.store(full, count, 0, simd.load(waiting, group, 0))
                centres[count], tags[count], waiting[group, LANES - 1] = first >> bits, slot & mask, 0
                count += 1
    return count
