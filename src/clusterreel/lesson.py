"""The public `Lesson`: a run, and the settings of its film."""

import math
import os
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, overload

from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Bytes
from clusterreel.errors import OptionError
from clusterreel.output.files import output_path, replacing, write_file
from clusterreel.output.formats import figure_format, file_format
from clusterreel.output.formats.base import FigureFormat
from clusterreel.output.manifest import files_under
from clusterreel.output.nights import is_at, settled
from clusterreel.output.recipe import Recipe
from clusterreel.output.settings import OutputSettings
from clusterreel.output.store import open_store
from clusterreel.progress import QUIET, Progress
from clusterreel.render.look.settings import FilmSettings
from clusterreel.workers import Workers
lazy from clusterreel.output.contents import Contents
lazy from clusterreel.output.keeping import with_earlier_formats
lazy from clusterreel.render.encode.picture import Picture
lazy from clusterreel.render.encode.png import png_bytes
lazy from clusterreel.render.figures.answer import blurb
lazy from clusterreel.render.figures.figure import figure_page
lazy from clusterreel.render.figures.margins import Margins
lazy from clusterreel.render.figures.settings import FigureSettings
lazy from clusterreel.render.figures.source import Source
lazy from clusterreel.render.film.film import Film
lazy from clusterreel.render.lessons.private.run import PrivateRun
lazy from clusterreel.render.report.pictures import data_uri

StrPath = str | os.PathLike[str]

_FIGURE_DPI = 150  # at which a notebook shows a figure


class Lesson:
    """The film, figures and report of a run.

    Options are the film and plot options of the command line, with underscores:

        run = KMeans(k=3).record(X)
        Lesson(run, theme="light", duration=45).save("blobs.mp4")
    """

    def __init__(self, run: Run, **options: Any) -> None:
        if not isinstance(run, Run):
            problem = f"must come from record() or compare(), not be a {type(run).__name__}."
            raise OptionError("run", problem)
        self._recorded = run
        self.settings = FilmSettings.of(options)

    @cached_property
    def run(self) -> Run:
        """The run as it is shown: matched to the baseline, named, and private if that was asked."""
        run = settled(self.settings).continuity().of_run(self._recorded)
        return PrivateRun.of(run, self.settings) if self.settings.private else run

    def __repr__(self) -> str:
        return f"Lesson of {self._recorded.result!r}"

    @cached_property
    def film(self) -> Film:
        # The settings travel to the workers, which need none of the baseline's rows.
        return Film(self.run, replace(self.settings, baseline=None))

    @property
    def duration(self) -> float:
        """The length of the film in seconds."""
        return self.film.frames / self.film.fps

    def recipe(self, formats: Any = None) -> Recipe:
        """What the manifest records of this lesson."""
        return self._recipe(self.run.result.baseline, formats)

    def _recipe(self, baseline: Baseline | None = None, formats: Any = None) -> Recipe:
        settings = replace(self.settings, baseline=baseline)
        return Recipe.of_run(self._recorded, settings, _output(formats=formats).formats)

    def blurb(self) -> dict[str, str]:
        """This lesson in a few words, for a gallery."""
        return blurb(self.film)

    def save(
        self,
        path: StrPath,
        *,
        formats: Any = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress | bool | None = None,
        workers: Workers | None = None,
        force: bool = False,
        keep_formats: bool = True,
    ) -> Path:
        """Write a lesson's folder, or one file, and return its path.

        A path that ends in .mp4 or .gif gets the film, .png, .svg or .pdf the figure of the
        result, and .html the report with the film inside. Any other is a folder, which gets
        `formats`. `workers` is a pool shared between lessons, in place of `jobs` or `scheduler`.

        A folder keeps the other formats that it has of this very lesson, unless `keep_formats` is
        false. A file in it that you have edited is replaced only with `force`.
        """
        path = output_path(path)
        alone = file_format(path, formats)
        if isinstance(baseline := self.settings.baseline, Path) and is_at(baseline, path):
            self.settings = settled(self.settings, path, self._recipe)
            for stale in ("run", "film", "_player"):
                vars(self).pop(stale, None)
        output = _output(formats=formats, jobs=jobs, scheduler=scheduler)
        if alone and issubclass(alone, FigureFormat):
            self.figure("result", path)
            return path
        if alone:
            output = replace(output, formats=(alone.name, *alone.embeds))
        if not isinstance(progress, Progress):
            progress = Progress(quiet=not progress)
        if not output.draws_every_frame:
            workers = Workers(1)
        with nullcontext(workers) if workers else Workers(output.jobs, output.scheduler) as pool:
            recipe = self.recipe(output.formats)
            contents = Contents(self.film, recipe, pool, progress)
            if alone:
                with replacing(path) as staged:
                    alone(contents).write_alone(staged)
            else:
                with open_store(path, recipe, progress.say, force) as store:
                    if keep_formats:
                        contents = with_earlier_formats(contents, store)
                    remade = contents.remade(store.earlier().files)
                    store.check(sorted({*contents.foreseen(), *remade}))
                    contents.write(store.staging)
                    store.blurb = self.blurb()
        return path

    def to_files(self, formats: Any = None) -> dict[str, bytes]:
        """The files of the lesson's folder but the manifest, made in this process alone."""
        with TemporaryDirectory() as name:
            folder = Path(name)
            Contents(self.film, self.recipe(formats), Workers(1), QUIET).write(folder)
            return {name: (folder / name).read_bytes() for name in files_under(folder)}

    def frame(self, seconds: float, path: StrPath | None = None) -> Bytes:
        """The frame at this time as a (height, width, 3) RGB array, also saved to a .png `path`."""
        file = None if path is None else output_path(path)
        if file and file.suffix.lower() != ".png":
            raise OptionError("path", f"must end in .png for a frame, not be {file.name}.")
        if not isinstance(seconds, Real) or not 0 <= float(seconds) <= self.duration:
            problem = f"must be from 0 to {self.duration:g}, the film's length, not {seconds!r}."
            raise OptionError("seconds", problem)
        # The margin keeps a time such as 4.1 s, which is just short in binary, on its own frame.
        index = min(math.floor(float(seconds) * self.film.fps + 1e-6), self.film.frames - 1)
        pixels = self.film.frame(index)
        if file:
            write_file(file, png_bytes(pixels))
        return Picture.of(pixels, 2)

    @overload
    def figure(self, show: str = "result", path: None = None, **options: Any) -> Bytes: ...
    @overload
    def figure(self, show: str, path: StrPath, **options: Any) -> Path: ...
    @overload
    def figure(self, *, path: StrPath, **options: Any) -> Path: ...
    def figure(
        self, show: str = "result", path: StrPath | None = None, **options: Any
    ) -> Bytes | Path:
        """A figure as an RGB array or, given a .svg, .pdf, .png or .tiff `path`, as that file.

        `show` is "result", a chart such as "silhouette", a chapter or "step:N", and a comma list
        gives panels. Options are `figure_size`, `font_size`, `dpi`, `markers` and `editable`.
        A notebook shows the array as its picture.
        """
        settings = FigureSettings.of({"show": show, **options})
        file = None if path is None else output_path(path)
        kind = file and figure_format(file)
        source = Source(self.run, self.settings, lambda: self.film)
        page = figure_page(source, settings, Margins.asked_for(source))
        if not (file and kind):
            return Picture.of(page.pixels(), page.dpi / _FIGURE_DPI)
        write_file(file, kind.encode(page))
        return file

    def _repr_html_(self) -> str:
        return self._player

    @cached_property
    def _player(self) -> str:
        with TemporaryDirectory() as folder:
            source = data_uri(self.save(Path(folder, "video.mp4")).read_bytes(), "video/mp4")
        return f'<video controls playsinline style="max-width: 100%" src="{source}"></video>'


def _output(**options: Any) -> OutputSettings:
    return OutputSettings.of({name: v for name, v in options.items() if v is not None})
