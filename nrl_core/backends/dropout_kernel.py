"""Dropout of a large tensor on a CPU in one pass, keeping only its random bytes for the gradient."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from nrl_core.backends.blocks import BLOCK_VALUES, empty
from nrl_core.backends.jit import njit
from nrl_core.base import cores


class FusedDropout(torch.autograd.Function):
    """Keeps the values whose byte in `draws` is below `kept`."""

    @staticmethod
    def forward(context: Any, rows: Tensor, draws: Tensor, kept: int) -> Tensor:
        context.given = draws, kept
        return _dropped(rows, draws, kept)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _dropped(gradient, *context.given), None, None


def _dropped(rows: Tensor, draws: Tensor, kept: int) -> Tensor:
    result = empty(*rows.shape, like=rows)
    flat = [each.numpy(force=True).ravel() for each in (rows, draws, result)]
    cores.side_by_side(
        lambda first: _drop(*(each[first : first + BLOCK_VALUES] for each in flat), np.uint8(kept)),
        range(0, rows.numel(), BLOCK_VALUES),
    )
    return result


@njit(cache=True, nogil=True)
def _drop(values: Any, draws: Any, result: Any, kept: Any) -> None:
    scale = np.float32(256 / kept)
    for at in range(len(values)):
        result[at] = values[at] * (scale if draws[at] < kept else np.float32(0))
