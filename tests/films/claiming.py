"""What the files in claims/ are written with.

A check takes a `Told`, and by name every placeholder of its sentence. It works the numbers and the
assertion out again from the run, and never from the lesson's analysis:

    @claim("kmeans.inertia_is")
    def _(told, inertia):
        assert reads(inertia, inertia_at(told.run, told.step))
"""

import inspect
from dataclasses import dataclass
from functools import cache
from string import Formatter

import numpy as np

from clusterreel.words import Phrase, Words

WORDS = Words()
CHECKS = {}
_ROUNDING = 1e-3  # of a number: points near 1e12 hold their differences to about this


def claim(*keys):
    """Register a check of these keys of the catalogue."""

    def register(check):
        for key in keys:
            CHECKS.setdefault(key, []).append(check)
        return check

    return register


@dataclass(frozen=True)
class Told:
    """A sentence in its place."""

    key: str
    film: object
    steps: tuple[int, ...]  # of the run, that play under it; none in the report
    before: int  # the last step that was shown before it, or -1

    run = property(lambda self: self.film.run)
    result = property(lambda self: self.film.run.result)
    points = property(lambda self: self.film.run.data.points)

    @property
    def step(self):
        """The step on the screen when the sentence ends."""
        return self.steps[-1] if self.steps else self.before


def reads(shown, exact, digits=3, slack=0.0):
    """Whether a number, or its text, is `exact` to the digits shown, give or take `slack`."""
    text = shown if isinstance(shown, str) else WORDS.number(float(shown), digits)
    return text in {WORDS.number(value, digits) for value in _around(exact, slack)}


def reads_percent(shown, share, slack=0.0):
    return shown in map(WORDS.percent, _around(share, slack))


def reads_score(shown, score):
    return shown in {WORDS.score(round(score + error, 12)) for error in (-1e-9, 0, 1e-9)}


def _around(exact, slack):
    return float(exact) + np.linspace(-1, 1, 41) * (slack + _ROUNDING * abs(float(exact)))


def case_of(told):
    """What the camera is on while this sentence is said."""
    case = None
    for passage in told.film.story.script.passages:
        for beat in passage.beats:
            case = beat.changes.get("case") or case
        if any(getattr(sentence, "key", "") == told.key for sentence in passage.sentences):
            break
    return case


def shows(text, exact):
    """Whether a card's number is `exact` to its last digit."""
    if "10" in text and not text.replace(".", "").replace(",", "").isdigit():
        return any(reads(text, exact, digits) for digits in range(3, 7))
    decimals = len(text.partition(".")[2])
    return abs(float(text.replace(",", "")) - exact) <= 0.5 * 10**-decimals + 1e-3 * exact


def sizes_of(labels):
    return np.bincount(labels[labels >= 0]).tolist()


def lists(shown, numbers):
    return WORDS.say(shown) == WORDS.say(tuple(numbers))


def sentences(film):
    """Each caption and each finding of the report, with the steps under it and the one before."""
    before = -1
    for passage in film.story.script.passages:
        steps = tuple(step for beat in passage.beats for step in beat.steps)
        for sentence in passage.sentences:
            yield sentence, steps, before
        before = steps[-1] if steps else before
    section = film.section
    for sentence in filter(None, (section.headline, section.outcome, *section.findings)):
        yield sentence, (), before


def verify(sentence, film, steps, before):
    """Run the checks of a sentence and of the phrases inside it. Returns the keys that it met."""
    if isinstance(sentence, str):
        own = {step.caption for step in film.run.steps} | {a.summary() for a in film.run.algorithms}
        assert sentence in own, "say it as a Phrase, so that it can be checked"
        return set()
    checks, met = CHECKS.get(sentence.key, []), {sentence.key}
    inner = {name: phrases for name, v in sentence.values.items() if (phrases := _phrases(v))}
    for check in checks:
        values = {name: sentence.values.get(name) for name in _parameters(check)}
        check(Told(sentence.key, film, steps, before), **values)
    shown = _placeholders(sentence.key) & set(sentence.values)  # the rest is the noun for a row
    unchecked = shown.difference(inner, *map(_parameters, checks))
    assert not unchecked, f"no check in tests/films/claims/ takes {sorted(unchecked)}"
    for name in shown & set(inner):
        met = met.union(*(verify(phrase, film, steps, before) for phrase in inner[name]))
    return met


def _phrases(value):
    return [v for v in (value if isinstance(value, tuple) else [value]) if isinstance(v, Phrase)]


@cache
def _parameters(check):
    return list(inspect.signature(check).parameters)[1:]


@cache
def _placeholders(key):
    entry = WORDS.entries[key]
    forms = [entry] if isinstance(entry, str) else entry.values()
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}
