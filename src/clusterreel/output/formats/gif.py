"""The film as a GIF, which is smaller than the video unless a size is given."""

from collections.abc import Callable
from pathlib import Path

from clusterreel.output.formats.base import Format
lazy from clusterreel.render.encode.reel import write_gif

_WIDTH = 960


class Gif(Format):
    name, rank, about = "gif", 20, "The film as a loop"
    suffixes, draws_every_frame = (".gif",), True

    def names(self) -> list[str]:
        return ["video.gif"]

    def write_last(self, folder: Path, meanwhile: Callable[[], None]) -> None:
        self.write_alone(folder / "video.gif", meanwhile)

    def write_alone(self, path: Path, meanwhile: Callable[[], None] = lambda: None) -> None:
        film, (width, height) = self.film, self.film.size
        if not film.settings.size and width > _WIDTH:
            film = film.resized((_WIDTH, 2 * round(height * _WIDTH / width / 2)))
        write_gif(film, path, self.contents.workers, self.contents.progress, meanwhile)
