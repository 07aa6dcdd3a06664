"""One segment of H.264, with a floor on quality, in which a held frame costs next to nothing.

x264 takes nearly as long over a repeated frame as over a new one, so it is shown only the frames
that differ. A held frame is a ready-made slice that skips every macroblock, which decodes to a copy
of the frame before. The stream has one reference frame and no B-frames, so all that must then be
put right is the four-bit frame number in each slice's header.

The quantiser suits a frame that is mostly flat. When a busy frame comes out with too much error, it
is coded again as a key frame with a finer one, which then stays for the rest of the segment.

Two key frames in a row must differ in `idr_pic_id`, though different workers may make them. So it
is the parity of the frame's index in the film.
"""

import struct
from fractions import Fraction
from functools import cache
from typing import Any

import av
import numpy as np
from av.codec.context import Flags
from av.video.codeccontext import VideoCodecContext
from av.video.frame import PictureType

from clusterreel.arrays import Bytes
from clusterreel.errors import MachineError
from clusterreel.render.encode.source import Box
from clusterreel.render.encode.yuv import update_planes

CODEC = "libx264"

_QUANTISER = 25
_MOST_ERROR = 1.85  # mean squared, in luma: a PSNR of 45.5 dB
_ERROR_PER_STEP = 1.15  # about what one step of the quantiser multiplies that error by
_X264 = {
    "partitions": "p8x8,i4x4",  # small blocks suit text
    # Motion finer than a pixel would save a tenth of the bytes, and cost a third more time.
    "subme": 0,
    "me": "hex",
    "8x8dct": 0,
    "no-deblock": 1,
    "bframes": 0,
    "weightp": 0,
    "psy": 0,
    "chroma-me": 0,
    "chroma-qp-offset": 2,
    "ipratio": 1.5,
    "scenecut": 0,
    "keyint": "infinite",
    "force-cfr": 1,  # a packet comes out for each frame that goes in, with no delay
    "stitchable": 1,  # the stream's header does not depend on the quantiser
    "cpu-independent": 1,
    "chromaloc": 1,  # chroma is the mean of four pixels, so it lies between them
}
_BT709, _SRGB, _LIMITED_RANGE = 1, 13, 1  # codes of ITU-T H.273
# A start code, then a reference slice of type P that begins at macroblock 0. The frame number
# follows at once, as the last bit here and the first three of the next byte.
_P_SLICE = b"\0\0\0\1\x41\x9a"


def configure(
    codec: VideoCodecContext, size: tuple[int, int], fps: int, quantiser: int = _QUANTISER
) -> None:
    """Give an encoder the settings that all segments, and the file's header, must share."""
    codec.width, codec.height = size
    codec.pix_fmt = "yuv420p"
    codec.time_base, codec.framerate = Fraction(1, fps), Fraction(fps)
    codec.colorspace = codec.color_primaries = _BT709
    codec.color_trc, codec.color_range = _SRGB, _LIMITED_RANGE
    codec.thread_count = 1
    codec.flags |= Flags.global_header | Flags.psnr
    parameters = ":".join(f"{name}={value}" for name, value in _X264.items())
    codec.options = {"preset": "superfast", "x264-params": f"qp={quantiser}:{parameters}"}
    codec.options["forced-idr"] = "1"


def is_key_frame(packet: bytes) -> bool:
    return not packet.startswith(_P_SLICE[:-1])


class H264Segment:
    """Gathers a packet for each frame. The first is a key frame, and needs a box of the whole."""

    def __init__(self, size: tuple[int, int], fps: int, start: int = 0) -> None:
        self.packets: list[bytes] = []
        self._size, self._fps, self._start = size, fps, start
        self._frame, self._planes = _blank_frame(size)
        self._restart(_QUANTISER)

    def add(self, pixels: Bytes, boxes: list[Box]) -> None:
        words, (y, u, v) = pixels.view(np.uint32)[..., 0], self._planes
        changes = [update_planes(words, y, u, v, *box) for box in boxes]
        if self.packets and not any(changes):
            packet = _repeating_slice(self._size, self._fps)
        else:
            packet, error = self._next_packet()
            while error > _MOST_ERROR and self._quantiser > 1:
                self._restart(_finer(self._quantiser, error))
                packet, error = self._next_packet()
        self.packets.append(_numbered(packet, self._number) if self._number else packet)
        self._number += 1

    def _next_packet(self) -> tuple[bytes, float]:
        index = self._start + len(self.packets)
        self._frame.pict_type = PictureType.NONE if self._number else PictureType.I
        if index % 2 and not self._number:
            _encoded(self._codec, self._frame, index - 1)  # x264 gives ids 0 and 1 in turn
        return _encoded(self._codec, self._frame, index)

    def _restart(self, quantiser: int) -> None:
        self._codec = _encoder(self._size, self._fps, quantiser)
        self._quantiser, self._number = quantiser, 0


def _finer(quantiser: int, error: float) -> int:
    """A quantiser that should bring the error under the limit, with a step to spare."""
    while error > _MOST_ERROR:
        quantiser, error = quantiser - 1, error / _ERROR_PER_STEP
    return max(quantiser - 1, 1)


def _encoder(size: tuple[int, int], fps: int, quantiser: int) -> VideoCodecContext:
    if CODEC not in av.codecs_available:
        raise MachineError("This PyAV has no x264 encoder. Install the wheel: pip install -U av.")
    codec = av.CodecContext.create("libx264", "w")
    configure(codec, size, fps, quantiser)
    return codec


def _blank_frame(size: tuple[int, int]) -> tuple[av.VideoFrame, list[Bytes]]:
    """A frame and its planes. x264 copies what it is given, so one frame serves again and again."""
    frame = av.VideoFrame(*size, "yuv420p")
    buffers: Any = frame.planes
    return frame, [np.frombuffer(b, np.uint8).reshape(-1, b.line_size) for b in buffers]


def _encoded(codec: VideoCodecContext, frame: av.VideoFrame, index: int) -> tuple[bytes, float]:
    """The packet, and the mean squared error of its luma."""
    frame.pts = index
    (packet,) = codec.encode(frame)
    (squares,) = struct.unpack_from("<Q", bytes(packet.get_sidedata("quality_stats")), 8)
    return bytes(packet), squares / (frame.width * frame.height)


@cache
def _repeating_slice(size: tuple[int, int], fps: int) -> bytes:
    """Mid-grey is coded without loss, so x264 skips every macroblock of a second grey frame."""
    codec, (frame, planes) = _encoder(size, fps, _QUANTISER), _blank_frame(size)
    for plane in planes:
        plane[:] = 128
    _encoded(codec, frame, 0)
    repeat, _ = _encoded(codec, frame, 1)
    if not repeat.startswith(_P_SLICE) or _numbered(repeat, 1) != repeat:
        raise MachineError("This x264 writes slices of an unknown form. Install PyAV's own wheel.")
    return repeat


def _numbered(packet: bytes, number: int) -> bytes:
    """A P slice with this frame number. Neither byte can become zero and so need escaping."""
    at, number = len(_P_SLICE) - 1, number % 16
    header = bytes([packet[at] & 0xFE | number >> 3, packet[at + 1] & 0x1F | (number & 7) << 5])
    return packet[:at] + header + packet[at + 2 :]
