"""The one way to compile a kernel. Importing this loads numba, so do it only when work starts."""

from collections.abc import Callable
from typing import Any, cast

import numba

from clusterreel.kernel_cache import KernelCache, note_source


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use, cache on disk, and release the GIL.

    There is no fast-math: without it LLVM neither fuses nor reorders floating-point operations,
    so a kernel gives the same bits on every CPU.
    """
    return _compiled(function)


def lean_kernel[F: Callable[..., Any]](function: F) -> F:
    """A kernel that makes and returns no array, and so need not count references to any.

    Counting is atomic, and takes most of the time of a kernel that hands arrays to helpers.
    """
    return _compiled(function, _nrt=False)


def _compiled[F: Callable[..., Any]](function: F, **options: bool) -> F:
    note_source(function)
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    compiled._cache = KernelCache(function, compiled.targetoptions)
    return cast(F, compiled)


def inline[F: Callable[..., Any]](function: F) -> F:
    """Compile a small helper into the kernels that call it."""
    note_source(function)
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))
