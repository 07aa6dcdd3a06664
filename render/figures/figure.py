"""One figure, at a physical size and font size."""

import math
import re
from collections.abc import Iterator
from itertools import combinations

from clusterreel.errors import OptionError
from clusterreel.render.draw.rect import Rect
from clusterreel.render.figures.margins import Margins
from clusterreel.render.figures.page import Page
from clusterreel.render.figures.settings import MILLIMETRES_IN, FigureSettings
from clusterreel.render.figures.subjects import subject, subjects
from clusterreel.render.film.film import Film
from clusterreel.render.look.style import SMALL

_COLUMN_MM = 85, 60  # one column of a journal, with text of the default size
_SURE_FIT = 700, 490  # layout units that every stage fits
_LEAST = 400, 280
_MARGIN = 8
_BARE = Margins()
_MOST_PIXELS = 100_000_000


def named_pages(film: Film) -> Iterator[tuple[str, Page]]:
    """Each chapter, `result` and `convergence` at the default size, with a stem for its file."""
    for number, name in enumerate(subjects(film), 1):
        stem = name if re.fullmatch(r"\w[\w-]{0,60}", name, re.ASCII) else f"chapter-{number}"
        yield stem, figure_page(film, FigureSettings(show=name))


def figure_page(film: Film, settings: FigureSettings, margins: Margins = _BARE) -> Page:
    draw, style = subject(film, settings.show), film.style.on_paper()
    unit, enlargement = settings.font_size / SMALL, settings.font_size / FigureSettings.font_size
    extra = margins.height * unit * MILLIMETRES_IN["pt"]
    column = _COLUMN_MM[0] * enlargement, _COLUMN_MM[1] * enlargement + extra
    millimetres = settings.figure_size or column
    width, height = (side / MILLIMETRES_IN["pt"] / unit for side in millimetres)
    if math.prod(side / MILLIMETRES_IN["in"] * settings.dpi for side in millimetres) > _MOST_PIXELS:
        raise OptionError("dpi", f"gives over {_MOST_PIXELS:,} pixels at this size. Lower it.")
    area = Rect(0, 0, width, height)
    inner, sure = area.inset(_MARGIN), (_SURE_FIT[0], _SURE_FIT[1] + margins.height)
    if width >= _LEAST[0] and height >= _LEAST[1] + margins.height:
        marks = [*draw(margins.inside(inner), style), *margins.marks(inner, style)]
        page = Page(marks, area, unit, style.typeface, settings.dpi)
        if (width >= sure[0] and height >= sure[1]) or _text_fits(page):
            return page
    needed = "x".join(str(math.ceil(side * unit * MILLIMETRES_IN["pt"])) for side in sure)
    fitting = math.floor(10 * settings.font_size * min(width / sure[0], height / sure[1]))
    smaller = f", or a font size of {fitting / 10:g}" if fitting >= 30 else ""
    problem = f"is too small for text of {settings.font_size:g} pt. Try {needed}mm{smaller}."
    raise OptionError("figure_size", problem)


def _text_fits(page: Page) -> bool:
    boxes = [page.typeface.bounds(text).inset(1) for text in page.texts()]
    if any(box.overlap(page.area).width < box.width - 1 for box in boxes):
        return False
    if any(box.overlap(page.area).height < box.height - 1 for box in boxes):
        return False
    return not any(all(one.overlap(other)[2:]) for one, other in combinations(boxes, 2))
