"""The report's picture of clusters whose rows have a form: a photograph, images or curves."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from clusterreel.algorithms.core.result import Result
from clusterreel.data.forms import Photo
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts.likenesses import likenesses_of
from clusterreel.render.parts.portraits import Portrait
from clusterreel.render.report.pictures import webp
from clusterreel.render.story.repainting import Repainting
from clusterreel.render.story.shot import BaseShot

_WIDTH, _MARGIN, _TALLEST = 1400, 16, 900
_AROUND_A_PHOTO = 220  # the headings and the palette
_BYTES = 160_000


class Likeness(NamedTuple):
    source: str
    text: str


def likeness_of(result: Result, portraits: Sequence[Portrait], style: Style) -> Likeness | None:
    if isinstance(form := result.data.form, Photo):
        height = _WIDTH / 2 * form.height / form.width + _AROUND_A_PHOTO
        area, whole = Rect(0, 0, _WIDTH, min(height, _TALLEST)), BaseShot(closing=1, portraits=1)
        marks = Repainting(form, result).over([], None, whole, area.inset(_MARGIN), style)
    elif drawn := likenesses_of(result, portraits, style):
        rows = math.ceil(len(portraits) / (2 if len(portraits) <= 4 else 3))
        area = Rect(0, 0, _WIDTH, min(rows * 500 / drawn.shape + 70, _TALLEST))
        cards, legend = drawn.sheet(portraits, result.k, result.noise, area.inset(_MARGIN), style)
        marks = [*(mark for card in cards for mark in card.marks), *legend]
    else:
        return None
    text = style.words(f"forms.report.{type(form).__name__.lower()}")
    return Likeness(webp(marks, area, style, _BYTES), text)
