"""BGRA to limited-range BT.709 with 4:2:0 chroma, in integers, so that every CPU agrees.

numba widens each result to 64 bits. Narrowing it again at once makes the loops five times as fast,
since a vector instruction then takes more pixels.
"""

from typing import Any

from numpy import uint8, uint32
from numpy.typing import NDArray

from clusterreel.arrays import Bytes
from clusterreel.jit import inline, kernel

# Rows of the BT.709 matrix, times 219/255 for luma and 224/255 for chroma, in units of 2^-16, then
# the offset with half a unit for rounding. Chroma rows sum to zero, so that greys stay grey.
_Y = (11966, 40254, 4064, (16 << 16) + (1 << 15))
_U = (-6596, -22188, 28784, (128 << 18) + (1 << 17))  # applied to the sum of four pixels
_V = (28784, -26145, -2639, (128 << 18) + (1 << 17))


@inline
def _mixed(row: tuple[int, int, int, int], red: Any, green: Any, blue: Any, shift: int) -> uint8:
    total = uint32(uint32(uint32(row[0]) * uint32(red)) + uint32(uint32(row[1]) * uint32(green)))
    total = uint32(uint32(total + uint32(uint32(row[2]) * uint32(blue))) + uint32(row[3]))
    return uint8(total >> uint32(shift))


@kernel
def update_planes(
    pixels: NDArray[uint32],
    y: Bytes,
    u: Bytes,
    v: Bytes,
    left: int,
    top: int,
    right: int,
    bottom: int,
) -> bool:
    """Convert one box with even corners. Return whether any sample changed."""
    changed = uint8(0)
    for row in range(top, bottom):
        here, luma = pixels[row, left:right], y[row, left:right]
        for x in range(len(here)):
            pixel = here[x]
            sample = _mixed(_Y, pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255, 16)
            changed = uint8(changed | uint8(sample ^ luma[x]))
            luma[x] = sample
        if row % 2 == 0:
            continue
        above = pixels[row - 1, left:right]
        us, vs = u[row // 2, left // 2 : right // 2], v[row // 2, left // 2 : right // 2]
        for x in range(len(us)):
            a, b, c, d = above[2 * x], above[2 * x + 1], here[2 * x], here[2 * x + 1]
            # Red and blue lie 16 bits apart, so one sum serves both.
            ends = uint32((a & 0xFF00FF) + (b & 0xFF00FF) + (c & 0xFF00FF) + (d & 0xFF00FF))
            middle = uint32((a & 0xFF00) + (b & 0xFF00) + (c & 0xFF00) + (d & 0xFF00))
            red, green, blue = ends >> 16, middle >> 8, ends & 0xFFFF
            new_u, new_v = _mixed(_U, red, green, blue, 18), _mixed(_V, red, green, blue, 18)
            changed = uint8(changed | uint8(new_u ^ us[x]) | uint8(new_v ^ vs[x]))
            us[x], vs[x] = new_u, new_v
    return bool(changed)
