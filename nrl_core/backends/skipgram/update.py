"""Gradient descent on the skip-gram loss. A window's nodes share their targets, which makes it one dense block."""

import math
from typing import Any

import numpy as np

from nrl_core.backends import simd
from nrl_core.backends.jit import inlined, njit
from nrl_core.backends.random_walks import END
from nrl_core.backends.sampling import uniform
from nrl_core.backends.simd import HALF, LANES, NARROW, TILE

MAX_RATE = 0.2
"""A node that occurs several times in a window gets that many times the learning rate, up to this cap."""

# The rows of the scratch matrix. Each input row has HALF columns in it, a tile's targets and then padding.
_SCORES, _ERRORS, _SIGNS = range(3)


@inlined
def _tanh(x: Any) -> Any:
    """A Padé approximant, within 1e-4."""
    x = simd.clip(x, -4.97, 4.97)
    square = x * x
    above = ((square + 378.0) * square + 17325.0) * square + 135135.0
    return x * above / (((square * 28.0 + 3150.0) * square + 62370.0) * square + 135135.0)


@inlined
def _descend(
    inputs: np.ndarray,
    rows: np.ndarray,
    rates: np.ndarray,
    outputs: np.ndarray,
    tile: Any,
    work: np.ndarray,
    later_rows: np.ndarray,
    later_tile: Any,
) -> None:
    """One step on -Σ log σ(sign · input · output), over some input rows and a tile of output rows.

    `later_rows` and `later_tile` belong to a coming step, and are prefetched between the updates.
    """
    count, width, signs = len(rows), inputs.shape[1], simd.load(work, _SIGNS, 0)
    for index in range(0, count, 2):
        other = min(index + 1, count - 1)
        first, second = simd.zero_tile(), simd.zero_tile()
        for column in range(0, width, NARROW):
            pair = simd.load_narrow(inputs, rows[index], column), simd.load_narrow(inputs, rows[other], column)
            first, second = simd.add_products(outputs, tile, column, (first, second), pair)
        simd.store(work, _SCORES, index * HALF, simd.totals(first, second))
    for index in range(0, count, 2):
        # sign · σ(-sign · score), written so that a sign of 0 gives 0.
        errors = signs * (0.5 - signs * 0.5 * _tanh(simd.load(work, _SCORES, index * HALF) * 0.5))
        simd.store(work, _ERRORS, index * HALF, errors * simd.halves(rates[index], rates[index + 1]))
    for column in range(0, width, NARROW):
        targets, change = simd.load_narrow(outputs, tile, column), simd.zero_tile()
        if column % LANES == 0:
            simd.prefetch(outputs, later_tile, column)
            for index in range(len(later_rows)):
                simd.prefetch(inputs, later_rows[index], column)
        for index in range(count):
            errors, vector = simd.spread(work, _ERRORS, index * HALF), simd.load_narrow(inputs, rows[index], column)
            change += errors * vector
            simd.store(inputs, rows[index], column, vector + simd.fold(errors * targets))
        simd.add_to(outputs, tile, column, change)


@inlined
def _tile(targets: np.ndarray, token: int, start: int) -> Any:
    row = targets[token, start:]
    return row[0], row[1], row[2], row[3], row[4], row[5]


@inlined
def _window(walk: np.ndarray, place: int, repeats: np.ndarray, rows: np.ndarray, shares: np.ndarray) -> int:
    """Put a window's distinct nodes in `rows` and their counts in `shares`, leaving out the centre at `place`."""
    count = 0
    for near, entry in enumerate(walk):
        node = rows[np.uint32(count)] = np.uint32(entry)
        count += (near != place) & (repeats[node] == 0)
        repeats[node] += near != place
    for index in range(count):
        shares[index] = repeats[rows[index]]
        repeats[rows[index]] = 0
    return count


@inlined
def _loss(work: np.ndarray, shares: np.ndarray) -> float:
    loss = 0.0
    for index, share in enumerate(shares):
        for slot in range(TILE):
            margin = work[_SIGNS, slot] * work[_SCORES, index * HALF + slot]
            loss += share * abs(work[_SIGNS, slot]) * (max(-margin, 0.0) + math.log1p(math.exp(-abs(margin))))
    return loss


@inlined
def _average(inputs: np.ndarray, rows: np.ndarray, shares: np.ndarray, size: int, mean: np.ndarray) -> None:
    """Put the window's mean in the spare input row, and a copy in `mean`."""
    for column in range(0, inputs.shape[1], LANES):
        total = simd.halves(0.0, 0.0)
        for index, row in enumerate(rows):
            total += simd.load(inputs, row, column) * (shares[index] / size)
        simd.store(inputs, len(inputs) - 1, column, total)
        simd.store(mean, 0, column, total)


@inlined
def _update_window(inputs: np.ndarray, rows: np.ndarray, shares: np.ndarray, most: float, mean: np.ndarray) -> None:
    """CBOW's update: add the mean's change to each node of the window, once per occurrence and up to `most` times."""
    for column in range(0, inputs.shape[1], LANES):
        change = simd.load(inputs, len(inputs) - 1, column) - simd.load(mean, 0, column)
        for index, row in enumerate(rows):
            simd.add_to(inputs, row, column, change * min(shares[index], most))


@njit(cache=True, nogil=True, error_model="numpy")
def learn(
    inputs: np.ndarray,
    outputs: np.ndarray,
    walks: np.ndarray,
    targets: np.ndarray,
    signs: np.ndarray,
    repeats: np.ndarray,
    window: int,
    forward: bool,
    cbow: bool,
    grouped: bool,
    first_rate: float,
    last_rate: float,
    measure_every: int,
    state: np.uint64,
) -> tuple[float, float]:
    """One pass of SGD: each window's nodes against its centre's targets. Returns a sampled loss and its pair count.

    `targets` and `signs` have a row per place, in whole tiles. `repeats` is zeroed scratch, a cell per node.
    With `grouped`, a row of `walks` is one ready-made window of `window` nodes, and has one row of targets.
    """
    length, width, room = walks.shape[1], inputs.shape[1], 2 * window + 2
    rows, shares, rates = np.zeros(room, np.uint32), np.zeros(room, np.float32), np.zeros(room, np.float32)
    work, mean = np.zeros((3, room * HALF), np.float32), np.zeros((1, width), np.float32)
    spare, once = np.zeros(1, np.uint32), np.zeros(1, np.float32)
    spare[0], once[0] = len(inputs) - 1, 1
    loss = pairs = 0.0
    unmeasured, fall = 0, (first_rate - last_rate) / len(targets)
    nodes, ahead = walks.reshape(-1), 2 if window > 1 else 6
    for walk in range(len(walks)):
        end = 1 if grouped else length
        while end and walks[walk, end - 1] == END:
            end -= 1
        for place in range(end):
            if grouped:
                low, high, centre, size, token = 0, window, -1, window, walk
                later = (walk + ahead) * length
                later_rows = nodes[later : later + window]
            else:
                # As in word2vec, the window shrinks at random, so that nearer nodes count for more.
                state, chance = uniform(state)
                reach = 1 + int(chance * window)
                low, high = max(place - reach, 0), min(place + 1 + (0 if forward else reach), end)
                centre, size, token = place - low, high - low - 1, walk * length + place
                later = token + window + ahead
                later_rows = nodes[later : later + 1 + forward]
            if not size:
                continue
            count = _window(walks[walk, low:high], centre, repeats, rows, shares)
            if cbow:
                _average(inputs, rows[:count], shares, size, mean)
            updated, weights = (spare[:1], once[:1]) if cbow else (rows[:count], shares[:count])
            for index, weight in enumerate(weights):
                rates[index] = min(weight * (first_rate - fall * token), MAX_RATE)
            for start in range(0, targets.shape[1], TILE):
                if not signs[token, start]:
                    break
                later_tile = _tile(targets, min(token + ahead, len(targets) - 1), start)
                for slot in range(TILE):
                    work[_SIGNS, slot] = work[_SIGNS, HALF + slot] = signs[token, start + slot]
                _descend(inputs, updated, rates, outputs, _tile(targets, token, start), work, later_rows, later_tile)
                later_rows = later_rows[:0]
                if not unmeasured:
                    loss += _loss(work, weights)
            if cbow:
                _update_window(inputs, rows[:count], shares, MAX_RATE / rates[0], mean)
            if not unmeasured:
                pairs += 1 if cbow else size
                unmeasured = measure_every
            unmeasured -= 1
    return loss, pairs
