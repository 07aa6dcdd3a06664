"""The kinds of array that the code passes around."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]


def read_only(points: Floats) -> Floats:
    """Points as the one kind of array that kernels see, because numba compiles for each kind."""
    view = np.ascontiguousarray(points, dtype=np.float64).view()
    view.flags.writeable = False
    return view


def digest_of(values: Any) -> str:
    """What stands for a value of each row in a file that may be published."""
    array = np.asarray(values)
    array = np.ascontiguousarray(array.astype(str) if array.dtype == object else array)
    return hashlib.sha256(array.data).hexdigest()
