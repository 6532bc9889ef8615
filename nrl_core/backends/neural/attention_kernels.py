"""Attention on a CPU: scores, softmax and the weighted sum in one pass, with no table of edges × width."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from nrl_core.backends.jit import njit
from nrl_core.backends.neural.sparse import Pattern

_kernel = njit(cache=True, fastmath={"contract", "reassoc", "arcp"}, error_model="numpy", nogil=True)
_index = np.uint64  # An unsigned index needs no check for being negative.


class FusedAttention(torch.autograd.Function):
    """The same as `attention.attend`."""

    @staticmethod
    def forward(context: Any, messages: Tensor, scores: Tensor, mask: Tensor, pattern: Pattern, slope: float) -> Tensor:
        edges = pattern.starts.numpy(), pattern.columns.numpy()
        arrays = messages.detach().numpy(), scores.detach().numpy(), mask.numpy()
        attention = torch.empty_like(mask)
        _shifted_scores(*edges, arrays[1], np.float32(slope), attention.numpy())
        attention.exp_()
        result = messages.new_zeros(len(edges[0]) - 1, *messages.shape[1:])
        _gather(*edges, arrays[0], arrays[2], attention.numpy(), result.numpy())
        context.given = (*edges, *arrays, attention.numpy(), np.float32(slope))
        return result

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Any, ...]:
        of_messages, of_scores, scratch = (np.zeros_like(array) for array in context.given[2:5])
        _backward(*context.given, gradient.contiguous().numpy(), of_messages, of_scores, scratch)
        return torch.from_numpy(of_messages), torch.from_numpy(of_scores), None, None, None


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
    for row in range(len(starts) - 1):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for head in range(attention.shape[1]):
            total = np.float32(0)
            for edge in range(first, last):
                total += attention[edge, head]
            for edge in range(first, last):
                attention[edge, head] /= total
                sender, share = _index(columns[edge]), attention[edge, head] * mask[edge, head]
                for column in range(messages.shape[2]):
                    result[row, head, column] += share * messages[sender, head, column]


@_kernel
def _backward(
    starts: Any, columns: Any, messages: Any, scores: Any, mask: Any, attention: Any, slope: Any,
    gradient: Any, of_messages: Any, of_scores: Any, of_attention: Any,
) -> None:  # fmt: skip
    for row in range(len(starts) - 1):
        first, last = _index(starts[row]), _index(starts[row + 1])
        for head in range(attention.shape[1]):
            mean = np.float32(0)
            for edge in range(first, last):
                if mask[edge, head]:
                    sender, share = _index(columns[edge]), attention[edge, head] * mask[edge, head]
                    product = np.float32(0)
                    for column in range(messages.shape[2]):
                        product += gradient[row, head, column] * messages[sender, head, column]
                        of_messages[sender, head, column] += share * gradient[row, head, column]
                    of_attention[edge, head] = product * mask[edge, head]
                    mean += share * product
            for edge in range(first, last):
                sender = _index(columns[edge])
                change = attention[edge, head] * (of_attention[edge, head] - mean)
                change *= np.float32(1) if scores[sender, 0, head] + scores[row, 1, head] > 0 else slope
                of_scores[sender, 0, head] += change
                of_scores[row, 1, head] += change
