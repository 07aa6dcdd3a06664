"""The film as slides: a page for each step that it shows, each pause and each chapter's still."""

from collections.abc import Iterator
from pathlib import Path

from clusterreel.render.figures.page import Page
from clusterreel.render.figures.pdf import pdf_bytes
from clusterreel.render.film.film import Film
from clusterreel.render.story.timeline import Moment, Still, Stop

_UNIT = 0.5  # points, so that a 16:9 page is the size of a PowerPoint slide
_DPI = 144  # a large cloud gets the pixels that it has in a 1080p film


def write_steps_pdf(film: Film, path: Path) -> None:
    language = film.style.words.language
    path.write_bytes(pdf_bytes(_pages(film), film.title, language, share_lines=True))


def _pages(film: Film) -> Iterator[Page]:
    style, chapter = film.style, -1
    for now in _moments(film):
        marks = film.marks_of(now)
        bookmark = film.timeline.chapters[now.chapter].text if now.chapter != chapter else ""
        area, chapter = film.layout.frame, now.chapter
        yield Page(marks, area, _UNIT, style.typeface, _DPI, style.theme.background, bookmark)


def _moments(film: Film) -> Iterator[Moment]:
    """Of the steps that a time-lapse passes within one frame, only the last was ever shown."""
    timeline, shown = film.timeline, None
    rests: list[Stop | Still] = [*timeline.stops, *timeline.pauses, *timeline.stills.values()]
    for frame, shot in sorted({rest.frame: rest.shot for rest in rests}.items()):
        panels = timeline.panels.settled(frame)
        now = timeline.at(frame)._replace(shot=shot, caption_alpha=1, panels=panels)
        if (shot, now.caption) != shown:
            shown = shot, now.caption
            yield now
