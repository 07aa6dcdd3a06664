"""Whole films: segments go out to the workers, and come back in order into the files."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from clusterreel.progress import Progress
from clusterreel.render.encode.container import PacketWriter, gif_file, mp4_file
from clusterreel.render.encode.gif import GifWork, tick_of
from clusterreel.render.encode.h264 import is_key_frame
from clusterreel.render.encode.level import level_of
from clusterreel.render.encode.palette import choose_palette
from clusterreel.render.encode.source import Cue, Pool, Source, segments
from clusterreel.render.encode.video import VideoWork


def frame_name(index: int) -> str:
    return f"{index:06d}.png"


def write_video(
    source: Source,
    workers: Pool,
    progress: Progress,
    *,
    mp4: Path | None = None,
    frames: Path | None = None,
    chapters: Sequence[Cue] = (),
    clips: Mapping[int, Path] | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    """Write any of an MP4, a folder of PNG frames, and clips, which start where chapters do.

    `meanwhile` runs in this process once the workers have begun.
    """
    if mp4 or clips:
        level_of(source.size, source.fps)  # refuses before a frame is drawn
    parts = segments(source.frames, source.fps, [chapter.start for chapter in chapters])
    work = VideoWork(source, h264=bool(mp4 or clips), png=bool(frames))
    with (
        workers.map(work, parts, ahead=2 if frames else 8) as results,  # PNGs are bulky
        progress.task("video", source.frames) as advance,
        ExitStack() as files,
        ExitStack() as clip_file,
    ):
        meanwhile()
        whole = [files.enter_context(mp4_file(mp4, source, chapters))] if mp4 else []
        clip: list[PacketWriter] = []
        for part, packets in zip(parts, results, strict=True):
            if clips and part.start in clips:
                clip_file.close()
                clip = [clip_file.enter_context(mp4_file(clips[part.start], source))]
            for writer in whole + clip:
                for packet in packets["h264"]:
                    writer.append(packet, is_key=is_key_frame(packet))
            if frames:
                for index, packet in zip(part, packets["png"], strict=True):
                    (frames / frame_name(index)).write_bytes(packet)
            advance(len(part))


def write_gif(
    source: Source,
    path: Path,
    workers: Pool,
    progress: Progress,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    parts = segments(source.frames, source.fps)
    with (
        progress.task("GIF", source.frames) as advance,
        workers.map(GifWork(source, choose_palette(source)), parts) as results,
        gif_file(path, source) as writer,
    ):
        meanwhile()
        # A picture's delay is known only when the next one that differs arrives.
        since, waiting = 0, b""
        for part, packets in zip(parts, results, strict=True):
            for tick, packet in packets:
                if waiting:
                    writer.append(waiting, tick - since)
                since, waiting = tick, packet
            advance(len(part))
        writer.append(waiting, tick_of(source.frames, source.fps) - since)
