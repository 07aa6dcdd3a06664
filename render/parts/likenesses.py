"""Portraits of clusters whose rows have a form: a mean image or a mean curve, with members."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.data.forms import Curves, Glyphs
from clusterreel.nouns import capitalized
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Mark, Path, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.cards import Card, Sheet, chip, ground
from clusterreel.render.parts.curves import CurveAxes
from clusterreel.render.parts.glyphs import Shading
from clusterreel.render.parts.portraits import Portrait, footnotes
from clusterreel.render.parts.text import fitted

_GAP, _LEGEND, _LINE = 12, 34, 29
_ONE_LINE = 860  # the width of a card that has its description on one line
_BOTH = 350  # the width of a line that has the noun for a row beside a note
_TYPICAL, _CURVES = 6, 40  # members on a card


def likenesses_of(result: Result, portraits: Sequence[Portrait], style: Style) -> Likenesses | None:
    shown = [portrait for portrait in portraits if portrait.typical is not None]
    match result.data.form:
        case Glyphs() as form if shown:
            return GlyphLikenesses(form, result, shown)
        case Curves() as form if shown:
            return CurveLikenesses(form, result, shown, style.followed)
    return None


class Likenesses(ABC):
    """Takes the place of the cards' gauges."""

    least: tuple[float, float]  # the width and height of a card
    shape: float  # the width for each unit of height that suits one
    is_alone = False  # the cards take the place of the points too

    def sheet(
        self, portraits: Sequence[Portrait], k: int, noise: int, rect: Rect, style: Style
    ) -> Sheet:
        words, area = style.words, rect.trim(bottom=_LEGEND)
        across, down = (
            max(int((side + _GAP) // (least + _GAP)), 1)
            for side, least in zip(area[2:], self.least, strict=True)
        )
        # A cluster of one has no card, unless its row may be shown.
        kept = [portrait for portrait in portraits if portrait.typical is not None]
        kept = sorted(kept, key=lambda p: -p.size)[: across * down]
        kept.sort(key=lambda p: p.cluster)

        def fit(columns: int) -> float:
            return min(area.width / columns / self.shape, area.height / -(-len(kept) // columns))

        columns = max(range(math.ceil(len(kept) / down), across + 1), key=fit)
        rows = math.ceil(len(kept) / columns)
        area = area._replace(height=min(area.height, rows * 1.6 * fit(columns)))
        cards = [
            Card(portrait.cluster, box, [ground(box, style), *self.card(portrait, box, style)])
            for portrait, box in zip(kept, area.grid(columns, rows, _GAP), strict=False)
        ]
        remarks = [words("meaning.card.more", count=k - len(kept))] * (len(kept) < k)
        remarks += [words("meaning.card.noise", count=noise)] * bool(noise)
        text = "  ·  ".join([*remarks, self.legend(style)])
        legend = Text(text, rect.right, area.bottom + 22, SMALLEST, style.theme.muted, "end")
        return Sheet(cards, [fitted(legend, rect.width, style)])

    @abstractmethod
    def card(self, portrait: Portrait, box: Rect, style: Style) -> list[Mark]: ...

    @abstractmethod
    def legend(self, style: Style) -> str: ...


class GlyphLikenesses(Likenesses):
    least, shape = (330, 88), 3.4

    def __init__(self, form: Glyphs, result: Result, portraits: Sequence[Portrait]) -> None:
        found, values = result.portraits, result.data.values
        self._shading = Shading.of(form, values)
        self._rows = {
            c: np.vstack([found.means[c], values[found.most_typical(c, _TYPICAL)]])
            for c in (portrait.cluster for portrait in portraits)
        }

    def card(self, portrait: Portrait, box: Rect, style: Style) -> list[Mark]:
        cluster, inside = portrait.cluster, box.inset(min(box.height / 12, 14))
        mean, rest = inside.split_x(min(inside.height, 0.3 * inside.width), 14)
        rest = rest.inset(0, (rest.height - mean.width) / 2)
        head, row = rest.split_y(min(0.45 * rest.height, 40), 4)
        side = min(row.height, row.width / 4)
        count = min(int(row.width // (side + 4)), len(self._rows[cluster]) - 1)
        boxes = [mean, *(Rect(row.x + i * (side + 4), row.y, side, side) for i in range(count))]
        colors = np.tile(style.ink(cluster), (len(boxes), 1))
        images = self._shading.images(self._rows[cluster][: len(boxes)], colors, boxes, style)
        marks, line = chip(cluster, head, min(head.height, 36), style)
        words, members = style.words, style.words("film.points", count=portrait.size)
        size = members if line.width >= _BOTH else words.number(portrait.size)
        text = " · ".join([size, *map(words.say, portrait.notes[:1])])
        is_noted = portrait.notes and style.typeface.width(text, SMALLEST) <= line.width
        title = Text(text if is_noted else members, line.x, line.cy, SMALLEST, style.theme.ink)
        return [*images, *marks, fitted(title, line.width, style)]

    def legend(self, style: Style) -> str:
        return style.words("forms.card.glyph_legend")


class CurveLikenesses(Likenesses):
    least, shape = (320, 200), 1.5
    is_alone = True

    def __init__(
        self, form: Curves, result: Result, portraits: Sequence[Portrait], followed: Sequence[int]
    ) -> None:
        found, values = result.portraits, result.data.values
        self._means, self._overall, self._members = found.means, values.mean(axis=0), {}
        for cluster in (portrait.cluster for portrait in portraits):
            rows = found.members(cluster)
            self._members[cluster] = values[rows[sample(len(rows), _CURVES)]]
        shown = [*self._members.values(), self._means[[*self._members]], self._overall]
        self._followed = [(int(result.clusters[row]), row, values[row]) for row in followed]
        self._axes = CurveAxes.of(form, np.vstack([*shown, values[list(followed)]]))

    def card(self, portrait: Portrait, box: Rect, style: Style) -> list[Mark]:
        cluster, words, theme = portrait.cluster, style.words, style.theme
        head, body = box.inset(16, 8).split_y(44)
        marks, line = chip(cluster, head, 36, style)
        count = words("film.points", count=portrait.size)
        typical = portrait.typical is not None and style.rows.name(portrait.typical)
        named = style.row_name(portrait.typical or 0) if typical else ""
        title = " · ".join([count, *footnotes(portrait, named, words)[:1]])
        title = title if style.typeface.width(title, SMALLEST) <= line.width else count
        size = Text(title, line.x, line.cy, SMALLEST, theme.muted)
        marks.append(fitted(size, line.width, style))
        traits = portrait.traits or (portrait.plain,)
        lines = 1 if box.width >= _ONE_LINE or box.height < 230 else 2
        for i, trait in enumerate([traits] if box.width >= _ONE_LINE else traits[:lines]):
            said, y = words.say(trait), body.y + (i + 0.5) * _LINE
            if style.typeface.covers(said):
                text = Text(capitalized(said), body.x, y, SMALL, theme.ink, weight=BOLD)
                marks.append(fitted(text, body.width, style))
        area, frame = self._axes.frame(body.trim(top=lines * _LINE + 14), style)
        color, (overall,) = style.color(cluster), self._axes.xy(self._overall[None], area)
        followed = {row: curve for own, row, curve in self._followed if own == cluster}
        return [
            *marks,
            *frame,
            self._axes.thin(self._members[cluster], area, fade(color, 0.33), None),
            Path(overall, theme.ink, 1.8, dash=(5, 7)),
            *self._axes.bold(self._means[cluster], area, color, style),
            *self._axes.named(followed, self._means[cluster], area, style),
        ]

    def legend(self, style: Style) -> str:
        return style.words("forms.card.curve_legend", count=_CURVES)
