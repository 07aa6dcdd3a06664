"""Easing. Time runs from 0 to 1."""

from collections.abc import Callable
from typing import Any

import numpy as np

from clusterreel.arrays import Floats

type Ease = Callable[[float], float]


def linear(t: float) -> float:
    return t


def smooth[T](t: T) -> T:
    """Start and end at rest. Takes a number or an array."""
    x: Any = t
    eased: T = x * x * (3 - 2 * x)
    return eased


def lerp[T](start: T, end: T, t: Any) -> T:
    a: Any = start
    between: T = a + (end - a) * t
    return between


def during(t: float, start: float, end: float) -> float:
    """Progress through the part of time from `start` to `end`."""
    return min(max((t - start) / (end - start), 0.0), 1.0)


def stagger(t: float, order: Floats, each: float = 0.35) -> Floats:
    """The eased progress of things that set off in `order` (0 to 1) and take `each` of the time."""
    return smooth(np.clip((t - order * (1 - each)) / each, 0, 1))


def between(position: float, count: int) -> tuple[int, int, float]:
    """The two of `count` states around a fractional position, and the progress between them."""
    before = min(max(int(position), 0), count - 1)
    after = min(before + 1, count - 1)
    return before, after, min(max(position - before, 0.0), 1.0) if after > before else 0.0


def thinned(count: int, most: int) -> list[int]:
    """At most `most` of `count` indices: all the early ones, then ever fewer, and the last."""
    if count <= most:
        return list(range(count))
    rising = np.round(float(count) ** np.linspace(0, 1, most) - 1).astype(int)
    return [int(i) for i in np.maximum(rising, np.arange(most))]
