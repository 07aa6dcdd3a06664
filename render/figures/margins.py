"""The lines above and below a single figure: its title, and its score against known classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from clusterreel.render.draw.marks import Mark, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.figures.source import Source
from clusterreel.render.look.style import BODY, SMALLEST, Style
from clusterreel.render.parts.text import fitted

_TITLE_HEIGHT, _NOTE_HEIGHT = 42, 34


@dataclass(frozen=True)
class Margins:
    title: str = ""
    note: str = ""

    @classmethod
    def asked_for(cls, source: Source) -> Self:
        """What the user's own title and truth add. A comparison's tiles give their own scores."""
        run, words, note = source.run, source.style.words, ""
        if "truth" in run.data.settings and run.result.ari is not None and len(run.algorithms) == 1:
            note = words("film.figure_truth", ari=words.score(run.result.ari))
        return cls(source.settings.title or "", note)

    @property
    def height(self) -> int:
        return _TITLE_HEIGHT * bool(self.title) + _NOTE_HEIGHT * bool(self.note)

    def inside(self, rect: Rect) -> Rect:
        """What is left for the picture."""
        top = _TITLE_HEIGHT * bool(self.title)
        return Rect(rect.x, rect.y + top, rect.width, rect.height - self.height)

    def marks(self, rect: Rect, style: Style) -> Sequence[Mark]:
        bottom = rect.y + rect.height
        lines = [
            Text(self.title, rect.cx, rect.y + 16, BODY, style.theme.ink, "middle"),
            Text(self.note, rect.cx, bottom - 12, SMALLEST, style.theme.ink, "middle"),
        ]
        return [fitted(line, rect.width, style) for line in lines if line.text]
