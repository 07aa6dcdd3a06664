"""PNG frames, compressed in bands of rows so that a band that did not change is not done again."""

import struct
from typing import NamedTuple

import numpy as np
from isal import isal_zlib

from clusterreel.arrays import Bytes
from clusterreel.jit import kernel
from clusterreel.render.encode.source import Box

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_HEADER_END = 33  # the signature and the IHDR chunk

_BAND_ROWS = 36
_LEVEL = 1
_FROM_LEFT, _FROM_ABOVE = 1, 2  # PNG's Sub and Up filters
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x01", b"\x03\x00"
_FOUR_STORED = b"\x00\x04\x00\xfb\xff"  # the header of a block of four uncompressed bytes
_ADLER_MODULUS = 65521


class _Band(NamedTuple):
    chunk: bytes
    adler: int
    length: int  # before compression


class PngSegment:
    """Gathers a PNG file for each frame. The first needs a box of the whole."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.packets: list[bytes] = []
        width, height = size
        header = _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        self._opening = _SIGNATURE + header + _chunk(b"IDAT", _ZLIB_HEADER)
        self._bands: dict[int, _Band] = {}
        self._rows = np.empty((_BAND_ROWS, 1 + 3 * width), np.uint8)

    def add(self, pixels: Bytes, boxes: list[Box]) -> None:
        if not boxes:
            self.packets.append(self.packets[-1])
            return
        for top in range(0, len(pixels), _BAND_ROWS):
            if any(box[1] < top + _BAND_ROWS and box[3] > top for box in boxes):
                self._bands[top] = self._compressed(pixels[top : top + _BAND_ROWS])
        bands = list(self._bands.values())
        ending = _chunk(b"IDAT", _LAST_BLOCK + _joint_adler(bands)) + _chunk(b"IEND", b"")
        self.packets.append(b"".join([self._opening, *(band.chunk for band in bands), ending]))

    def _compressed(self, pixels: Bytes) -> _Band:
        rows = self._rows[: len(pixels)]
        _filter(pixels.reshape(len(pixels), -1), rows)
        # Begun with no history, ISA-L hashes its own address, and now and then gives other bytes.
        # So the first pixel is stored as it is, and is the history of the rest.
        first, rest = rows.ravel()[:4].tobytes(), rows.ravel()[4:].data
        deflate = isal_zlib.compressobj(_LEVEL, wbits=-isal_zlib.MAX_WBITS, zdict=first)
        blocks = _FOUR_STORED + first + deflate.compress(rest)
        blocks += deflate.flush(isal_zlib.Z_FULL_FLUSH)
        return _Band(_chunk(b"IDAT", blocks), isal_zlib.adler32(rows.data), rows.size)


def png_bytes(rgb: Bytes, dpi: float | None = None) -> bytes:
    """An (height, width, 3) picture as a file: without `dpi`, the same as in a sequence."""
    height, width, _ = rgb.shape
    pixels = np.empty((height, width, 4), np.uint8)
    for channel in range(3):
        pixels[..., channel] = rgb[..., 2 - channel]
    segment = PngSegment((width, height))
    segment.add(pixels, [(0, 0, width, height)])
    png = segment.packets[0]
    if dpi is None:
        return png
    per_metre = round(dpi / 0.0254)
    density = _chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1))
    return png[:_HEADER_END] + density + png[_HEADER_END:]


@kernel
def _filter(bgra: Bytes, rows: Bytes) -> None:
    """RGB differences from the row above or, so that a band stands alone, from the left."""
    width = bgra.shape[1] // 4
    rows[0, 0] = _FROM_LEFT
    for x in range(width):
        for channel in range(3):
            at = 4 * x + 2 - channel
            rows[0, 1 + 3 * x + channel] = bgra[0, at] - bgra[0, at - 4] if x else bgra[0, at]
    for y in range(1, len(bgra)):
        rows[y, 0] = _FROM_ABOVE
        here, above, out = bgra[y], bgra[y - 1], rows[y, 1:]
        for x in range(width):
            out[3 * x] = here[4 * x + 2] - above[4 * x + 2]
            out[3 * x + 1] = here[4 * x + 1] - above[4 * x + 1]
            out[3 * x + 2] = here[4 * x] - above[4 * x]


def _chunk(kind: bytes, data: bytes) -> bytes:
    check = isal_zlib.crc32(data, isal_zlib.crc32(kind))
    return b"".join([len(data).to_bytes(4), kind, data, check.to_bytes(4)])


def _joint_adler(bands: list[_Band]) -> bytes:
    """The Adler-32 checksum of the bands' data, end to end, from the checksum of each."""
    low, high = 1, 0
    for band in bands:
        high += (band.adler >> 16) + band.length * (low - 1)
        low += (band.adler & 0xFFFF) - 1
    return struct.pack(">HH", high % _ADLER_MODULUS, low % _ADLER_MODULUS)
