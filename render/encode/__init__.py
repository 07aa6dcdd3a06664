"""From frames to MP4, GIF and PNG files, in fixed segments that any worker can make."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clusterreel.progress import Progress


def encode_frames(
    frames_dir: str | os.PathLike[str],
    target: str | os.PathLike[str],
    fps: int = 30,
    jobs: int | None = None,
    progress: "Progress | None" = None,
) -> Path:
    """Turn a folder of PNG frames into the .mp4 or .gif file `target`."""
    from clusterreel.errors import InputError
    from clusterreel.output.files import replacing
    from clusterreel.output.settings import OutputSettings
    from clusterreel.progress import QUIET
    from clusterreel.render.encode.sequence import PngSequence
    from clusterreel.render.settings import FilmSettings
    from clusterreel.workers import Workers

    target = Path(target)
    suffix = target.suffix.lower()
    if suffix not in (".mp4", ".gif"):
        raise InputError(f"The output's name must end in .mp4 or .gif, and {target.name} does not.")
    source = PngSequence.find(Path(frames_dir), FilmSettings(fps=fps).fps, even=suffix == ".mp4")
    with Workers(OutputSettings(jobs=jobs).jobs) as workers, replacing(target) as staged:
        from clusterreel.render.encode.reel import write_gif, write_video

        if suffix == ".gif":
            write_gif(source, staged, workers, progress or QUIET)
        else:
            write_video(source, workers, progress or QUIET, mp4=staged)
    return target
