"""MP4 and GIF files, written through imageio from packets that are already encoded."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3
from imageio.v3 import imopen

from clusterreel.render.encode import gif, h264
from clusterreel.render.encode.level import level_of
from clusterreel.render.encode.source import Cue, Source

_INDEX_START = 4096  # the stream's description comes before any table that grows with the film


class PacketWriter(PluginV3):
    """A plugin of our own: imageio's takes no encoder settings, chapters or ready-made packets."""

    def __init__(self, request: Request, kind: str, codec: str, rate: int, **options: str) -> None:
        super().__init__(request)
        self.container = av.open(request.get_file(), "w", kind, options=options)
        self.stream: Any = self.container.add_stream(codec, rate)
        self.stream.time_base = self.tick = Fraction(1, rate)
        self.lengths: list[int] = []
        self._time = 0

    def append(self, data: bytes, ticks: int = 1, is_key: bool = False) -> None:
        packet: Any = av.Packet(data)
        packet.stream, packet.time_base = self.stream, self.tick
        packet.pts = packet.dts = self._time
        packet.duration, packet.is_keyframe = ticks, is_key
        self.container.mux(packet)
        self.lengths.append(len(data))
        self._time += ticks


@contextmanager
def mp4_file(path: Path, source: Source, chapters: Sequence[Cue] = ()) -> Iterator[PacketWriter]:
    with _opened(path, "mp4", h264.CODEC, source.fps, movflags="+faststart+write_colr") as writer:
        h264.configure(writer.stream.codec_context, source.size, source.fps)
        writer.container.set_chapters(
            [
                {"id": i, "start": a, "end": b, "time_base": writer.tick, "metadata": {"title": t}}
                for i, (t, a, b) in enumerate(chapters)
            ]
        )
        yield writer
    _declare_level(path, level_of(source.size, source.fps, writer.lengths))


@contextmanager
def gif_file(path: Path, source: Source) -> Iterator[PacketWriter]:
    with _opened(path, "gif", "gif", gif.TICKS, loop="0") as writer:
        gif.configure(writer.stream.codec_context, source.size)
        yield writer


@contextmanager
def _opened(path: Path, kind: str, codec: str, rate: int, **options: str) -> Iterator[PacketWriter]:
    options["fflags"] = "+bitexact"
    settings: dict[str, Any] = {"kind": kind, "codec": codec, "rate": rate, **options}
    # Moving an MP4's index to the front reads the file again by name. So nothing may wait in a
    # buffer, and the name must be absolute, or FFmpeg could take its start for a protocol.
    with path.absolute().open("wb", buffering=0) as file:
        writer = imopen(file, "w", plugin=PacketWriter, extension=f".{kind}", **settings)
        try:
            yield writer
        except BaseException:
            with suppress(OSError, av.FFmpegError):
                writer.container.close()
            raise
        writer.container.close()


def _declare_level(path: Path, level: int) -> None:
    """The avcC box states the level twice: in its own header, and in the parameter set inside."""
    with path.open("r+b") as file:
        at = file.read(_INDEX_START).index(b"avcC") + 4
        for offset in (3, 11):
            file.seek(at + offset)
            file.write(bytes([level]))
