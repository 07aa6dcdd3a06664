"""What a worker loads while its parent is still fitting: the libraries that are slow to start."""

import av  # noqa: F401
import numpy as np

from clusterreel.arrays import Bytes
from clusterreel.jit import kernel


@kernel
def _first(values: Bytes) -> int:
    return int(values[0])


def warm_up() -> None:
    """numba readies its runtime on the first call of any kernel."""
    _first(np.zeros(1, np.uint8))
