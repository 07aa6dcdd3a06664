"""What a talk needs: a clip and a poster for each chapter, and a page for each step."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from clusterreel.output.formats.base import Format
lazy from clusterreel.render.encode.png import png_bytes
lazy from clusterreel.render.figures.slides import write_steps_pdf
lazy from clusterreel.render.story.timeline import Span


class Slides(Format):
    name, rank, about = "slides", 70, "A clip and a poster for each chapter, and a PDF of the steps"
    draws_every_frame = True

    def names(self) -> list[str]:
        return ["slides/steps.pdf", *(s + end for s in self._chapters for end in (".mp4", ".png"))]

    def video_targets(self, folder: Path) -> dict[str, Any]:
        return {"clips": {span.start: folder / f"{s}.mp4" for s, span in self._chapters.items()}}

    def write_stills(self, folder: Path) -> None:
        write_steps_pdf(self.film, folder / "slides/steps.pdf")
        for stem, span in self._chapters.items():
            poster = self.film.frame(self.film.timeline.stills[span.key].frame)
            (folder / f"{stem}.png").write_bytes(png_bytes(poster))

    @cached_property
    def _chapters(self) -> dict[str, Span]:
        """Each chapter, by the relative path of its clip and poster less the suffix."""
        spans = self.film.timeline.chapters
        slugs = (re.sub("[^a-z0-9]+", "-", span.key.lower())[:40].strip("-") for span in spans)
        stems = (f"slides/{n:02}-{slug or 'chapter'}" for n, slug in enumerate(slugs, 1))
        return dict(zip(stems, spans, strict=True))
