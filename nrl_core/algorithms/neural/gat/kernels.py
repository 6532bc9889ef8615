"""Attention on a CPU: scores, softmax and the weighted sum, with no table of edges × width.

Each kernel fills a block of rows, and no two blocks write to one place, so any number of threads gives the same sums.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nrl_core.backends import simd
from nrl_core.backends.blocks import empty
from nrl_core.backends.jit import njit
from nrl_core.backends.simd import HALF, LANES
from nrl_core.backends.sparse import Pattern
from nrl_core.base import cores

AHEAD = 8
"""How many edges ahead a sender's row is fetched, since on a large graph it is seldom in the cache."""

_kernel = njit(cache=True, fastmath={"contract", "reassoc", "arcp"}, error_model="numpy", nogil=True)
_index = np.uint64  # An unsigned index needs no check for being negative.


def coefficients_fused(pattern: Pattern, scores: Tensor, slope: float) -> Tensor:
    """The same as `model.coefficients`, with no gradient."""
    attention = empty(len(pattern.columns), scores.shape[2], like=scores)
    given, result = _array(scores), attention.numpy()

    def softmax(block: Block, entries: slice) -> None:
        _shifted_scores(*block, given, np.float32(slope), result)
        np.exp(result[entries], out=result[entries])
        _normalise(*block, result)

    _each_block(pattern, softmax)
    return attention


def attend_fused(messages: Tensor, scores: Tensor, mask: Tensor | None, pattern: Pattern, slope: float) -> Tensor:
    """The same as `model.attend`. Heads are padded so that each half of a vector belongs to one."""
    heads, width = messages.shape[1:]
    padding = -width % (LANES if heads % 2 else HALF)
    padded = functional.pad(messages, (0, padding)) if padding else messages
    result = _Fused.apply(padded.flatten(1), scores, mask, pattern, slope).unflatten(1, (heads, -1))
    return result[..., :width] if padding else result


Block = tuple[np.ndarray, np.ndarray, int, int]
"""A pattern's starts and columns, and the first row and the one after the last."""


def _each_block(pattern: Pattern, work: Callable[[Block, slice], None]) -> None:
    edges = pattern.starts.numpy(), pattern.columns.numpy()
    cores.side_by_side(lambda block: work((*edges, block[0].start, block[0].stop), block[1]), pattern.blocks)


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().contiguous().numpy()


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, messages: Tensor, scores: Tensor, mask: Tensor | None, pattern: Pattern, slope: float
    ) -> Tensor:
        attention = coefficients_fused(pattern, scores, slope)
        shares = attention if mask is None else attention * mask
        sent, weights = _array(messages), shares.numpy()
        result = empty(len(pattern.starts) - 1, messages.shape[1], like=messages)
        heard = result.numpy()
        _each_block(pattern, lambda block, _: _gather(*block, None, weights, sent, heard))
        context.given = pattern, sent, _array(scores), attention.numpy(), weights, np.float32(slope)
        return result

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Any, ...]:
        pattern, messages, scores, attention, shares, slope = context.given
        found = [empty(*each.shape, like=gradient) for each in (messages, scores, attention)]
        of_messages, of_scores, of_edge_scores = (each.numpy() for each in found)
        of_result, (transposed, places) = _array(gradient), pattern.transposed
        of_scores[len(of_result) :] = 0
        places = places.numpy()

        def by_receivers(block: Block, _: slice) -> None:
            _score_gradients(*block, messages, scores, attention, shares, slope, of_result, of_edge_scores, of_scores)

        def by_senders(block: Block, _: slice) -> None:
            _gather(*block, places, shares, of_result, of_messages)
            _sender_totals(*block, places, of_edge_scores, of_scores)

        _each_block(pattern, by_receivers)
        _each_block(transposed, by_senders)
        return found[0], found[1], None, None, None


@_kernel
def _shifted_scores(starts: Any, columns: Any, top: Any, end: Any, scores: Any, slope: Any, result: Any) -> None:
    """Each edge's score, less the highest among its receiver's edges."""
    for row in range(top, end):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for head in range(result.shape[1]):
            own, highest = scores[row, 1, head], np.float32(-np.inf)
            for edge in range(first, last):
                score = scores[_index(columns[edge]), 0, head] + own
                result[edge, head] = score = max(score, slope * score)
                highest = max(highest, score)
            for edge in range(first, last):
                result[edge, head] -= highest


@_kernel
def _normalise(starts: Any, _: Any, top: Any, end: Any, attention: Any) -> None:
    """Scale each receiver's attention to sum to one."""
    for row in range(top, end):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for head in range(attention.shape[1]):
            total = np.float32(0)
            for edge in range(first, last):
                total += attention[edge, head]
            for edge in range(first, last):
                attention[edge, head] /= total


@njit(inline="always")
def _fetch_ahead(rows: Any, columns: Any, edge: Any, column: Any) -> None:
    simd.prefetch(rows, columns[min(edge + _index(AHEAD), _index(len(columns) - 1))], column)


@_kernel
def _gather(starts: Any, columns: Any, top: Any, end: Any, places: Any, shares: Any, rows: Any, result: Any) -> None:
    """Add up the rows that each row lists, by their shares. A transposed pattern has the `places` of its shares."""
    width = rows.shape[1] // shares.shape[1]
    for row in range(top, end):
        for column in range(0, rows.shape[1], LANES):
            left, right = _index(column // width), _index((column + HALF) // width)
            heard = simd.halves(0.0, 0.0)
            for edge in range(_index(starts[row]), _index(starts[row + 1])):
                _fetch_ahead(rows, columns, edge, column)
                at = edge if places is None else _index(places[edge])
                heard += simd.halves(shares[at, left], shares[at, right]) * simd.load(rows, columns[edge], column)
            simd.store(result, row, column, heard)


@_kernel
def _score_gradients(
    starts: Any, columns: Any, top: Any, end: Any, messages: Any, scores: Any, attention: Any, shares: Any, slope: Any,
    of_result: Any, of_edge_scores: Any, of_scores: Any,
) -> None:  # fmt: skip
    """Back through the sum, the softmax and the LeakyReLU, to each edge's score and to its receiver's term."""
    width = messages.shape[1] // shares.shape[1]
    of_edge_scores[starts[top] : starts[end]] = 0
    for row in range(top, end):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for column in range(0, messages.shape[1], LANES):
            left, right = _index(column // width), _index((column + HALF) // width)
            of_row = simd.load(of_result, row, column)
            for edge in range(first, last):
                _fetch_ahead(messages, columns, edge, column)
                of_left, of_right = simd.half_totals(of_row * simd.load(messages, columns[edge], column))
                of_edge_scores[edge, left] += of_left
                of_edge_scores[edge, right] += of_right
        for head in range(shares.shape[1]):
            own, total, of_own = scores[row, 1, head], np.float32(0), np.float32(0)
            for edge in range(first, last):
                of_edge_scores[edge, head] *= shares[edge, head]
                total += of_edge_scores[edge, head]
            for edge in range(first, last):
                # A product in place of a branch, which would be guessed wrong half the time.
                is_rising = np.float32(scores[_index(columns[edge]), 0, head] + own > 0)
                steepness = slope + (np.float32(1) - slope) * is_rising
                change = steepness * (of_edge_scores[edge, head] - attention[edge, head] * total)
                of_edge_scores[edge, head] = change
                of_own += change
            of_scores[row, 1, head] = of_own


@_kernel
def _sender_totals(starts: Any, _: Any, top: Any, end: Any, places: Any, of_edge_scores: Any, of_scores: Any) -> None:
    for row in range(top, end):
        for head in range(of_edge_scores.shape[1]):
            total = np.float32(0)
            for edge in range(_index(starts[row]), _index(starts[row + 1])):
                total += of_edge_scores[_index(places[edge]), head]
            of_scores[row, 0, head] = total
