"""Short vectors that stay in registers, for numba kernels.

numba's loop vectoriser cannot hold a block of rows in registers across a loop. These are LLVM's portable vector
types, which it maps to whatever the processor has: AVX-512, AVX2, SSE or NEON. Nothing here checks its bounds.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from nrl_core.backends import jit

LANES = 16
"""Floats in a vector. Rows are padded to a multiple of it."""
TILE = 6
"""Vectors in a tile: a positive and the usual five negatives."""
HALF = LANES // 2
NARROW = LANES if "+avx512f" in jit.processor_features() else HALF
"""Floats in a narrow vector. Two tiles of them fit the processor's registers; wider ones would spill into memory."""

_INT = ir.IntType(32)


def _vector(lanes: int) -> Any:
    return ir.VectorType(ir.FloatType(), lanes)


class SimdVectors(types.Type):
    """One vector or a tile of them. Arithmetic is lane by lane, and repeats a scalar or a lone vector to fit."""

    def __init__(self, count: int, lanes: int = LANES) -> None:
        self.count, self.lanes = count, lanes
        super().__init__(f"Vectors({count}, {lanes})")


@register_model(SimdVectors)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: SimdVectors) -> None:
        super().__init__(manager, kind, ir.ArrayType(_vector(kind.lanes), kind.count))


class _Emitter:
    """Writes the instructions of one operation, whose arguments it holds."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.kinds, self.values = context, builder, signature.args, values
        self.lanes = _lanes(*signature.args, signature.return_type)
        self.vector = _vector(self.lanes)

    def shuffle(self, first: Any, second: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT, len(lanes)), lanes))

    def repeat(self, scalar: Any) -> Any:
        vector = self.builder.insert_element(self.vector(None), scalar, _INT(0))
        return self.shuffle(vector, vector, [0] * self.lanes)

    def vectors(self, argument: int, count: int) -> list[Any]:
        kind, value = self.kinds[argument], self.values[argument]
        if isinstance(kind, SimdVectors):
            return [self.builder.extract_value(value, index % kind.count) for index in range(count)]
        return [self.repeat(self.context.cast(self.builder, value, kind, types.float32))] * count

    def addresses(self, kind: Any = None, shift: int = 0) -> list[Any]:
        """Where the first three arguments point: a matrix, a row or a tuple of rows, and a column."""
        context, builder = self.context, self.builder
        matrix = context.make_array(self.kinds[0])(context, builder, self.values[0])
        several = isinstance(self.kinds[1], types.UniTuple)
        rows = jit.unpack_tuple(builder, self.values[1]) if several else [self.values[1]]
        rows = [context.cast(builder, row, getattr(self.kinds[1], "dtype", self.kinds[1]), types.intp) for row in rows]
        column = context.cast(builder, self.values[2], self.kinds[2], types.intp)
        column = builder.add(column, column.type(shift))
        places = [jit.get_item_pointer(context, builder, self.kinds[0], matrix, [row, column]) for row in rows]
        return [builder.bitcast(place, (kind or self.vector).as_pointer()) for place in places]

    def add(self, first: Any, second: Any) -> Any:
        return self.builder.fadd(first, second, flags=["contract"])


def _operation(result: Any, arguments: tuple[Any, ...], emit: Callable[[_Emitter], Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = emit(_Emitter(context, builder, signature, values))
        return context.get_dummy_value() if result is types.void else jit.pack_array(builder, vectors)

    return result(*arguments), generate


def _count(kind: Any) -> int:
    return getattr(kind, "count", 1)


def _lanes(*kinds: Any) -> int:
    return next((kind.lanes for kind in kinds if isinstance(kind, SimdVectors)), LANES)


def _loaded(code: _Emitter) -> Any:
    return [code.builder.load(address, align=4) for address in code.addresses()]


@intrinsic
def zero_tile(_: Any) -> Any:
    """Of narrow vectors."""
    return _operation(SimdVectors(TILE, NARROW), (), lambda code: [code.vector(None)] * TILE)


@intrinsic
def zero_half(_: Any) -> Any:
    return _operation(SimdVectors(1, HALF), (), lambda code: [code.vector(None)])


@intrinsic
def load(_: Any, matrix: Any, rows: Any, column: Any) -> Any:
    """The vector that starts at a column of a row, or the tile for a tuple of rows."""
    return _operation(SimdVectors(_count(rows)), (matrix, rows, column), _loaded)


@intrinsic
def load_narrow(_: Any, matrix: Any, rows: Any, column: Any) -> Any:
    return _operation(SimdVectors(_count(rows), NARROW), (matrix, rows, column), _loaded)


@intrinsic
def load_half(_: Any, matrix: Any, rows: Any, column: Any) -> Any:
    return _operation(SimdVectors(_count(rows), HALF), (matrix, rows, column), _loaded)


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    def emit(code: _Emitter) -> None:
        code.builder.store(code.vectors(3, 1)[0], code.addresses()[0], align=4)

    return _operation(types.void, (matrix, row, column, vector), emit)


@intrinsic
def add_to(_: Any, matrix: Any, rows: Any, column: Any, vectors: Any) -> Any:
    """Add to the matrix in place, one row after another, so that a repeated row gets each of its shares."""

    def emit(code: _Emitter) -> None:
        for address, vector in zip(code.addresses(), code.vectors(3, _count(rows)), strict=True):
            code.builder.store(code.add(code.builder.load(address, align=4), vector), address, align=4)

    return _operation(types.void, (matrix, rows, column, vectors), emit)


@intrinsic
def add_products(_: Any, matrix: Any, rows: Any, column: Any, sums: Any, vectors: Any) -> Any:
    """sums[i] + tile * vectors[i], for the narrow tile at a column. Its vectors pass through one register in turn."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        code = _Emitter(context, builder, signature, values)
        tiles = [jit.unpack_tuple(builder, each) for each in jit.unpack_tuple(builder, values[3])]
        factors = [builder.extract_value(each, 0) for each in jit.unpack_tuple(builder, values[4])]
        for place, address in enumerate(code.addresses(_vector(NARROW))):
            loaded = builder.load(address, align=4)
            for tile, factor in zip(tiles, factors, strict=True):
                tile[place] = code.add(tile[place], builder.fmul(loaded, factor, flags=["contract"]))
        return jit.pack_array(builder, [jit.pack_array(builder, tile) for tile in tiles])

    return sums(matrix, rows, column, sums, vectors), generate


@intrinsic
def spread(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """A tile whose narrow vector i has matrix[row, column + i] in every lane."""

    def emit(code: _Emitter) -> Any:
        return [code.repeat(code.builder.load(code.addresses(ir.FloatType(), shift)[0])) for shift in range(TILE)]

    return _operation(SimdVectors(TILE, NARROW), (matrix, row, column), emit)


@intrinsic
def prefetch(_: Any, matrix: Any, rows: Any, column: Any) -> Any:
    """Ask for what `load` would read to be brought into the cache."""

    def emit(code: _Emitter) -> None:
        for address in code.addresses(ir.IntType(8)):
            kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
            function = jit.get_or_insert_function(code.builder.module, kind, "llvm.prefetch.p0")
            code.builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return _operation(types.void, (matrix, rows, column), emit)


@intrinsic
def fold(_: Any, tile: Any) -> Any:
    """The sum of a tile's vectors."""
    return _operation(SimdVectors(1, tile.lanes), (tile,), lambda code: [reduce(code.add, code.vectors(0, TILE))])


@intrinsic
def halves(_: Any, first: Any, second: Any) -> Any:
    """A vector with one scalar in its first HALF lanes and another in the rest."""

    def emit(code: _Emitter) -> Any:
        return [code.shuffle(code.vectors(0, 1)[0], code.vectors(1, 1)[0], [0] * HALF + [LANES] * HALF)]

    return _operation(SimdVectors(1), (first, second), emit)


@intrinsic
def half_totals(_: Any, vector: Any) -> Any:
    """The sum of a vector's first HALF lanes, and that of the rest."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        code = _Emitter(context, builder, signature, values)
        (sums,) = code.vectors(0, 1)
        for bit in (1 << power for power in range(HALF.bit_length() - 1)):
            sums = code.add(sums, code.shuffle(sums, sums, [lane ^ bit for lane in range(LANES)]))
        return jit.pack_array(builder, [builder.extract_element(sums, _INT(lane)) for lane in (0, HALF)])

    return types.UniTuple(types.float32, 2)(vector), generate


@intrinsic
def totals(_: Any, first: Any, second: Any) -> Any:
    """The sum over the lanes of each vector: one tile's from lane 0, the other's from lane HALF, and zeros between."""

    def emit(code: _Emitter) -> Any:
        padding, lanes = [code.vector(None)] * (HALF - TILE), code.lanes
        vectors = code.vectors(0, TILE) + padding + code.vectors(1, TILE) + padding
        for bit in (1 << power for power in range(lanes.bit_length() - 1)):
            kept = [lane + lanes if lane & bit else lane for lane in range(lanes)]
            swapped = [(lane ^ bit) + lanes if lane & bit else lane ^ bit for lane in range(lanes)]
            pairs = zip(vectors[::2], vectors[1::2], strict=True)
            vectors = [code.add(code.shuffle(a, b, kept), code.shuffle(a, b, swapped)) for a, b in pairs]
        return [code.shuffle(vectors[0], vectors[-1], list(range(LANES)))]

    return _operation(SimdVectors(1), (first, second), emit)


@intrinsic
def clip(_: Any, vector: Any, low: Any, high: Any) -> Any:
    def emit(code: _Emitter) -> Any:
        (value,), builder = code.vectors(0, 1), code.builder
        for comparison, (limit,) in ((">", code.vectors(1, 1)), ("<", code.vectors(2, 1))):
            value = builder.select(builder.fcmp_ordered(comparison, value, limit), value, limit)
        return [value]

    return _operation(SimdVectors(1, vector.lanes), (vector, low, high), emit)


def _define_arithmetic(symbols: tuple[Any, ...], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        count = max(_count(left), _count(right))

        def emit(code: _Emitter) -> Any:
            pairs = zip(code.vectors(0, count), code.vectors(1, count), strict=True)
            return [getattr(code.builder, instruction)(a, b, flags=["contract"]) for a, b in pairs]

        return _operation(SimdVectors(count, _lanes(left, right)), (left, right), emit)

    def implementation(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        if isinstance(left, SimdVectors) or isinstance(right, SimdVectors):
            return lambda left, right: apply(left, right)
        return None

    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True})(implementation)


_define_arithmetic((operator.add, operator.iadd), "fadd")
_define_arithmetic((operator.sub,), "fsub")
_define_arithmetic((operator.mul,), "fmul")
_define_arithmetic((operator.truediv,), "fdiv")
