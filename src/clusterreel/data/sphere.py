"""Directions and places as unit vectors, whose chords rank pairs as the metric does."""

import math
import re

import numpy as np

from clusterreel.arrays import Floats

KM_PER_DEGREE = 6371.0088 * math.pi / 180  # of arc, at the Earth's mean radius
_KM_IN = frozendict(km=1.0, m=0.001, mi=1.609344)
_LENGTH = re.compile(r"(\d+\.?\d*|\.\d+) ?(km|mi|m)", re.IGNORECASE)


def arc_of(length: str) -> float | None:
    """A length on the Earth, such as "5km", in degrees of arc. None if it is not one."""
    if not (match := _LENGTH.fullmatch(length.strip())):
        return None
    return float(match[1]) * _KM_IN[match[2].lower()] / KM_PER_DEGREE


def lengths(rows: Floats) -> Floats:
    found: Floats = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return found


def directions(rows: Floats) -> Floats:
    """Each row at length 1, or NaN if it is all zeros."""
    # A power of two keeps every digit, and keeps the squares within range.
    largest = np.maximum(rows.max(axis=1), -rows.min(axis=1))
    rows = np.ldexp(rows, -np.frexp(largest)[1][:, None])
    with np.errstate(invalid="ignore"):
        rows /= lengths(rows)[:, None]
    return rows


def vectors(latitudes: Floats, longitudes: Floats) -> Floats:
    """One place has one vector, however its longitude is written, and at the poles too."""
    longitudes = np.where(longitudes >= 180, longitudes - 360, longitudes)
    north, east = np.radians(latitudes), np.radians(longitudes)
    ring = np.where(np.abs(latitudes) == 90, 0, np.cos(north))
    ring[np.abs(latitudes) > 90] = np.nan
    return np.column_stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)])


def places(vectors: Floats, west: float = -180) -> Floats:
    """(n, 2) latitudes and longitudes, the latter in the 360 degrees that begin at `west`."""
    x, y, z = vectors.T
    latitudes, longitudes = np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)])
    return np.column_stack([latitudes, east_of(west, longitudes)])


def east_of(west: float, longitudes: Floats) -> Floats:
    """The longitudes, written within the 360 degrees that begin at `west`."""
    return np.asarray(longitudes - 360 * np.floor((longitudes - west) / 360))


def seam(longitudes: Floats) -> float:
    """The middle of the widest stretch with no place, as the western edge of a map."""
    low, high = float(longitudes.min()), float(longitudes.max())
    if high - low <= 180:
        return (low + high) / 2 - 180
    ordered = np.unique(east_of(low, longitudes))
    gaps = np.diff(ordered, append=low + 360)
    widest = len(gaps) - 1 - int(gaps[::-1].argmax())
    middle = float(ordered[widest] + gaps[widest] / 2)
    return middle - 360 if widest == len(gaps) - 1 or middle >= 180 else middle
