"""One figure, at a physical size and font size."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from clusterreel.errors import OptionError
from clusterreel.render.charts.diagram import Panel
from clusterreel.render.draw.rect import Rect
from clusterreel.render.figures.margins import Margins
from clusterreel.render.figures.page import Page
from clusterreel.render.figures.plate import SURE_FIT, Plate
from clusterreel.render.figures.settings import MILLIMETRES_IN, FigureSettings
from clusterreel.render.figures.source import Source
from clusterreel.render.figures.subjects import CHARTS, film_panels, panels
from clusterreel.render.look.style import SMALL
lazy from clusterreel.render.film.film import Film

_COLUMN_MM, _PAGE_MM, _HEIGHT_MM = 85, 175, 60  # of a journal, with text of the default size
_LEAST = 400, 280
_MARGIN = 8
_BARE = Margins()
_MOST_PIXELS = 100_000_000


def named_pages(film: Film) -> Iterator[tuple[str, Page]]:
    """Each chapter, `result`, `convergence` and those of `--figures`, with a stem for its file."""
    source, own, plain = Source.of(film), film_panels(film), FigureSettings()
    for number, (name, panel) in enumerate(own.items(), 1):
        yield _stem(name, f"chapter-{number}"), _page(source, [panel], film.title, plain, _BARE)
    for number, asked in enumerate(film.settings.figures, 1):
        if asked not in own:
            yield (
                _stem(re.sub(r"\s*[+:]\s*", "-", asked), f"figure-{number}"),
                _asked(source, asked),
            )


def _stem(name: str, otherwise: str) -> str:
    return name if re.fullmatch(r"\w[\w-]{0,60}", name, re.ASCII) else otherwise


def _asked(source: Source, asked: str) -> Page:
    try:
        return figure_page(source, FigureSettings(show=asked.replace("+", ",")))
    except OptionError as error:
        raise OptionError("figures", error.problem) from None


def figure_page(source: Source, settings: FigureSettings, margins: Margins = _BARE) -> Page:
    shown, words = panels(source, settings.show), source.style.words
    if shown.keys() <= CHARTS.keys():
        title = source.settings.title or words.join([words(f"figure.title.{n}") for n in shown])
    else:
        title = source.film.title
    return _page(source, list(shown.values()), title, settings, margins)


def _page(
    source: Source, shown: list[Panel], title: str, settings: FigureSettings, margins: Margins
) -> Page:
    markers = settings.markers or source.settings.markers
    editable = settings.editable or source.settings.editable
    style, plate = source.style, Plate(shown, source.run.result.k, markers)
    unit = settings.font_size / SMALL
    per_unit = unit * MILLIMETRES_IN["pt"]
    enlargement = settings.font_size / FigureSettings.font_size
    across = (_COLUMN_MM if len(shown) == 1 else _PAGE_MM) * enlargement
    wanted = plate.wanted_height(across / per_unit - 2 * _MARGIN, style) + 2 * _MARGIN
    down = max(_HEIGHT_MM * enlargement, math.ceil(wanted * per_unit)) + margins.height * per_unit
    millimetres = settings.figure_size or (across, down)
    if math.prod(side / MILLIMETRES_IN["in"] * settings.dpi for side in millimetres) > _MOST_PIXELS:
        raise OptionError("dpi", f"gives over {_MOST_PIXELS:,} pixels at this size. Lower it.")
    area = Rect(0, 0, *(side / MILLIMETRES_IN["pt"] / unit for side in millimetres))
    inner, sure = area.inset(_MARGIN), (across / per_unit, down / per_unit)
    if len(shown) == 1 and wanted <= SURE_FIT[1]:
        sure = SURE_FIT[0], SURE_FIT[1] + margins.height
    room, purpose = area.trim(bottom=margins.height), "for text of"
    if int(room.width / _LEAST[0]) * int(room.height / _LEAST[1]) >= len(shown):
        laid = plate.lay_out(margins.inside(inner), style)
        marks = [*laid.marks, *margins.marks(inner, style)]
        page = Page(marks, area, unit, style.typeface, settings.dpi)
        page = replace(page, title=title, language=style.words.language, editable=editable)
        is_sure = area.width >= sure[0] - 1e-6 and area.height >= sure[1] - 1e-6
        if is_sure or (not laid.unnamed and _text_fits(page)):
            return page
        purpose = f"to name {laid.unnamed} rows at" if laid.unnamed else purpose
    needed = "x".join(str(math.ceil(side * per_unit - 1e-6)) for side in sure)
    fitting = math.floor(10 * settings.font_size * min(area.width / sure[0], area.height / sure[1]))
    smaller = f", or a font size of {fitting / 10:g}" if fitting >= 30 else ""
    problem = f"is too small {purpose} {settings.font_size:g} pt. Try {needed}mm{smaller}."
    raise OptionError("figure_size", problem)


def _text_fits(page: Page) -> bool:
    boxes = [page.typeface.bounds(text).inset(1) for text in page.texts()]
    if any(box.overlap(page.area).width < box.width - 1 for box in boxes):
        return False
    if any(box.overlap(page.area).height < box.height - 1 for box in boxes):
        return False
    return not any(all(one.overlap(other)[2:]) for one, other in combinations(boxes, 2))
