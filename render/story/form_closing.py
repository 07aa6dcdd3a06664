"""The closing chapters, where the rows have a form: a repainted picture, mean images or curves."""

import math
from typing import Any

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.data.forms import Curves, Glyphs, Photo
from clusterreel.render.look.style import Style
from clusterreel.render.parts.motion import linear
from clusterreel.render.parts.portraits import Portrait
from clusterreel.render.story.caption import Lit
from clusterreel.render.story.closing import Closing
from clusterreel.render.story.repainting import Repainting
from clusterreel.render.story.script import Priority, Script
from clusterreel.words import Phrase

_BLOCK = 2**18  # rows


def closing_for(result: Result, style: Style, script: Script[Any]) -> Closing:
    has_form = isinstance(result.data.form, Glyphs | Curves)
    return (FormClosing if has_form else Closing)(result, style, script)


class FormClosing(Closing):
    def overview(self, portraits: list[Portrait]) -> Phrase:
        return Phrase(f"forms.say.{'means' if isinstance(self.data.form, Glyphs) else 'courses'}")

    def holding(self, portrait: Portrait, name: Lit) -> Phrase:
        if portrait.traits and self.style.typeface.covers(self.words.say(portrait.traits)):
            return Phrase("forms.say.holds", name=name, count=portrait.size, traits=portrait.traits)
        return Phrase("meaning.say.holds_only", name=name, count=portrait.size, traits=())


def repaint(form: Photo, result: Result, style: Style, script: Script[Any]) -> Repainting:
    """Write a photograph's last chapter, and return its picture."""
    picture, words, k = Repainting(form, result), style.words, result.k
    error = _mean_error(result)
    is_same = picture.colors == k and not (error or result.noise)
    script.light()
    script.chapter("portraits", words("forms.chapter.repainted"))
    key = "forms.say.unchanged" if is_same else "forms.say.repainted"
    script.say(Phrase(key, colors=picture.colors, count=k), Priority.ANSWER)
    script.panels(False, False)
    script.play(1.4, closing=1, ease=linear)
    script.play(2.0, portraits=1, ease=linear)
    script.still()
    script.pause()
    script.wait(1.5)
    if result.noise:
        script.say(Phrase("forms.say.blank", count=result.noise), Priority.KEY, optional=True)
    if k > 1:
        most = int(result.sizes.argmax())
        share, name = words.percent(result.sizes[most] / result.n), Lit(style.name(most), most)
        lit = Lit(words("forms.say.lit"))
        script.say(Phrase("forms.say.covers", name=name, share=share, these=lit), optional=True)
        script.set(sitter=most)
        script.play(0.7, sitting=1)
        script.pause()
        script.wait(2.5)
        with script.together():
            script.say("")
            script.play(0.7, sitting=0)
    bits, before = math.ceil(math.log2(k)), 8 * len(result.data.columns)
    if 0 < bits < before and error and not result.noise:
        cost = Phrase("forms.say.bits", count=bits, before=before, error=words.number(error, 2))
        script.say(cost, optional=True)
    return picture


def _mean_error(result: Result) -> float:
    """Between a channel of a clustered pixel and that of its paint."""
    paints, total = result.centers_or_means.round(), 0.0
    for first in range(0, result.n, _BLOCK):
        clusters = result.clusters[first : first + _BLOCK]
        errors = np.abs(result.data.values[first : first + _BLOCK] - paints[clusters])
        total += float(errors.sum() - errors[clusters < 0].sum())
    return total / (int(result.sizes.sum()) * len(result.data.columns))
