"""Attention on a CPU: scores, softmax and the weighted sum, with no table of edges × width.

Each kernel fills a block of rows, and no two blocks write to one place, so any number of threads gives the same sums.
Tables with a column per head are padded to whole half vectors, so that eight heads go at once.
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

STEP = 1e30
"""Times this and clipped, a score gives the steepness of the LeakyReLU."""
AHEAD = 8
"""How many edges ahead a sender's row is fetched, since on a large graph it is seldom in the cache."""

_kernel = njit(cache=True, fastmath={"contract", "reassoc", "arcp"}, error_model="numpy", nogil=True)
_index = np.uint64  # An unsigned index needs no check for being negative.


def coefficients_fused(pattern: Pattern, scores: Tensor, slope: float) -> Tensor:
    """The same as `model.coefficients`, with no gradient."""
    return _softmax(pattern, _heads_padded(scores).flatten(1), slope)[:, : scores.shape[2]]


def attend_fused(messages: Tensor, scores: Tensor, mask: Tensor | None, pattern: Pattern, slope: float) -> Tensor:
    """The same as `model.attend`. Heads are padded so that each half of a vector belongs to one."""
    heads, width = messages.shape[1:]
    padding = -width % (LANES if heads % 2 else HALF)
    padded = functional.pad(messages, (0, padding)) if padding else messages
    per_head = _heads_padded(scores).flatten(1), None if mask is None else _heads_padded(mask)
    result = _Fused.apply(padded, *per_head, pattern, slope)
    return result[..., :width] if padding else result


Block = tuple[np.ndarray, np.ndarray, int, int]
"""A pattern's starts and columns, and the first row and the one after the last."""


def _each_block(pattern: Pattern, work: Callable[[Block, slice], None]) -> None:
    edges = pattern.starts.numpy(), pattern.columns.numpy()
    cores.side_by_side(lambda block: work((*edges, block[0].start, block[0].stop), block[1]), pattern.blocks)


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().contiguous().numpy()


def _heads_padded(table: Tensor) -> Tensor:
    return functional.pad(table, (0, padding)) if (padding := -table.shape[-1] % HALF) else table


def _softmax(pattern: Pattern, scores: Tensor, slope: float) -> Tensor:
    """A row of `scores` has the node's terms as a sender, and then those as a receiver."""
    attention = empty(len(pattern.columns), scores.shape[1] // 2, like=scores)
    given, result = _array(scores), attention.numpy()

    def fill(block: Block, entries: slice) -> None:
        _shifted_scores(*block, given, np.float32(slope), result)
        np.exp(result[entries], out=result[entries])
        _normalise(*block, result)

    _each_block(pattern, fill)
    return attention


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, messages: Tensor, scores: Tensor, mask: Tensor | None, pattern: Pattern, slope: float
    ) -> Tensor:
        attention, width = _softmax(pattern, scores, slope), messages.shape[2]
        sent, shares = _array(messages.flatten(1)), (attention if mask is None else attention * mask).numpy()
        result = empty(len(pattern.starts) - 1, *messages.shape[1:], like=messages)
        heard = result.flatten(1).numpy()
        _each_block(pattern, lambda block, _: _gather(*block, None, shares, sent, width, heard))
        context.given = pattern, sent, _array(scores), attention.numpy(), shares, np.float32(slope)
        return result

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Any, ...]:
        pattern, messages, scores, attention, shares, slope = context.given
        found = [empty(*each.shape, like=gradient) for each in (messages, scores, attention)]
        of_messages, of_scores, of_edges = (each.numpy() for each in found)
        of_result, width = _array(gradient.flatten(1)), gradient.shape[2]
        of_scores[len(of_result) :] = 0
        transposed, places = pattern.transposed[0], pattern.transposed[1].numpy()

        def by_receivers(block: Block, entries: slice) -> None:
            of_edges[entries] = 0
            _share_gradients(*block, messages, of_result, width, of_edges)
            _score_gradients(*block, scores, attention, shares, slope, of_edges, of_scores)

        def by_senders(block: Block, _: slice) -> None:
            _gather(*block, places, shares, of_result, width, of_messages)
            _sender_totals(*block, places, of_edges, of_scores)

        _each_block(pattern, by_receivers)
        _each_block(transposed, by_senders)
        return found[0].unflatten(1, (-1, width)), found[1], None, None, None


@njit(inline="always")
def _fetch_ahead(table: Any, rows: Any, edge: Any, column: Any) -> None:
    simd.prefetch(table, rows[min(edge + _index(AHEAD), _index(len(rows) - 1))], column)


@_kernel
def _shifted_scores(starts: Any, columns: Any, top: Any, end: Any, scores: Any, slope: Any, result: Any) -> None:
    """Each edge's score, less the highest among its receiver's edges."""
    heads = result.shape[1]
    for row in range(top, end):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for head in range(0, heads, HALF):
            own = simd.load_half(scores, row, heads + head)
            highest = own - np.inf
            for edge in range(first, last):
                _fetch_ahead(scores, columns, edge, head)
                score = simd.load_half(scores, columns[edge], head) + own
                score = simd.clip(score, score * slope, np.inf)
                simd.store(result, edge, head, score)
                highest = simd.clip(highest, score, np.inf)
            for edge in range(first, last):
                simd.store(result, edge, head, simd.load_half(result, edge, head) - highest)


@_kernel
def _normalise(starts: Any, _: Any, top: Any, end: Any, attention: Any) -> None:
    """Scale each receiver's attention to sum to one."""
    for row in range(top, end):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for head in range(0, attention.shape[1], HALF):
            total = simd.zero_half()
            for edge in range(first, last):
                total += simd.load_half(attention, edge, head)
            for edge in range(first, last):
                simd.store(attention, edge, head, simd.load_half(attention, edge, head) / total)


@_kernel
def _gather(
    starts: Any, columns: Any, top: Any, end: Any, places: Any, shares: Any, rows: Any, width: Any, result: Any
) -> None:
    """Add up the rows that each row lists, by their shares. A transposed pattern has the `places` of its shares."""
    for row in range(top, end):
        for column in range(0, rows.shape[1], LANES):
            left, right = _index(column // width), _index((column + HALF) // width)
            heard = simd.halves(0.0, 0.0)
            for edge in range(_index(starts[row]), _index(starts[row + 1])):
                _fetch_ahead(rows, columns, edge, column)
                at = _index(edge)
                if places is not None:
                    _fetch_ahead(shares, places, edge, left)
                    at = _index(places[edge])
                heard += simd.halves(shares[at, left], shares[at, right]) * simd.load(rows, columns[edge], column)
            simd.store(result, row, column, heard)


@_kernel
def _share_gradients(
    starts: Any, columns: Any, top: Any, end: Any, messages: Any, of_result: Any, width: Any, of_edges: Any
) -> None:
    """Back through the weighted sum, to each edge's share."""
    for row in range(top, end):
        for column in range(0, messages.shape[1], LANES):
            left, right = _index(column // width), _index((column + HALF) // width)
            of_row = simd.load(of_result, row, column)
            for edge in range(_index(starts[row]), _index(starts[row + 1])):
                _fetch_ahead(messages, columns, edge, column)
                of_left, of_right = simd.half_totals(of_row * simd.load(messages, columns[edge], column))
                of_edges[edge, left] += of_left
                of_edges[edge, right] += of_right


@_kernel
def _score_gradients(
    starts: Any, columns: Any, top: Any, end: Any, scores: Any, attention: Any, shares: Any, slope: Any,
    of_edges: Any, of_scores: Any,
) -> None:  # fmt: skip
    """From there through the softmax and the LeakyReLU, to each edge's score and to its receiver's term."""
    heads = shares.shape[1]
    for row in range(top, end):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for head in range(0, heads, HALF):
            own, total, of_own = simd.load_half(scores, row, heads + head), simd.zero_half(), simd.zero_half()
            for edge in range(first, last):
                _fetch_ahead(scores, columns, edge, head)
                of_log = simd.load_half(of_edges, edge, head) * simd.load_half(shares, edge, head)
                simd.store(of_edges, edge, head, of_log)
                total += of_log
            for edge in range(first, last):
                steepness = simd.clip((simd.load_half(scores, columns[edge], head) + own) * STEP, slope, 1)
                of_softmax = simd.load_half(of_edges, edge, head) - simd.load_half(attention, edge, head) * total
                simd.store(of_edges, edge, head, steepness * of_softmax)
                of_own += steepness * of_softmax
            simd.store(of_scores, row, heads + head, of_own)


@_kernel
def _sender_totals(starts: Any, _: Any, top: Any, end: Any, places: Any, of_edges: Any, of_scores: Any) -> None:
    for row in range(top, end):
        for head in range(0, of_edges.shape[1], HALF):
            total = simd.zero_half()
            for edge in range(_index(starts[row]), _index(starts[row + 1])):
                _fetch_ahead(of_edges, places, edge, head)
                total += simd.load_half(of_edges, places[edge], head)
            simd.store(of_scores, row, head, total)
