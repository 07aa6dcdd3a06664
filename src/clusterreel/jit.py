"""The one way to compile a kernel. Importing this loads numba, so do it only when work starts."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use, cache on disk, and release the GIL.

    There is no fast-math: without it LLVM neither fuses nor reorders floating-point operations,
    so a kernel gives the same bits on every CPU.
    """
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inline(function: F) -> F:
    """Compile a small helper into the kernels that call it."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))
