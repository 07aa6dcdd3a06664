"""The H.264 level of a film: what a decoder must manage to play it (Annex A of the standard).

x264 chooses one from the frame size and macroblock rate alone, and goes on if none fits. The bit
rate is known only when the last segment is in, so the level is settled then.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from clusterreel.errors import InputError

_RAW_BYTES = 384  # of a macroblock


class _Level(NamedTuple):
    """A row of table A-1. Every level's picture buffer holds the one frame that we refer to."""

    code: int  # ten times the level
    macroblock_rate: int
    macroblocks: int
    kilobit_rate: int  # no level's coded buffer holds less than a second of this
    compression: int = 2  # the least, for any one frame

    @property
    def fps(self) -> int:
        return 172 if self.code < 60 else 300


_LEVELS = (
    _Level(10, 1_485, 99, 64),
    _Level(11, 3_000, 396, 192),
    _Level(12, 6_000, 396, 384),
    _Level(13, 11_880, 396, 768),
    _Level(20, 11_880, 396, 2_000),
    _Level(21, 19_800, 792, 4_000),
    _Level(22, 20_250, 1_620, 4_000),
    _Level(30, 40_500, 1_620, 10_000),
    _Level(31, 108_000, 3_600, 14_000, 4),
    _Level(32, 216_000, 5_120, 20_000, 4),
    _Level(40, 245_760, 8_192, 20_000, 4),
    _Level(41, 245_760, 8_192, 50_000),
    _Level(42, 522_240, 8_704, 50_000),
    _Level(50, 589_824, 22_080, 135_000),
    _Level(51, 983_040, 36_864, 240_000),
    _Level(52, 2_073_600, 36_864, 240_000),
    _Level(60, 4_177_920, 139_264, 240_000),
    _Level(61, 8_355_840, 139_264, 480_000),
    _Level(62, 16_711_680, 139_264, 800_000),
)


def level_of(size: tuple[int, int], fps: int, lengths: Sequence[int] = (0,)) -> int:
    """The code of the lowest level that allows frames of these lengths in bytes."""
    sides = [math.ceil(side / 16) for side in size]
    area, totals = math.prod(sides), [*[0] * fps, *accumulate(lengths)]
    busiest_second = max(end - start for start, end in zip(totals, totals[fps:], strict=False))
    longest = max(lengths)
    for level in _LEVELS:
        room = _RAW_BYTES / level.compression
        if area > level.macroblocks or max(sides) ** 2 > 8 * level.macroblocks:
            limit = "the frame size", "Choose a smaller size, such as 7680x4320"
        elif fps > (fastest := min(level.macroblock_rate // area, level.fps)):
            limit = "the frame rate", f"At this size, fps can be {fastest} at most"
        elif (
            8 * busiest_second > 1000 * level.kilobit_rate
            or longest > room * level.macroblock_rate / fps
            or lengths[0] > room * max(area, level.macroblock_rate / level.fps)
        ):
            limit = "the bit rate", "Lower the size or fps"
        else:
            return level.code
    raise InputError(
        f"No level of H.264 allows {limit[0]} of this MP4 ({size[0]}x{size[1]} at {fps} fps). "
        f"{limit[1]}."
    )
