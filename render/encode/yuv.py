"""BGRA to limited-range BT.709 with 4:2:0 chroma, in integers, so that every CPU agrees."""

import numpy as np
from numpy.typing import NDArray

from clusterreel.arrays import Bytes
from clusterreel.jit import kernel

# The BT.709 matrix times 219/255 (luma) or 224/255 (chroma), in units of 2^-16. Each chroma row
# sums to zero, so that greys stay grey.
_Y_RED, _Y_GREEN, _Y_BLUE = 11966, 40254, 4064
_U_RED, _U_GREEN, _U_BLUE = -6596, -22188, 28784
_V_RED, _V_GREEN, _V_BLUE = 28784, -26145, -2639
_LUMA_OFFSET = (16 << 16) + (1 << 15)
_CHROMA_OFFSET = (128 << 18) + (1 << 17)  # chroma is a sum over four pixels


@kernel
def update_planes(
    pixels: NDArray[np.uint32],
    y: Bytes,
    u: Bytes,
    v: Bytes,
    left: int,
    top: int,
    right: int,
    bottom: int,
) -> bool:
    """Convert one box with even corners. Return whether any sample changed."""
    changed = np.uint8(0)
    for row in range(top, bottom):
        source, luma = pixels[row, left:right], y[row, left:right]
        for x in range(len(source)):
            red, green, blue = source[x] >> 16 & 255, source[x] >> 8 & 255, source[x] & 255
            total = np.uint32(_Y_RED * red + _Y_GREEN * green + _Y_BLUE * blue + _LUMA_OFFSET)
            sample = np.uint8(total >> 16)
            changed = np.uint8(changed | sample ^ luma[x])
            luma[x] = sample
    for row in range(top // 2, bottom // 2):
        upper, lower = pixels[2 * row, left:right], pixels[2 * row + 1, left:right]
        us, vs = u[row, left // 2 : right // 2], v[row, left // 2 : right // 2]
        for x in range(len(us)):
            a, b, c, d = upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]
            # Red and blue lie 16 bits apart, so one sum serves both.
            ends = np.uint32((a & 0xFF00FF) + (b & 0xFF00FF) + (c & 0xFF00FF) + (d & 0xFF00FF))
            middle = np.uint32((a & 0xFF00) + (b & 0xFF00) + (c & 0xFF00) + (d & 0xFF00))
            red, green, blue = ends >> 16, middle >> 8, ends & 0xFFFF
            u_total = np.uint32(_U_RED * red + _U_GREEN * green + _U_BLUE * blue + _CHROMA_OFFSET)
            v_total = np.uint32(_V_RED * red + _V_GREEN * green + _V_BLUE * blue + _CHROMA_OFFSET)
            new_u, new_v = np.uint8(u_total >> 18), np.uint8(v_total >> 18)
            changed = np.uint8(changed | new_u ^ us[x] | new_v ^ vs[x])
            us[x], vs[x] = new_u, new_v
    return bool(changed)
