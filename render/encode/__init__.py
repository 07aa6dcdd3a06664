"""From frames to MP4, GIF and PNG files, in fixed segments that any worker can make."""

import os
from pathlib import Path

lazy from clusterreel.errors import InputError
lazy from clusterreel.output.files import replacing
lazy from clusterreel.output.settings import OutputSettings
lazy from clusterreel.progress import QUIET, Progress
lazy from clusterreel.render.encode.reel import write_gif, write_video
lazy from clusterreel.render.encode.sequence import PngSequence
lazy from clusterreel.render.look.settings import FilmSettings
lazy from clusterreel.workers import Workers


def encode_frames(
    frames_dir: str | os.PathLike[str],
    target: str | os.PathLike[str],
    fps: int = 30,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Turn a folder of PNG frames into the .mp4 or .gif file `target`."""
    target = Path(target)
    suffix = target.suffix.lower()
    if suffix not in (".mp4", ".gif"):
        raise InputError(f"The output's name must end in .mp4 or .gif, and {target.name} does not.")
    source = PngSequence.find(Path(frames_dir), FilmSettings(fps=fps).fps, even=suffix == ".mp4")
    with Workers(OutputSettings(jobs=jobs).jobs) as workers, replacing(target) as staged:
        if suffix == ".gif":
            write_gif(source, staged, workers, progress or QUIET)
        else:
            write_video(source, workers, progress or QUIET, mp4=staged)
    return target
