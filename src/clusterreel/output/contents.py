"""Which files a lesson has, and the making of them."""

import re
from functools import cache, cached_property
from pathlib import Path

from clusterreel.algorithms.core.run import Run
from clusterreel.output.manifest import MANIFEST, files_under, subfolders
from clusterreel.output.recipe import Recipe
from clusterreel.output.tables import write_labels, write_steps
from clusterreel.progress import Progress
from clusterreel.render.encode.png import png_bytes
from clusterreel.render.encode.reel import frame_name, write_gif, write_video
from clusterreel.render.encode.source import Cue
from clusterreel.render.encode.subtitles import srt, vtt
from clusterreel.workers import Workers
lazy from clusterreel.render.figures import write_figures, write_handout, write_steps_pdf
lazy from clusterreel.render.film.film import Film
lazy from clusterreel.render.report import write_report
lazy from clusterreel.render.report.pictures import data_uri
lazy from clusterreel.render.story.timeline import Span

GIF_WIDTH = 960


class Contents:
    def __init__(
        self, run: Run, film: Film, recipe: Recipe, workers: Workers, progress: Progress
    ) -> None:
        self._run, self._film, self._recipe = run, film, recipe
        self._workers, self._progress = workers, progress
        self._formats = set(recipe.formats)
        self._chapters = [Cue(span.text, span.start, span.end) for span in film.timeline.chapters]
        self._captions = [Cue(span.text, span.start, span.end) for span in film.timeline.captions]

    def foreseen(self) -> list[str]:
        """The relative path of each file but the figures, whose names are not known beforehand."""
        names = {
            "mp4": ["video.mp4", "captions.vtt", "captions.srt"],
            "gif": ["video.gif"],
            "png": (f"frames/{frame_name(i)}" for i in range(self._film.frames)),
            "svg": [],
            "pdf": ["handout.pdf"],
            "html": ["report.html", "poster.png"],
            "slides": ["slides/steps.pdf"]
            + [stem + suffix for stem in self._slides for suffix in (".mp4", ".png")],
        }
        chosen = (name for kind in self._recipe.formats for name in names[kind])
        return ["result.json", "labels.csv", "steps.csv", *chosen]

    def write(self, folder: Path) -> None:
        """Write every file but the manifest into an empty folder."""
        for subfolder in subfolders(self.foreseen()):
            (folder / subfolder).mkdir()
        # The still files are made once, while the workers draw whichever film comes first.
        stills = cache(lambda: self._write_stills(folder))
        if self._formats & {"mp4", "png", "slides"}:
            clips = {span.start: folder / f"{stem}.mp4" for stem, span in self._slides.items()}
            write_video(
                self._film,
                self._workers,
                self._progress,
                mp4=folder / "video.mp4" if "mp4" in self._formats else None,
                frames=folder / "frames" if "png" in self._formats else None,
                chapters=self._chapters,
                clips=clips if "slides" in self._formats else None,
                meanwhile=stills,
            )
        if "gif" in self._formats:
            write_gif(self._gif_film(), folder / "video.gif", self._workers, self._progress, stills)
        stills()

    def write_one(self, path: Path) -> None:
        """Write an .mp4, a .gif or an .html file, in a folder that is ours to litter."""
        suffix = path.suffix.lower()
        if suffix == ".gif":
            write_gif(self._gif_film(), path, self._workers, self._progress)
        elif suffix == ".mp4":
            write_video(
                self._film, self._workers, self._progress, mp4=path, chapters=self._chapters
            )
        else:
            self._write_page(path)

    def _write_page(self, path: Path) -> None:
        """The report, with its video and poster inside."""
        folder = path.parent
        self.write_one(folder / "video.mp4")
        write_report(self._film, folder, command=self._recipe.command(), files=["video.mp4"])
        page = (folder / "report.html").read_bytes().decode()
        for name, kind in (("video.mp4", "video/mp4"), ("poster.png", "image/png")):
            inline = data_uri((folder / name).read_bytes(), kind)
            for attribute in ("src", "poster"):
                page = page.replace(f' {attribute}="{name}"', f' {attribute}="{inline}"')
        path.write_bytes(page.encode())

    def _gif_film(self) -> Film:
        width, height = self._film.size
        if self._film.settings.size or width <= GIF_WIDTH:
            return self._film
        return self._film.resized((GIF_WIDTH, 2 * round(height * GIF_WIDTH / width / 2)))

    @cached_property
    def _slides(self) -> dict[str, Span]:
        """Each chapter, by the relative path of its clip and poster less the suffix."""
        spans = self._film.timeline.chapters
        slugs = (re.sub("[^a-z0-9]+", "-", span.key.lower())[:40].strip("-") for span in spans)
        stems = (f"slides/{n:02}-{slug or 'chapter'}" for n, slug in enumerate(slugs, 1))
        return dict(zip(stems, spans, strict=True))

    def _write_stills(self, folder: Path) -> None:
        film, run = self._film, self._run
        (folder / "result.json").write_bytes(run.result.to_json().encode())
        write_labels(run.result, folder / "labels.csv")
        write_steps(run.steps, folder / "steps.csv")
        if "mp4" in self._formats:
            for name, writer in (("captions.vtt", vtt), ("captions.srt", srt)):
                (folder / name).write_bytes(writer(self._captions, film.fps).encode())
        if suffixes := [f".{kind}" for kind in ("svg", "pdf") if kind in self._formats]:
            write_figures(film, folder / "figures", suffixes)
        if "pdf" in self._formats:
            write_handout(film, folder / "handout.pdf")
        if "slides" in self._formats:
            write_steps_pdf(film, folder / "slides/steps.pdf")
            for stem, span in self._slides.items():
                poster = film.frame(film.timeline.stills[span.key].frame)
                (folder / f"{stem}.png").write_bytes(png_bytes(poster))
        if "html" in self._formats:
            others = {*self.foreseen(), *files_under(folder), MANIFEST}
            others -= {"report.html", "poster.png"}
            write_report(film, folder, command=self._recipe.command(), files=sorted(others))
