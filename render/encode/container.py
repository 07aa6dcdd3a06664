"""MP4 and GIF files, written through imageio from packets that are already encoded."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from imageio.plugins.pyav import PyAVPlugin
from imageio.v3 import imopen

from clusterreel.render.encode import gif, h264
from clusterreel.render.encode.source import Cue, Source


class PacketWriter(PyAVPlugin):
    """imageio's plugin, opened up for encoder settings, chapters and ready-made packets."""

    _container: Any
    _video_stream: Any

    def begin_h264(self, source: Source, chapters: Sequence[Cue]) -> None:
        self.init_video_stream(h264.CODEC, fps=source.fps)
        h264.configure(self._video_stream.codec_context, source.size, source.fps)
        self._tick, self._time = Fraction(1, source.fps), 0
        self._container.set_chapters(
            [
                {"id": i, "start": start, "end": end, "time_base": self._tick}
                | {"metadata": {"title": title}}
                for i, (title, start, end) in enumerate(chapters)
            ]
        )

    def begin_gif(self, source: Source) -> None:
        self.init_video_stream("gif", fps=gif.TICKS)
        gif.configure(self._video_stream.codec_context, source.size)
        self._tick, self._time = Fraction(1, gif.TICKS), 0

    def append(self, data: bytes, ticks: int = 1, is_key: bool = False) -> None:
        packet: Any = av.Packet(data)
        packet.stream, packet.time_base = self._video_stream, self._tick
        packet.pts = packet.dts = self._time
        packet.duration, packet.is_keyframe = ticks, is_key
        self._container.mux(packet)
        self._time += ticks

    def close(self) -> None:
        # The plugin's own would drain an encoder that we never fed, then run a slow collection.
        container, self._container = self._container, None
        if container is not None:
            try:
                container.close()
            finally:
                self.request.finish()


@contextmanager
def mp4_file(path: Path, source: Source, chapters: Sequence[Cue] = ()) -> Iterator[PacketWriter]:
    with _opened(path, "mp4", movflags="+faststart+write_colr") as writer:
        writer.begin_h264(source, chapters)
        yield writer


@contextmanager
def gif_file(path: Path, source: Source) -> Iterator[PacketWriter]:
    with _opened(path, "gif", loop="0") as writer:
        writer.begin_gif(source)
        yield writer


@contextmanager
def _opened(path: Path, kind: str, **options: str) -> Iterator[PacketWriter]:
    # Moving an MP4's index to the front reads the file again by name. So nothing may wait in a
    # buffer, and the name must be absolute, or FFmpeg could take its start for a protocol.
    with path.absolute().open("wb", buffering=0) as file:
        options["fflags"] = "+bitexact"
        writer = imopen(
            file, "w", plugin=PacketWriter, extension=f".{kind}", container=kind, options=options
        )
        try:
            yield writer
        except BaseException:
            with suppress(OSError, av.FFmpegError):
                writer.close()
            raise
        writer.close()
