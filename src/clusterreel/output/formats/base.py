"""What an output format is."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, ClassVar, Protocol

lazy from clusterreel.progress import Progress
lazy from clusterreel.render.encode.source import Pool
lazy from clusterreel.render.figures.page import Page
lazy from clusterreel.render.film.film import Film


class LessonContents(Protocol):
    """What the formats of one lesson share."""

    # Properties, since a protocol evaluates an attribute's annotation, which would load the film.
    @property
    def film(self) -> Film: ...
    @property
    def workers(self) -> Pool: ...
    @property
    def progress(self) -> Progress: ...

    def command(self) -> str:
        """The command that makes the lesson again."""

    def files(self, folder: Path) -> set[str]:
        """The relative path of each file that is written or foreseen."""

    def write_video(self, **targets: Any) -> None: ...


class Format:
    """The files of one format for one lesson. A subclass overrides only what it has."""

    name: ClassVar[str]
    about: ClassVar[str]
    rank: ClassVar[int]  # its place in lists, in the manifest and in the order of writing
    in_folder: ClassVar[bool] = True  # whether --formats offers it
    draws_every_frame: ClassVar[bool] = False
    suffixes: ClassVar[tuple[str, ...]] = ()  # of a path that asks for one file
    embeds: ClassVar[tuple[str, ...]] = ()  # the other formats that this one file holds

    def __init__(self, contents: LessonContents) -> None:
        self.contents, self.film = contents, contents.film

    def names(self) -> Iterable[str]:
        """The relative paths that it will write. Their folders are made for it."""
        return ()

    def among(self, files: Collection[str]) -> list[str]:
        """Which of the files of this lesson are this format's."""
        names = set(self.names())
        return [file for file in files if file in names]

    def video_targets(self, folder: Path) -> dict[str, Any]:
        """Its arguments to `write_video`, which draws each frame once for all formats."""
        return {}

    def write_stills(self, folder: Path) -> None:
        """What this process writes while the workers draw."""

    def write_last(self, folder: Path, meanwhile: Callable[[], None]) -> None:
        """What follows the video. Work for the workers calls `meanwhile` once they have begun."""

    def write_alone(self, path: Path) -> None:
        """The one file, in a folder that is ours to litter."""
        raise NotImplementedError


class FigureFormat(Format):
    """A format whose one file is a figure."""

    every_figure: ClassVar[bool] = False  # whether a lesson's folder gets them all, in figures/

    def among(self, files: Collection[str]) -> list[str]:
        figures = (file for file in files if self.every_figure and file.startswith("figures/"))
        return [*super().among(files), *(file for file in figures if file.endswith(self.suffixes))]

    @staticmethod
    def encode(page: Page) -> bytes:
        raise NotImplementedError
