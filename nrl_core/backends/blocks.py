"""Torch on several cores, with results that do not depend on how many.

Torch's own threads cut an operation by their number, which changes the order of its sums. Here a tall operation is cut
into blocks of rows by its shape alone, and each block runs on one thread. `torch_in_blocks` does so below autograd, so
a model's code and its gradients need know nothing of it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from math import prod
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from nrl_core.base import cores

BLOCK_VALUES = 2**18
"""A megabyte of floats: about a core's own cache, and far more work than handing it to a thread."""
CACHE_LINE = 64

aten = torch.ops.aten
Piece = TypeVar("Piece")
Result = TypeVar("Result")


def empty(*shape: int, like: Tensor) -> Tensor:
    """From NumPy, which asks Linux for huge pages. Faulting in torch's small ones takes longer than most operations."""
    size = prod(shape) * like.element_size()
    if size < BLOCK_VALUES or not like.is_cpu:
        return like.new_empty(shape)
    memory = np.empty(size + CACHE_LINE, np.uint8)
    return torch.from_numpy(memory[-memory.ctypes.data % CACHE_LINE :][:size]).view(like.dtype).view(shape)


@contextmanager
def one_torch_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def side_by_side(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> list[Result]:
    def alone(piece: Piece) -> Result:
        torch.set_num_threads(1)  # Each thread has its own count.
        return work(piece)

    with one_torch_thread():
        return cores.side_by_side(alone, pieces)


@contextmanager
def torch_in_blocks() -> Iterator[None]:
    with cores.one_blas_thread(), _BlockMode():
        yield


class _BlockMode(TorchDispatchMode):
    """A rule returns None where an operation is too small to cut."""

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # Otherwise its first use imports torch's compiler, which takes seconds.

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        whole = partial(operation, **kwargs or {})
        rule = _RULES.get(operation, _pointwise if torch.Tag.pointwise in operation.tags else None)
        if rule is None or types or any(each.layout != torch.strided for each in args if isinstance(each, Tensor)):
            return whole(*args)
        result = rule(whole, args)
        return whole(*args) if result is None else result


def _cut(args: Sequence[Any], tall: Sequence[int], width: int) -> list[tuple[Any, ...]]:
    """The arguments for each block, where those at the places `tall` have the rows. Empty if there are too few."""
    rows, size = len(args[tall[0]]), max(BLOCK_VALUES // max(width, 1), 1)
    if rows < 2 * size:
        return []
    bare = [each.detach() if isinstance(each, Tensor) else each for each in args]
    count = -(-rows // size)
    return list(zip(*(each.split(size) if at in tall else [each] * count for at, each in enumerate(bare)), strict=True))


def _aligned_blocks(args: Sequence[Any], largest: Tensor) -> list[tuple[Any, ...]]:
    """Cuts the arguments that have the rows of `largest`. The others are broadcast."""
    if largest.numel() < 2 * BLOCK_VALUES:
        return []
    shapes = {at: each.shape for at, each in enumerate(args) if isinstance(each, Tensor)}
    if max(map(len, shapes.values())) > largest.ndim:
        return []
    tall = [at for at, shape in shapes.items() if len(shape) == largest.ndim and shape[0] == len(largest)]
    return _cut(args, tall, largest.numel() // len(largest))


def _stacked(work: Callable[..., Tensor], blocks: list[tuple[Any, ...]], rows: int) -> Tensor:
    first = work(*blocks[0])
    result = empty(rows, *first.shape[1:], like=first)
    places = result.split(len(first))
    side_by_side(lambda at: places[at].copy_(work(*blocks[at]) if at else first), range(len(blocks)))
    return result


def _pointwise(operation: partial[Tensor], args: Sequence[Any]) -> Tensor | None:
    largest = max((each for each in args if isinstance(each, Tensor)), key=Tensor.numel, default=None)
    if largest is None or not (blocks := _aligned_blocks(args, largest)):
        return None
    overload: Any = operation.func
    is_random, has_one_result = torch.Tag.nondeterministic_seeded in overload.tags, len(overload._schema.returns) == 1
    if is_random or not has_one_result or any(isinstance(each, Tensor) for each in operation.keywords.values()):
        return None
    if overload._schema.is_mutable:
        side_by_side(lambda block: operation(*block), blocks)
        return args[0]
    is_transposed = 0 < largest.stride(0) < max(largest.stride())  # The result would then have to be too.
    return None if is_transposed else _stacked(operation, blocks, len(largest))


def _product(operation: partial[Tensor], args: Sequence[Any]) -> Tensor | None:
    """`mm` and `addmm`, on NumPy's BLAS, which is several times quicker than torch's where one side is narrow."""
    *addend, left, right = args
    (rows, inner), columns = left.shape, right.shape[1]
    if left.dtype != torch.float32 or max(left.numel(), right.numel(), rows * columns) < 2 * BLOCK_VALUES:
        return None
    if operation.keywords or (addend and inner > rows):
        return None
    if inner > max(rows, columns):  # A weight's gradient, which sums over the nodes.
        # Each block leaves a sum the size of the weight, so a wide weight has taller blocks.
        width = min(max(rows, columns), BLOCK_VALUES // (8 * min(rows, columns)) + 1)
        blocks = _cut([left.T, right], [0, 1], width)
        parts = cores.side_by_side(lambda block: block[0].numpy().T @ block[1].numpy(), blocks)
        return torch.from_numpy(reduce(np.add, parts)) if parts else None
    result = empty(rows, columns, like=left)
    blocks = _cut([right, left, result, *(each.expand_as(result) for each in addend)], [1, 2, 3], max(inner, columns))

    def multiply(block: tuple[Tensor, ...]) -> None:
        weight, some, product, *added = (each.numpy() for each in block)
        np.matmul(some, weight, out=product)
        for each in added:
            product += each

    cores.side_by_side(multiply, blocks)
    return result if blocks else None


def _chosen_rows(operation: partial[Tensor], args: Sequence[Any]) -> Tensor | None:
    source, axis, rows = args
    blocks = _cut(args, [2], prod(source.shape[1:])) if axis == 0 and rows.ndim else []
    return _stacked(operation, blocks, len(rows)) if blocks else None


_RULES: dict[Any, Callable[[partial[Tensor], Sequence[Any]], Tensor | None]] = {
    aten.mm.default: _product,
    aten.addmm.default: _product,
    aten._to_copy.default: _pointwise,
    aten.index_select.default: _chosen_rows,
    aten.elu_backward.default: _pointwise,
}
