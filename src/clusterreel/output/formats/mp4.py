"""The film as H.264, and its captions."""

from pathlib import Path
from typing import Any

from clusterreel.output.formats.base import Format
lazy from clusterreel.render.encode.source import cues
lazy from clusterreel.render.encode.subtitles import srt, vtt


class Mp4(Format):
    name, rank, about = "mp4", 10, "The film, with chapters and captions"
    suffixes, draws_every_frame = (".mp4",), True

    def names(self) -> list[str]:
        return ["video.mp4", "captions.vtt", "captions.srt"]

    def video_targets(self, folder: Path) -> dict[str, Any]:
        return {"mp4": folder / "video.mp4"}

    def write_stills(self, folder: Path) -> None:
        captions = cues(self.film.timeline.captions)
        (folder / "captions.vtt").write_bytes(vtt(captions, self.film.fps).encode())
        (folder / "captions.srt").write_bytes(srt(captions, self.film.fps).encode())

    def write_alone(self, path: Path) -> None:
        self.contents.write_video(mp4=path)
