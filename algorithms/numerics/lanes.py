"""Vector registers for kernels.

LLVM does not keep a block of running sums in registers by itself, and that is most of the speed of
a distance kernel. A `Lanes` value is one short vector, which LLVM maps onto whatever the CPU has.
The functions work only inside kernels, and check no bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.extending import intrinsic, models, register_model

Lanes = Any


def _cpu_features() -> str:
    """Those that numba compiles for: this machine's, unless NUMBA_CPU_FEATURES names others."""
    if (named := config.CPU_FEATURES) is not None:
        return str(named)
    try:
        return str(binding.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot tell on every system
        return ""


# Two registers of float32, so that four running sums fill the CPU's pipelines and none spills.
SINGLES = 32 if "+avx512f" in _cpu_features() else 16
DOUBLES = 8

_VECTORS = {
    types.float32: ir.VectorType(ir.FloatType(), SINGLES),
    types.float64: ir.VectorType(ir.DoubleType(), DOUBLES),
}


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, _VECTORS[kind.dtype])


_operation: Callable[[Callable[..., Any]], Callable[..., Lanes]] = intrinsic


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _VECTORS[array_type.dtype].as_pointer())


@_operation
def load(_: Any, array: Any, index: Any) -> Any:
    """The lanes that start at a flat index of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load(address, align=4, typ=_VECTORS[array.dtype])

    return _LanesType(array.dtype)(array, types.intp), emit


@_operation
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, lanes), emit


@_operation
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start bringing the memory at a flat index into the cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        byte, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        address = builder.bitcast(_address(context, builder, array, *values), byte)
        builder.call(function, [address, number(0), number(3), number(1)])  # read, keep, data

    return types.void(array, types.intp), emit


@_operation
def splat(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, index = _VECTORS[number], ir.IntType(32)
        first = builder.insert_element(vector(ir.Undefined), values[0], index(0))
        return builder.shuffle_vector(first, first, ir.VectorType(index, vector.count)(None))

    return _LanesType(number)(number), emit


@_operation
def add(_: Any, a: Any, b: Any) -> Any:
    return a(a, a), lambda context, builder, signature, values: builder.fadd(*values)


@_operation
def multiply(_: Any, a: Any, b: Any) -> Any:
    return a(a, a), lambda context, builder, signature, values: builder.fmul(*values)


@_operation
def squared_gap(_: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        gap = builder.fsub(*values)
        return builder.fmul(gap, gap)

    return a(a, a), emit


@_operation
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, fused where the CPU can. The last bit varies, so no answer may depend on it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _VECTORS[a.dtype]
        name = f"llvm.fmuladd.v{vector.count}f{a.dtype.bitwidth}"
        kind = ir.FunctionType(vector, [vector] * 3)
        return builder.call(builder.module.declare_intrinsic(name, fnty=kind), values)

    return a(a, a, a), emit


@_operation
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values[:2]), *values[2:])

    return a(a, a, a, a), emit


@_operation
def transpose(
    _: Any, table: Any, rows: Any, first: Any, column: Any, middle: Any, scale: Any, tile: Any
) -> Any:
    """tile[column + j, first + i] = (table[rows[first + i], column + j] - middle[j]) * scale[j].

    For all i and j below DOUBLES, from a float64 table into a float32 tile.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        source, chosen, target = (
            context.make_array(signature.args[i])(context, builder, values[i]) for i in (0, 1, 6)
        )
        first, column, middle, scale = values[2:6]
        narrow, index = ir.VectorType(ir.FloatType(), DOUBLES), first.type

        def cell(array: Any, row: Any, place: Any, vector: Any) -> Any:
            flat = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), place)
            return builder.bitcast(builder.gep(array.data, [flat]), vector.as_pointer())

        lines = []
        for i in range(DOUBLES):
            row = builder.load(builder.gep(chosen.data, [builder.add(first, index(i))]))
            address = cell(source, builder.zext(row, index), column, middle.type)
            line = builder.fsub(builder.load(address, align=4, typ=middle.type), middle)
            lines.append(builder.fptrunc(builder.fmul(line, scale), narrow))
        # Three perfect shuffles transpose eight lines.
        half = DOUBLES // 2
        masks = [
            ir.VectorType(ir.IntType(32), DOUBLES)(
                [start + i // 2 + i % 2 * DOUBLES for i in range(DOUBLES)]
            )
            for start in (0, half)
        ]
        for _ in range(3):
            pairs = zip(lines[:half], lines[half:], strict=True)
            lines = [builder.shuffle_vector(a, b, mask) for a, b in pairs for mask in masks]
        for j, line in enumerate(lines):
            builder.store(line, cell(target, builder.add(column, index(j)), first, narrow), align=4)

    return types.void(table, rows, types.intp, types.intp, middle, scale, tile), emit
