"""A folder of PNG files, from this product or any other, as a source of frames."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import av
import numpy as np

from clusterreel.arrays import Bytes
from clusterreel.errors import InputError
from clusterreel.limits import MAX_FRAMES, MAX_SIDE
from clusterreel.render.encode.source import Box

_HEADER = re.compile(rb"\x89PNG\r\n\x1a\n....IHDR(.{8})", re.DOTALL)
_HEADER_BYTES = 24


@dataclass(frozen=True)
class PngSequence:
    paths: tuple[Path, ...]
    size: tuple[int, int]
    fps: int

    @classmethod
    def find(cls, folder: Path, fps: int, *, even: bool) -> Self:
        """The PNG files of a folder, with 2.png before 10.png. `even` pads an odd side by one."""
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Name the one that holds the PNG frames.")
        paths = sorted(folder.absolute().glob("[!.]*.[pP][nN][gG]"), key=_by_number)
        if not paths:
            raise InputError(f"{folder} has no PNG frames. Render some with --formats png.")
        if len(paths) > MAX_FRAMES:
            raise InputError(f"{folder} has more than the limit of {MAX_FRAMES:,} frames.")
        width, height = _size_of(paths[0])
        if max(width, height) > MAX_SIDE:
            raise InputError(f"{paths[0]} has a side past the limit of {MAX_SIDE:,} pixels.")
        for path in paths:
            if (other := _size_of(path)) != (width, height):
                raise InputError(
                    f"{path.name} is {other[0]}x{other[1]}, but {paths[0].name} is "
                    f"{width}x{height}. All frames must be one size."
                )
        size = (width + width % 2, height + height % 2) if even else (width, height)
        return cls(tuple(paths), size, fps)

    @property
    def frames(self) -> int:
        return len(self.paths)

    def painter(self) -> _Reader:
        return _Reader(self)


class _Reader:
    def __init__(self, sequence: PngSequence) -> None:
        self._sequence, self._shown = sequence, b""
        self.pixels: Bytes = np.empty((*sequence.size[::-1], 4), np.uint8)

    def show(self, index: int) -> list[Box]:
        path = self._sequence.paths[index]
        content = _read(path)
        if content == self._shown:
            return []
        picture = _decoded(content, path)
        height, width, _ = picture.shape
        self.pixels[:height, :width] = picture
        self.pixels[height:] = self.pixels[height - 1]
        self.pixels[:, width:] = self.pixels[:, width - 1 : width]
        self._shown = content
        return [(0, 0, *self._sequence.size)]


def _decoded(content: bytes, path: Path) -> Bytes:
    """BGRA, laid on white where it is transparent."""
    try:
        codec = av.CodecContext.create("png", "r")
        codec.thread_count = 1
        (frame,) = codec.decode(av.Packet(content))
    except av.FFmpegError, ValueError:
        raise InputError(f"{path} is damaged. Make it again, or remove it.") from None
    picture: Bytes = np.asarray(frame.to_ndarray(format="bgra", threads=1), np.uint8)
    if frame.format.name != "rgb24" and (alpha := picture[..., 3:]).min() < 255:
        picture = (255 - ((255 - picture) * alpha.astype(np.uint16) + 127) // 255).astype(np.uint8)
    return picture


def _size_of(path: Path) -> tuple[int, int]:
    header = _HEADER.match(_read(path, _HEADER_BYTES))
    width, height = struct.unpack(">II", header[1]) if header else (0, 0)
    if not width * height:
        raise InputError(f"{path} is not a PNG file. Remove it from the folder.")
    return width, height


def _read(path: Path, limit: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _by_number(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.name)
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], path.name
