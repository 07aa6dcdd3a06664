"""Bit counting for kernels."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.extending import intrinsic


def _trailing_zeros(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))  # defined for zero too

    return number(number), emit


trailing_zeros: Callable[[Any], Any] = intrinsic(_trailing_zeros)
