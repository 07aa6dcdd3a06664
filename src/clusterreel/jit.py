"""The one way to compile a kernel. Importing this loads numba, so do it only when work starts."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads a compiled kernel with numba's runtime alone.

    numba's own cache first readies the whole compiler, which imports scipy.linalg and takes a
    fifth of a second in every process. Compiling readies it anyway when a kernel is not found.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use, cache on disk, and release the GIL.

    There is no fast-math: without it LLVM neither fuses nor reorders floating-point operations,
    so a kernel gives the same bits on every CPU.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _QuickCache(function)
    return cast(F, compiled)


def inline[F: Callable[..., Any]](function: F) -> F:
    """Compile a small helper into the kernels that call it."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))
