"""The built-in sets: small, seeded shapes that each show one strength or weakness."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
lazy from numpy.random import Generator

from clusterreel.arrays import Floats, Ints
from clusterreel.errors import OptionError

Sample = tuple[Floats, Ints | None]  # the points, and the class of each: -1 for none

# Shuffled once, so that a film has something to sort.
_SKEWED = (111, 4, 788, 52, 1082, 1, 234, 77, 1004, 5, 724, 123, 43, 1244, 2, 796, 62, 1026, 100)


@dataclass(frozen=True)
class BuiltIn:
    summary: str
    k: int
    n: int
    noise: float | None  # None where noise has no meaning
    draw: Callable[[int, float, Generator], Sample]
    columns: tuple[str, ...] = ("x", "y")
    fixed: tuple[float, ...] = ()  # the values when no size is asked for

    def sample(self, n: int | None, noise: float | None, seed: int | None) -> Sample:
        if noise is not None and self.noise is None:
            raise OptionError("noise", "does not apply to this set, which has no shape to blur.")
        if self.fixed and n is None:
            if seed:
                raise OptionError("data_seed", "needs --n here: without it the values are fixed.")
            return np.array(self.fixed, dtype=np.float64)[:, None], None
        spread = (self.noise or 0.0) if noise is None else noise
        return self.draw(n or self.n, spread, np.random.default_rng(seed or 0))


def _classes(n: int, k: int) -> Ints:
    """Runs of 0, 1, ... k - 1 that are as equal in length as n allows."""
    return np.arange(n) * k // n


def _along(classes: Ints, start: float, stop: float, endpoint: bool = True) -> Floats:
    """Evenly spaced positions along each class's curve."""
    return np.concatenate([np.linspace(start, stop, m, endpoint) for m in np.bincount(classes)])


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _moons(n: int, noise: float, rng: Generator) -> tuple[Floats, Ints]:
    classes = _classes(n, 2)
    arcs = _polar(1.0, _along(classes, 0, np.pi))
    points = np.where(classes[:, None] == 0, arcs, (1.0, 0.5) - arcs)
    return points + rng.uniform(-noise, noise, (n, 2)), classes


def _bridged(n: int, noise: float, rng: Generator) -> Sample:
    length = min(max(n // 28, 3), n - 1)
    moons, classes = _moons(n - length, noise, rng)
    # From the upper moon's tip down to the lower moon. The sway stays below the spacing, so each
    # point of the neck is always among the nearest neighbours of the next.
    heights = np.linspace(0, -0.5, length + 2)[1:-1]
    sway = min(noise, 0.15 / (length + 1))
    neck = np.column_stack([1 + rng.uniform(-sway, sway, length), heights])
    return np.vstack([moons, neck]), np.concatenate([classes, np.full(length, -1)])


def _speckled(n: int, noise: float, rng: Generator) -> Sample:
    specks = n // 10
    moons, classes = _moons(n - specks, 0, rng)
    moons += rng.normal(0, noise, moons.shape)
    strays = rng.uniform((-1.4, -0.8), (2.4, 1.3), (specks, 2))
    return np.vstack([moons, strays]), np.concatenate([classes, np.full(specks, -1)])


def _densities(n: int, noise: float, rng: Generator) -> Sample:
    """The tight clumps lie closer to each other than the loose cloud's points lie to theirs."""
    specks = n // 14
    classes = _classes(n - specks, 3)
    centers = np.array([(-1.48, 0.17), (-1.12, -0.15), (0.85, 0.0)])
    spreads = noise * np.array([1, 1, 7])[classes, None]
    clumps = centers[classes] + spreads * rng.normal(size=(n - specks, 2))
    strays = rng.uniform((-2.0, -1.3), (2.2, 1.3), (specks, 2))
    return np.vstack([clumps, strays]), np.concatenate([classes, np.full(specks, -1)])


def _blobs(n: int, noise: float, rng: Generator) -> Sample:
    classes = _classes(n, 3)
    # One stands off, so that a bad start can spend two centres on it and stay stuck.
    centers = np.array([(-1.0, -0.35), (0.0, 0.45), (1.6, -0.35)])
    return centers[classes] + rng.normal(0, noise, (n, 2)), classes


def _circles(n: int, noise: float, rng: Generator) -> Sample:
    classes = np.minimum(_classes(n, 3) // 2, 1)  # twice as many outside, for an equal spacing
    points = _polar(1 - classes / 2, _along(classes, 0, 2 * np.pi, endpoint=False))
    return points + rng.uniform(-noise, noise, (n, 2)), classes


def _spirals(n: int, noise: float, rng: Generator) -> Sample:
    classes = _classes(n, 2)
    radius = np.sqrt(_along(classes, 0.03, 1))  # the root spaces points evenly along an arm
    points = _polar(radius, 2.75 * np.pi * radius + np.pi * classes)
    return points + rng.uniform(-noise, noise, (n, 2)), classes


def _unequal(n: int, noise: float, rng: Generator) -> Sample:
    classes = np.maximum(_classes(n, 5) - 2, 0)  # the wide blob has three fifths
    centers = np.array([(0.0, 0.0), (-1.55, 0.6), (1.55, 0.6)])
    spreads = noise * np.array([4.6, 1, 1])[classes, None]
    return centers[classes] + spreads * rng.normal(size=(n, 2)), classes


def _stretched(n: int, noise: float, rng: Generator) -> Sample:
    classes = _classes(n, 3)
    centers = np.array([(-1.0, 0.1), (0.0, 0.0), (1.0, -0.1)])
    along, across = rng.normal(0, 0.7, (n, 1)), rng.normal(0, noise, (n, 1))
    return centers[classes] + along * (0.8, 0.6) + across * (-0.6, 0.8), classes


def _clumps(n: int, noise: float, rng: Generator) -> Sample:
    classes = _classes(n, 5)
    centers = np.array([(-1.65, -0.5), (-1.05, 0.7), (0.05, -0.6), (0.75, 0.75), (1.7, -0.3)])
    return centers[classes] + rng.normal(0, noise, (n, 2)), classes


def _customers(n: int, noise: float, rng: Generator) -> Sample:
    """Starting out, well paid, and retired. By income alone, the last lie between the others."""
    classes = _classes(n, 3)
    centers = np.array([(33_000, 27), (76_000, 38), (47_000, 67)])
    points = np.abs(centers[classes] + rng.normal(0, noise, (n, 2)) * (10_000, 4.2))
    return np.column_stack([points[:, 0].round(-1), points[:, 1].round(1)]), classes


def _dumbbell(n: int, noise: float, rng: Generator) -> Sample:
    """The bridge's steps are shorter than the way to the stray, so single linkage crosses it."""
    length = n // 9
    stray = np.array([(1.75, -0.75)])[:length]
    classes = _classes(n - length - len(stray), 2)
    radius = np.sqrt(_along(classes, 0.02, 1)) * np.where(classes == 0, 0.62, 0.5)
    ends = np.array([(-1.25, 0.0), (1.2, 0.1)])[classes] + _polar(
        radius, 2.4 * np.arange(len(radius))
    )
    across = np.linspace(-0.68, 0.72, length + 2)[1:-1]
    bridge = np.column_stack([across, 0.05 + 0.1 * np.sin(4 * across)])
    points = np.vstack([ends, bridge, stray]) + rng.uniform(-noise, noise, (n, 2))
    return points, np.concatenate([classes, np.full(length + len(stray), -1)])


def _uniform(n: int, noise: float, rng: Generator) -> Sample:
    return rng.uniform(-1, 1, (n, 2)), None


def _skewed(n: int, noise: float, rng: Generator) -> Sample:
    return rng.lognormal(4.5, 1.0, (n, 1)).round(2), None


SETS = {
    "moons": BuiltIn("Two interlocking half-moons", 2, 220, 0.06, _moons),
    "bridged": BuiltIn("Two moons joined by a thin neck", 2, 228, 0.06, _bridged),
    "speckled": BuiltIn("Two moons among stray points", 2, 330, 0.07, _speckled),
    "densities": BuiltIn("Two tight clumps beside a loose cloud", 3, 150, 0.075, _densities),
    "blobs": BuiltIn("Three round blobs", 3, 1000, 0.22, _blobs),
    "clumps": BuiltIn("Five round clumps, where a bad start sticks", 5, 300, 0.21, _clumps),
    "circles": BuiltIn("One ring inside another", 2, 300, 0.06, _circles),
    "spirals": BuiltIn("Two interleaved spirals", 2, 400, 0.025, _spirals),
    "stretched": BuiltIn("Three long, slanted blobs", 3, 600, 0.1, _stretched),
    "unequal": BuiltIn("One wide blob between two small ones", 3, 500, 0.1, _unequal),
    "customers": BuiltIn(
        "Made-up customers, in unlike units", 3, 240, 1, _customers, ("income ($)", "age (years)")
    ),
    "dumbbell": BuiltIn("Two discs, a thin bridge and one stray", 2, 64, 0.04, _dumbbell),
    "uniform": BuiltIn("Uniform noise with no clusters", 5, 1000, None, _uniform),
    "skewed": BuiltIn("Skewed values in one column", 4, 19, None, _skewed, ("value",), _SKEWED),
}
