"""Attention on a CPU: scores, softmax and the weighted sum in one pass, with no table of edges × width."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nrl_core.backends import simd
from nrl_core.backends.jit import njit
from nrl_core.backends.simd import HALF, LANES
from nrl_core.backends.sparse import Pattern

_kernel = njit(cache=True, fastmath={"contract", "reassoc", "arcp"}, error_model="numpy", nogil=True)
_index = np.uint64  # An unsigned index needs no check for being negative.


def attend_fused(messages: Tensor, scores: Tensor, mask: Tensor, pattern: Pattern, slope: float) -> Tensor:
    """The same as `model.attend`. Heads are padded so that each half of a vector belongs to one."""
    heads, width = messages.shape[1:]
    if padding := -width % (LANES if heads % 2 else HALF):
        messages = functional.pad(messages, (0, padding))
    return _Fused.apply(messages.flatten(1), scores, mask, pattern, slope).unflatten(1, (heads, -1))[..., :width]


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, messages: Tensor, scores: Tensor, mask: Tensor, pattern: Pattern, slope: float) -> Tensor:
        edges = pattern.starts.numpy(), pattern.columns.numpy()
        arrays = messages.detach().contiguous().numpy(), scores.detach().numpy(), mask.numpy()
        attention = torch.empty_like(mask)
        _shifted_scores(*edges, arrays[1], np.float32(slope), attention.numpy())
        attention.exp_()
        result = messages.new_zeros(len(edges[0]) - 1, messages.shape[1])
        _gather(*edges, arrays[0], arrays[2], attention.numpy(), result.numpy())
        context.given = (*edges, *arrays, attention.numpy(), np.float32(slope))
        return result

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Any, ...]:
        # Torch's own memory starts on a cache line, so no vector straddles two.
        found = [torch.zeros(array.shape) for array in context.given[2:5]]
        _backward(*context.given, gradient.contiguous().numpy(), *(each.numpy() for each in found))
        return found[0], found[1], None, None, None


@_kernel
def _shifted_scores(starts: Any, columns: Any, scores: Any, slope: Any, result: Any) -> None:
    """Each edge's score, less the highest among its receiver's edges."""
    for row in range(len(starts) - 1):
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
def _gather(starts: Any, columns: Any, messages: Any, mask: Any, attention: Any, result: Any) -> None:
    """Scale each receiver's attention to sum to one, in place, and add up its messages."""
    width = messages.shape[1] // mask.shape[1]
    for row in range(len(starts) - 1):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for head in range(mask.shape[1]):
            total = np.float32(0)
            for edge in range(first, last):
                total += attention[edge, head]
            for edge in range(first, last):
                attention[edge, head] /= total
        for column in range(0, messages.shape[1], LANES):
            left, right = _index(column // width), _index((column + HALF) // width)
            heard = simd.load(result, row, column)
            for edge in range(first, last):
                heard += _shares(attention, mask, edge, left, right) * simd.load(messages, columns[edge], column)
            simd.store(result, row, column, heard)


@njit(inline="always")
def _shares(attention: Any, mask: Any, edge: Any, left: Any, right: Any) -> Any:
    return simd.halves(attention[edge, left] * mask[edge, left], attention[edge, right] * mask[edge, right])


@_kernel
def _backward(
    starts: Any, columns: Any, messages: Any, scores: Any, mask: Any, attention: Any, slope: Any,
    gradient: Any, of_messages: Any, of_scores: Any, of_log_attention: Any,
) -> None:  # fmt: skip
    width = messages.shape[1] // mask.shape[1]
    for row in range(len(starts) - 1):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for column in range(0, messages.shape[1], LANES):
            left, right = _index(column // width), _index((column + HALF) // width)
            of_row = simd.load(gradient, row, column)
            for edge in range(first, last):
                passed = _shares(attention, mask, edge, left, right) * of_row
                simd.add_to(of_messages, columns[edge], column, passed)
                of_left, of_right = simd.half_totals(passed * simd.load(messages, columns[edge], column))
                of_log_attention[edge, left] += of_left
                of_log_attention[edge, right] += of_right
        for head in range(mask.shape[1]):
            own, total, of_own = scores[row, 1, head], np.float32(0), np.float32(0)
            for edge in range(first, last):
                total += of_log_attention[edge, head]
            for edge in range(first, last):
                sender = _index(columns[edge])
                # A product in place of a branch, which would be guessed wrong half the time.
                steepness = slope + (np.float32(1) - slope) * np.float32(scores[sender, 0, head] + own > 0)
                change = steepness * (of_log_attention[edge, head] - attention[edge, head] * total)
                of_scores[sender, 0, head] += change
                of_own += change
            of_scores[row, 1, head] += of_own
