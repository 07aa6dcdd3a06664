"""One segment of a GIF: only the frames that change, and only the rectangle that does."""

from fractions import Fraction
from functools import cached_property
from itertools import islice

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext

from clusterreel.render.encode.palette import COLOURS, Colours, Indexer
from clusterreel.render.encode.source import FramePainter, Source

TICKS = 100  # a GIF counts time in hundredths of a second
_FASTEST = 50  # frames a second: players slow down any delay under two ticks
_LONGEST_HOLD = 600 * TICKS  # a delay has 16 bits


def tick_of(frame: int, fps: int) -> int:
    """When a frame appears. Rounding times, not delays, keeps the error from adding up."""
    if fps > _FASTEST:
        return -(-frame * _FASTEST // fps) * (TICKS // _FASTEST)
    return (frame * TICKS + fps // 2) // fps


def configure(codec: VideoCodecContext, size: tuple[int, int]) -> None:
    codec.width, codec.height = size
    codec.pix_fmt, codec.time_base, codec.thread_count = "pal8", Fraction(1, TICKS), 1


class GifWork:
    """Turns a range of frames into (tick, packet) pairs, in any process."""

    def __init__(self, source: Source, palette: Colours) -> None:
        self._source, self._palette = source, palette

    @cached_property
    def _tools(self) -> tuple[FramePainter, Indexer]:
        return self._source.painter(), Indexer(self._palette, self._source.size)

    def __call__(self, frames: range) -> list[tuple[int, bytes]]:
        painter, indexer = self._tools
        codec = av.CodecContext.create("gif", "w")
        configure(codec, self._source.size)
        argb = np.zeros(COLOURS + 1, ">u4")
        argb[:COLOURS] = self._palette | 0xFF000000
        picture = (indexer.indices, argb.view(np.uint8).reshape(-1, 4))
        whole = [(0, 0, *self._source.size)]
        packets: list[tuple[int, bytes]] = []
        for index in self._shown(frames):
            boxes, tick = painter.show(index), tick_of(index, self._source.fps)
            changed = indexer.update(painter.pixels, boxes if packets else whole)
            if changed or not packets or tick % _LONGEST_HOLD == 0:
                frame = av.VideoFrame.from_ndarray(picture, "pal8")
                frame.pts = tick
                (packet,) = codec.encode(frame)
                packets.append((tick, bytes(packet)))
        return packets[1:] if frames.start else packets

    def _shown(self, frames: range) -> list[int]:
        """The frames that have a tick to themselves, after the last such frame before them.

        The encoder sees that one first, so that its packets carry on from the segment before.
        """
        before = islice(filter(self._is_shown, reversed(range(frames.start))), 1)
        return [*before, *filter(self._is_shown, frames)]

    def _is_shown(self, index: int) -> bool:
        return tick_of(index, self._source.fps) < tick_of(index + 1, self._source.fps)
