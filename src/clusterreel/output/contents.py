"""Which files a lesson has, and the order in which its formats make them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from clusterreel.algorithms.core.baseline import BASELINE, RESULT
from clusterreel.output.formats import FORMATS
from clusterreel.output.formats.base import FigureFormat, Format
from clusterreel.output.manifest import MANIFEST, files_under, subfolders
from clusterreel.output.recipe import Recipe
from clusterreel.output.tables import write_labels, write_steps
from clusterreel.progress import Progress
from clusterreel.render.encode.source import Pool, cues
from clusterreel.render.film.film import Film
lazy from clusterreel.render.encode.reel import write_video
lazy from clusterreel.render.figures.figure import named_pages


@dataclass
class Contents:
    film: Film
    recipe: Recipe
    workers: Pool
    progress: Progress
    kept: Mapping[str, Sequence[str]] = frozendict()  # by format: files that need no writing

    @cached_property
    def _formats(self) -> list[Format]:
        return [FORMATS[name](self) for name in self.recipe.formats if name not in self.kept]

    def foreseen(self) -> list[str]:
        """The relative path of each file but the figures, whose names are not known beforehand."""
        names = (name for kind in self._formats for name in kind.names())
        result = self.film.run.result
        tables = [] if result.is_private else ["labels.csv", "steps.csv"]
        return [RESULT, *tables, *[BASELINE] * (result.baseline is not None), *names]

    def files(self, folder: Path) -> set[str]:
        kept = (file for files in self.kept.values() for file in files)
        return {*self.foreseen(), *kept, *files_under(folder), MANIFEST}

    def command(self) -> str:
        return self.recipe.command()

    def remade(self, files: Collection[str]) -> list[str]:
        """Which of a folder's files belong to the formats to be written, figures included."""
        return [file for kind in self._formats for file in kind.among(files)]

    def write(self, folder: Path) -> None:
        """Write every file but the manifest into an empty folder."""
        for subfolder in subfolders(self.foreseen()):
            (folder / subfolder).mkdir()
        # The still files are made once, while the workers draw whichever film comes first.
        stills = cache(lambda: self._write_stills(folder))
        if targets := {k: v for f in self._formats for k, v in f.video_targets(folder).items()}:
            self.write_video(**targets, meanwhile=stills)
        for kind in self._formats:
            kind.write_last(folder, stills)
        stills()

    def write_video(self, **targets: Any) -> None:
        chapters = cues(self.film.timeline.chapters)
        write_video(self.film, self.workers, self.progress, chapters=chapters, **targets)

    def _write_stills(self, folder: Path) -> None:
        run = self.film.run
        (folder / RESULT).write_bytes(run.result.to_json().encode())
        if not run.result.is_private:
            write_labels(run.result, folder / "labels.csv")
            write_steps(run.steps, folder / "steps.csv")
        if run.result.baseline is not None:
            (folder / BASELINE).write_bytes(run.result.baseline.kept)
        if kinds := [f for f in self._formats if isinstance(f, FigureFormat) and f.every_figure]:
            (folder / "figures").mkdir()
            for stem, page in named_pages(self.film):
                for kind in kinds:
                    path = folder / "figures" / (stem + kind.suffixes[0])
                    path.write_bytes(kind.encode(page))
        for other in self._formats:
            other.write_stills(folder)
