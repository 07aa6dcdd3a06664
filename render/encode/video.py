"""The work of one segment of a video: each frame is drawn once, for the MP4 and the PNGs alike."""

from functools import cached_property

from clusterreel.render.encode.h264 import H264Segment
from clusterreel.render.encode.png import PngSegment
from clusterreel.render.encode.source import FramePainter, Source


class VideoWork:
    """Turns a range of frames into a packet for each, by format, in any process."""

    def __init__(self, source: Source, *, h264: bool, png: bool) -> None:
        self._source, self._h264, self._png = source, h264, png

    @cached_property
    def _painter(self) -> FramePainter:
        return self._source.painter()

    def __call__(self, frames: range) -> dict[str, list[bytes]]:
        size, painter = self._source.size, self._painter
        coders: dict[str, H264Segment | PngSegment] = {}
        if self._h264:
            coders["h264"] = H264Segment(size, self._source.fps, frames.start)
        if self._png:
            coders["png"] = PngSegment(size)
        for index in frames:
            boxes = painter.show(index)
            for coder in coders.values():
                coder.add(painter.pixels, [(0, 0, *size)] if index == frames.start else boxes)
        return {name: coder.packets for name, coder in coders.items()}
