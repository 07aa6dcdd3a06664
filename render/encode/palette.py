"""One palette for a whole GIF. A colour always maps to the same entry, so nothing can flicker."""

import numpy as np
from numpy.typing import NDArray

from clusterreel.arrays import Bytes
from clusterreel.jit import inline, kernel
from clusterreel.render.encode.source import Box, Source

Colours = NDArray[np.uint32]  # 0xRRGGBB, with anything in the top byte

# The last entry of a GIF's 256 is transparent, and stands for "as in the frame before".
COLOURS = 255
_SAMPLED_FRAMES = 32
_RGB = 0xFFFFFF


def choose_palette(source: Source) -> Colours:
    """Colours that really occur in evenly spaced frames, so that flat areas come out exact."""
    painter = source.painter()
    found, counts = [], []
    samples = {i * (source.frames - 1) // (_SAMPLED_FRAMES - 1) for i in range(_SAMPLED_FRAMES)}
    for index in sorted(samples):
        painter.show(index)
        words = painter.pixels.view(np.uint32).ravel()
        # Most of a frame is flat, and its runs are far quicker to count than its pixels.
        starts = np.append(0, np.flatnonzero(words[1:] != words[:-1]) + 1)
        colours, which = np.unique(words[starts] & _RGB, return_inverse=True)
        found.append(colours)
        counts.append(np.bincount(which, np.diff(starts, append=len(words))))
    colours, which = np.unique(np.concatenate(found), return_inverse=True)
    # The root keeps a large background from taking all the entries from small, vivid marks.
    weights = np.sqrt(np.bincount(which, np.concatenate(counts)))
    palette = np.empty(COLOURS, np.uint32)
    _pick(colours, weights, np.full(len(colours), 2.0**30), palette)
    return palette


class Indexer:
    """Keeps a frame as indices into a palette."""

    def __init__(self, palette: Colours, size: tuple[int, int]) -> None:
        self.indices = np.zeros(size[::-1], np.uint8)
        self._palette = palette
        # One more than the nearest entry of each 24-bit colour, filled in as colours turn up.
        self._nearest = np.zeros(_RGB + 1, np.uint8)

    def update(self, pixels: Bytes, boxes: list[Box]) -> bool:
        """Return whether any index changed."""
        state = (pixels.view(np.uint32)[..., 0], self._palette, self._nearest, self.indices)
        changes = [_index(*state, *box) for box in boxes]
        return any(changes)


@inline
def _distance(a: int, b: int) -> int:
    """Squared, and weighted roughly as the eye weighs red, green and blue."""
    red = (a >> 16 & 255) - (b >> 16 & 255)
    green = (a >> 8 & 255) - (b >> 8 & 255)
    blue = (a & 255) - (b & 255)
    return 3 * red * red + 4 * green * green + 2 * blue * blue


@kernel
def _pick(
    colours: Colours, weights: NDArray[np.float64], gaps: NDArray[np.float64], palette: Colours
) -> None:
    """Take, again and again, the colour that the entries so far serve worst."""
    for entry in range(len(palette)):
        worst, most = 0, 0.0
        for i in range(len(colours)):
            if weights[i] * gaps[i] > most:
                worst, most = i, weights[i] * gaps[i]
        chosen = palette[entry] = colours[worst]
        for i in range(len(colours)):
            gaps[i] = min(gaps[i], _distance(colours[i], chosen))


@kernel
def _index(
    pixels: Colours,
    palette: Colours,
    nearest: Bytes,
    indices: Bytes,
    left: int,
    top: int,
    right: int,
    bottom: int,
) -> bool:
    changed = False
    for y in range(top, bottom):
        source, target = pixels[y, left:right], indices[y, left:right]
        for x in range(len(source)):
            colour = source[x] & _RGB
            if nearest[colour] == 0:
                best = 1 << 40
                for entry in range(len(palette)):
                    best = min(best, _distance(colour, palette[entry]) << 8 | entry)
                nearest[colour] = (best & 255) + 1
            changed |= target[x] != nearest[colour] - 1
            target[x] = nearest[colour] - 1
    return changed
