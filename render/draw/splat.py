"""Kernels that blend dots and segments straight into a cairo surface.

Cairo takes microseconds for each small shape, and these take nanoseconds. Pixels and colours are
32-bit ARGB; `box` is the clip as left, top, right, bottom; an empty `pick` means colour 0.
"""

import math
from typing import Any

import numpy as np

from clusterreel.jit import inline, kernel

_LANES = 0x00FF00FF00FF00FF
_BATCH = 1024
_HALF = 0x0080008000800080


@inline
def _blended(under: Any, color: Any, cover: Any) -> Any:
    """`color` over `under`, with the four channels in the 16-bit lanes of one integer."""
    weight = np.uint64(np.int64(cover * np.float32(color >> 24) * np.float32(256 / 255) + 0.5))
    over, below = np.uint64(color) | np.uint64(0xFF000000), np.uint64(under)
    over = (over | over << np.uint64(24)) & np.uint64(_LANES)
    below = (below | below << np.uint64(24)) & np.uint64(_LANES)
    mixed = (over * weight + below * (np.uint64(256) - weight) + np.uint64(_HALF)) >> np.uint64(8)
    mixed &= np.uint64(_LANES)
    return np.uint32(mixed | mixed >> np.uint64(24))


@inline
def _specks(
    pixels: Any, box: Any, scale: float, xy: Any, radius: Any, colors: Any, pick: Any
) -> None:
    """Dots of one pixel. With no branch to mispredict, as half may be outside a close-up."""
    left, top, right, bottom = box
    area = min(np.float32(math.pi) * radius * radius, np.float32(1))
    kept = np.empty(_BATCH, np.int64)
    for first in range(0, len(xy), _BATCH):
        count = 0
        for i in range(first, min(first + _BATCH, len(xy))):
            x, y = np.float32(xy[i, 0] * scale), np.float32(xy[i, 1] * scale)
            kept[count] = i
            count += (left <= x) & (x < right) & (top <= y) & (y < bottom)
        for i in kept[:count]:
            column = np.uint32(np.float32(xy[i, 0] * scale))
            row = np.uint32(np.float32(xy[i, 1] * scale))
            color = colors[pick[i] if len(pick) else 0]
            pixels[row, column] = _blended(pixels[row, column], color, area)


@kernel
def dots(
    pixels: Any,
    box: Any,
    scale: float,
    xy: Any,
    radii: Any,
    colors: Any,
    pick: Any,
    ring: float,
    edge: int,
) -> None:
    left, top, right, bottom = box
    half, one = np.float32(0.5), np.float32(1)
    rim, hollow = np.float32(1.2 * scale if edge else 0), np.float32(ring * scale)
    if len(radii) == 1 and not hollow and np.float32(radii[0] * scale) <= 0.75:
        _specks(pixels, box, scale, xy, np.float32(radii[0] * scale), colors, pick)
        return
    for i in range(len(xy)):
        color = colors[pick[i] if len(pick) else 0]
        x, y = np.float32(xy[i, 0] * scale), np.float32(xy[i, 1] * scale)
        radius = np.float32(radii[i if len(radii) > 1 else 0] * scale) + hollow * half
        reach = radius + rim + half
        if color >> 24 == 0 or not (left - reach < x < right + reach):
            continue
        if not top - reach < y < bottom + reach:
            continue
        if radius <= 0.75:
            if left <= x < right and top <= y < bottom:
                row, column = np.uint32(y), np.uint32(x)
                area = min(np.float32(math.pi) * radius * radius, one)
                pixels[row, column] = _blended(pixels[row, column], color, area)
            continue
        shown = np.float32(color >> 24) / np.float32(255)
        first, last = max(int(x - reach + half), left), min(int(x + reach + half), right)
        for line in range(max(int(y - reach + half), top), min(int(y + reach + half), bottom)):
            down = np.float32(line) + half - y
            for place in range(first, last):
                across = np.float32(place) + half - x
                inside = radius + half - np.float32(math.sqrt(across * across + down * down))
                value = pixels[np.uint32(line), np.uint32(place)]
                if edge and inside < one:
                    value = _blended(value, edge, max(min(inside + rim, one), one - one) * shown)
                cover = max(min(inside, one), one - one)
                if hollow:
                    cover -= max(min(inside - hollow, one), one - one)
                pixels[np.uint32(line), np.uint32(place)] = _blended(value, color, cover)


@kernel
def segments(
    pixels: Any, box: Any, scale: float, start: Any, end: Any, width: float, colors: Any, pick: Any
) -> None:
    left, top, right, bottom = box
    # A line under one pixel wide is drawn one pixel wide, and fainter.
    strength, reach = min(width * scale, 1.0), max(width * scale, 1.0) / 2 + 0.5
    for i in range(len(start)):
        color = colors[pick[i] if len(pick) else 0]
        x, y = start[i, 0] * scale, start[i, 1] * scale
        dx, dy = end[i, 0] * scale - x, end[i, 1] * scale - y
        length = math.sqrt(dx * dx + dy * dy)
        if color >> 24 == 0 or not 0 < length < math.inf:
            continue
        unit_x, unit_y = dx / length, dy / length
        slope = dx / dy if abs(dy) > 1e-6 else 0.0
        spread = reach / abs(unit_y) if abs(dy) > 1e-6 else math.inf
        low, high = max(x + min(dx, 0.0) - reach, left), min(x + max(dx, 0.0) + reach, right)
        upper, lower = max(y + min(dy, 0.0) - reach, top), min(y + max(dy, 0.0) + reach, bottom)
        if low >= high or upper >= lower:
            continue
        # Every row takes as many pixels, so that the processor can predict the inner loop.
        columns = min(int(min(2 * spread, high - low)) + 1, right - left)
        for row in range(int(upper + 0.5), int(lower + 0.5)):
            down = row + 0.5 - y
            first = min(int(min(max(x + slope * down - spread, low), high) + 0.5), right - columns)
            for column in range(first, first + columns):
                across = column + 0.5 - x
                along, away = across * unit_x + down * unit_y, abs(across * unit_y - down * unit_x)
                if along < 0 or along > length:
                    beyond = along if along < 0 else along - length
                    away = math.sqrt(away * away + beyond * beyond)
                cover = np.float32(max(min(reach - away, 1.0), 0.0) * strength)
                at = np.uint32(row), np.uint32(column)
                pixels[at] = _blended(pixels[at], color, cover)
