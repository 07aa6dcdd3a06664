"""A folder of PNG frames as an MP4 or a GIF."""

from pathlib import Path

from clusterreel.errors import InputError
from clusterreel.output.files import replacing
from clusterreel.output.manifest import MANIFEST
from clusterreel.progress import QUIET, Progress
from clusterreel.render.encode.reel import write_gif, write_video
from clusterreel.render.encode.sequence import PngSequence
from clusterreel.render.look.settings import FilmSettings
from clusterreel.workers import Workers


def encode_frames(
    folder: Path, target: Path, fps: int = 30, jobs: int | None = None, progress: Progress = QUIET
) -> Path:
    """`folder` holds the frames, or is a lesson's."""
    suffix = target.suffix.lower()
    if suffix not in (".mp4", ".gif"):
        raise InputError(f"The output's name must end in .mp4 or .gif, and {target.name} does not.")
    if (folder / MANIFEST).is_file():
        folder /= "frames"
    source = PngSequence.find(folder, FilmSettings(fps=fps).fps, even=suffix == ".mp4")
    with Workers(jobs) as workers, replacing(target) as staged:
        if suffix == ".gif":
            write_gif(source, staged, workers, progress)
        else:
            write_video(source, workers, progress, mp4=staged)
    return target
