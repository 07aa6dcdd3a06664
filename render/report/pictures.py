"""The poster, and the stills that stand in for a video. Both shrink to keep the report small."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import replace
from io import BytesIO
from typing import NamedTuple

lazy from PIL import Image

from clusterreel.render.draw.marks import Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.encode.png import png_bytes
from clusterreel.render.figures.answer import narration
from clusterreel.render.figures.page import POINTS_AN_INCH, Page
from clusterreel.render.film.film import Film
from clusterreel.render.look.style import Style
from clusterreel.render.report.sampling import spread
from clusterreel.render.story.shot import BaseShot

_POSTER_SIDE = 1280
_POSTER_BYTES = 300_000
_STILL = Rect(0, 0, 900, 600)
_STILLS_BYTES = 210_000
_MOST_STILLS = 8
_SHRINKAGES = (1, 0.8, 0.64, 0.5, 0.4, 0.3, 0.2)


class Still(NamedTuple):
    title: str
    caption: str
    narration: list[str]
    source: str


def poster(film: Film) -> bytes:
    def drawn(shrinkage: float) -> bytes:
        scale = shrinkage * min(_POSTER_SIDE / max(film.size), 1)
        width, height = (max(2 * round(side * scale / 2), 128) for side in film.size)
        return png_bytes(film.resized((width, height)).frame(film.poster))

    return _within(_POSTER_BYTES, drawn)


def stills(film: Film) -> list[Still]:
    """Each chapter's stage without the frame around it, so that it can be read on a phone."""
    titles, found = film.story.script.chapters, film.timeline.stills
    keys = spread([key for key in titles if key in found], _MOST_STILLS)
    sources = (_inline(film, found[key].shot, _STILLS_BYTES // len(keys)) for key in keys)
    return [
        Still(titles[key], found[key].caption, narration(film, key), source)
        for key, source in zip(keys, sources, strict=True)
    ]


def data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _inline(film: Film, shot: BaseShot, budget: int) -> str:
    theme = replace(film.style.theme, panel=film.style.theme.background)
    style = replace(film.style, theme=theme, page=True)
    return webp(film.stage.show(shot, _STILL.inset(16), style), _STILL, style, budget)


def webp(marks: Sequence[Mark], area: Rect, style: Style, budget: int) -> str:
    """The marks as a picture inside the page, of this many bytes if it can be."""

    def drawn(shrinkage: float) -> bytes:
        dpi = 1.2 * POINTS_AN_INCH * shrinkage
        page = Page(marks, area, 1, style.typeface, dpi, style.theme.background)
        Image.fromarray(page.pixels()).save(file := BytesIO(), "webp", quality=82, method=2)
        return file.getvalue()

    return data_uri(_within(budget, drawn), "image/webp")


def _within(budget: int, drawn: Callable[[float], bytes]) -> bytes:
    for shrinkage in _SHRINKAGES:
        if len(content := drawn(shrinkage)) <= budget:
            break
    return content
