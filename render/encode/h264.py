"""One segment of H.264, in which a held frame costs neither time nor space.

x264 takes nearly as long over a repeated frame as over a new one, so it is shown only the frames
that differ. A held frame is a ready-made slice that skips every macroblock, which decodes to a copy
of the frame before. The stream has one reference frame and no B-frames, so all that must then be
put right is the four-bit frame number in each slice's header.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import av
import numpy as np
from av.codec.context import Flags
from av.video.codeccontext import VideoCodecContext

from clusterreel.arrays import Bytes
from clusterreel.errors import MachineError
from clusterreel.render.encode.source import Box
from clusterreel.render.encode.yuv import update_planes

CODEC = "libx264"

_X264 = {
    "qp": 23,
    "ipratio": 1,
    "cabac": 1,
    "8x8dct": 1,
    "psy": 0,
    "chroma-me": 0,
    "keyint": "infinite",
    "force-cfr": 1,  # a packet comes out for each frame that goes in, with no delay
    "cpu-independent": 1,
    "chromaloc": 1,  # chroma is the mean of four pixels, so it lies between them
}
_BT709, _LIMITED_RANGE = 1, 1
# A start code, then a reference slice of type P that begins at macroblock 0. The frame number
# follows at once, as the last bit here and the first three of the next byte.
_P_SLICE = b"\0\0\0\1\x41\x9a"


def configure(codec: VideoCodecContext, size: tuple[int, int], fps: int) -> None:
    """Give an encoder the settings that all segments, and the file's header, must share."""
    codec.width, codec.height = size
    codec.pix_fmt = "yuv420p"
    codec.time_base, codec.framerate = Fraction(1, fps), Fraction(fps)
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    codec.color_range = _LIMITED_RANGE
    codec.thread_count = 1
    codec.flags |= Flags.global_header
    parameters = ":".join(f"{name}={value}" for name, value in _X264.items())
    codec.options = {"preset": "ultrafast", "x264-params": parameters}


class H264Segment:
    """Gathers a packet for each frame. The first is a key frame, and needs a box of the whole."""

    def __init__(self, size: tuple[int, int], fps: int) -> None:
        self.packets: list[bytes] = []
        self._repeat = _repeating_slice(size, fps)
        self._codec, self._frame, self._planes = _encoder(size, fps)

    def add(self, pixels: Bytes, boxes: list[Box]) -> None:
        words = pixels.view(np.uint32)[..., 0]
        y, u, v = self._planes
        changes = [update_planes(words, y, u, v, *box) for box in boxes]
        number = len(self.packets)
        if number == 0:
            self.packets.append(_encoded(self._codec, self._frame, number))
        else:
            packet = _encoded(self._codec, self._frame, number) if any(changes) else self._repeat
            self.packets.append(_numbered(packet, number))


def _encoder(
    size: tuple[int, int], fps: int
) -> tuple[VideoCodecContext, av.VideoFrame, list[Bytes]]:
    """An encoder, a frame to feed it, and that frame's planes. x264 copies what it is given."""
    if CODEC not in av.codecs_available:
        raise MachineError("This PyAV has no x264 encoder. Install the wheel: pip install -U av.")
    codec = av.CodecContext.create("libx264", "w")
    configure(codec, size, fps)
    frame = av.VideoFrame(*size, "yuv420p")
    buffers: Any = frame.planes
    return codec, frame, [np.frombuffer(b, np.uint8).reshape(-1, b.line_size) for b in buffers]


def _encoded(codec: VideoCodecContext, frame: av.VideoFrame, number: int) -> bytes:
    frame.pts = number
    (packet,) = codec.encode(frame)
    return bytes(packet)


@cache
def _repeating_slice(size: tuple[int, int], fps: int) -> bytes:
    """Mid-grey is coded without loss, so x264 skips every macroblock of a second grey frame."""
    codec, frame, planes = _encoder(size, fps)
    for plane in planes:
        plane[:] = 128
    _encoded(codec, frame, 0)
    repeat = _encoded(codec, frame, 1)
    if not repeat.startswith(_P_SLICE) or _numbered(repeat, 1) != repeat:
        raise MachineError("This x264 writes slices of an unknown form. Install PyAV's own wheel.")
    return repeat


def _numbered(packet: bytes, number: int) -> bytes:
    """A P slice with this frame number. Neither byte can become zero and so need escaping."""
    at, number = len(_P_SLICE) - 1, number % 16
    header = bytes([packet[at] & 0xFE | number >> 3, packet[at + 1] & 0x1F | (number & 7) << 5])
    return packet[:at] + header + packet[at + 2 :]
