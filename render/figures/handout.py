"""The handout: the answer, the method, and each chapter's still beside its narration, on A4."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from clusterreel.render.draw.color import Color
from clusterreel.render.draw.marks import BOLD, REGULAR, Group, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.figures.answer import answer, narration, subtitle
from clusterreel.render.figures.page import Page
from clusterreel.render.figures.pdf import pdf_bytes
from clusterreel.render.figures.subjects import CONVERGENCE, Drawing, subjects
from clusterreel.render.film.film import Film
from clusterreel.render.look.style import BODY, LARGE, SMALL, SMALLEST
from clusterreel.render.parts.text import filled, fitted
from clusterreel.render.story.script import RESULT
from clusterreel.words import Wording

_UNIT = 1 / 3  # points, as in a figure with 8 pt text
_SHEET = Rect(0, 0, 595.276 / _UNIT, 841.89 / _UNIT)
_BODY = _SHEET.inset(140).trim(bottom=20)
_FIGURE_WIDTH, _FIGURE_HEIGHT = 880, 560
_GAP = 40
_LEADING = 1.42
_TITLE = 62


class _Line(NamedTuple):
    text: str
    size: float
    color: Color
    weight: int
    height: float


def write_handout(film: Film, path: Path) -> None:
    path.write_bytes(pdf_bytes(_Handout(film).pages(), film.title, film.style.words.language))


class _Handout:
    def __init__(self, film: Film) -> None:
        self._film, self._style = film, film.style.on_paper()
        self._sheets: list[list[Mark]] = [[]]
        self._y = _BODY.y
        words, section, muted = film.style.words, film.section, self._style.theme.muted
        self._write(self._lines([film.title], _BODY.width, _TITLE, weight=BOLD))
        self._write(self._lines([subtitle(film)], _BODY.width, BODY, muted))
        self._write(self._lines([" ".join(answer(film))], _BODY.width, 32))
        self._write(self._lines(film.run.result.public_phrases, _BODY.width, SMALL, muted))
        if section.method:
            lines = self._lines([words("report.method.title")], _BODY.width, LARGE, weight=BOLD)
            lines += self._lines(section.method, _BODY.width, BODY)
            lines += self._lines([section.reference], _BODY.width, SMALL, muted)
            self._begin_part(sum(line.height for line in lines))
            self._write(lines)
        for title, drawing, caption, paragraphs in self._figures():
            self._figure(title, drawing, caption, paragraphs)

    def pages(self) -> Iterator[Page]:
        style, y = self._style, _SHEET.bottom - 100
        for number, marks in enumerate(self._sheets, 1):
            place = style.words("report.handout.page", number=number, total=len(self._sheets))
            title = Text(self._film.title, _BODY.x, y, SMALLEST, style.theme.muted)
            foot = [
                fitted(title, 0.7 * _BODY.width, style),
                title._replace(text=place, x=_BODY.right, anchor="end"),
            ]
            yield Page([*marks, *foot], _SHEET, _UNIT, style.typeface)

    def _figures(self) -> Iterator[tuple[str, Drawing, str, Sequence[str]]]:
        film, words = self._film, self._style.words
        drawings, stills, titles = subjects(film), film.timeline.stills, film.story.script.chapters
        for number, key in enumerate((key for key in titles if key in stills), 1):
            title = words("report.handout.chapter", number=number, title=titles[key])
            yield title, drawings[key], stills[key].caption, narration(film, key)
        if all(stills[key].shot != stills[RESULT].shot for key in titles if key in stills):
            caption = stills[RESULT].caption
            yield words("report.handout.result"), drawings[RESULT], caption, [caption]
        for chart in film.section.charts[:1]:
            yield chart.title, drawings[CONVERGENCE], chart.note, [chart.note]

    def _figure(
        self, title: str, drawing: Drawing, caption: str, paragraphs: Sequence[str]
    ) -> None:
        """Of the paragraphs, the figure's own caption is darker than the rest."""
        indent, muted = _FIGURE_WIDTH + _GAP, self._style.theme.muted
        lines = self._lines([title], _BODY.width - indent, LARGE, weight=BOLD)
        for text in paragraphs:
            lines += self._lines(
                [text], _BODY.width - indent, 26, None if text == caption else muted
            )
        self._begin_part(max(sum(line.height for line in lines), _FIGURE_HEIGHT))
        rect, sheet = Rect(_BODY.x, self._y, _FIGURE_WIDTH, _FIGURE_HEIGHT), self._sheets[-1]
        sheet.append(Group(drawing(rect, self._style), clip=rect.inset(-8)))
        self._write(lines, indent)
        if self._sheets[-1] is sheet:
            self._y = max(self._y, rect.bottom)

    def _begin_part(self, height: float) -> None:
        """Rule off what came before, or turn the page if this part would fit the next one whole."""
        if self._y + 2 * _GAP + min(height, _BODY.height / 2) > _BODY.bottom:
            self._turn_page()
        else:
            rule = Rect(_BODY.x, self._y + 0.7 * _GAP, _BODY.width, 1.5)
            self._sheets[-1].append(Rects([rule], self._style.theme.grid))
            self._y += 1.6 * _GAP

    def _turn_page(self) -> None:
        self._sheets.append([])
        self._y = _BODY.y

    def _write(self, lines: Sequence[_Line], indent: float = 0) -> None:
        for text, size, color, weight, height in lines:
            if self._y + size > _BODY.bottom:
                self._turn_page()
            x, y = _BODY.x + indent, self._y + size / 2
            self._sheets[-1].append(Text(text, x, y, size, color, weight=weight))
            self._y += height

    def _lines(
        self,
        paragraphs: Sequence[Wording],
        width: float,
        size: float,
        color: Color | None = None,
        weight: int = REGULAR,
    ) -> list[_Line]:
        lines, style = [], self._style
        room = width * (0.92 if weight == BOLD else 1)  # lines are measured in the regular weight
        for paragraph in filter(style.typeface.covers, map(style.words.say, paragraphs)):
            texts = filled(paragraph, room, size, style)
            for number, text in enumerate(texts, 1):
                height = size * _LEADING + 12 * (number == len(texts))
                lines.append(_Line(text, size, color or style.theme.ink, weight, height))
        return lines
