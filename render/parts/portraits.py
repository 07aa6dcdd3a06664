"""Each cluster's portrait in words and proportions, for the film's cards and for the report."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.algorithms.selection.portraits import Commonest, Median, trait_phrase
from clusterreel.algorithms.selection.profiles import MOST_CLUSTERS
from clusterreel.algorithms.selection.sampling import largest, sample
from clusterreel.data.forms import Curves, Glyphs
from clusterreel.data.measures import Measure, measures
from clusterreel.data.row_names import tidied
from clusterreel.render.look.style import Style
from clusterreel.words import Phrase, Words

MOST_GAUGES = 6
_SAMPLE = 5000  # rows whose median stands for that of all


class Gauge(NamedTuple):
    """A cluster in one column. Places run from 0 to 1, on a scale that all clusters share."""

    column: int
    label: str
    value: str  # of the centre
    low: float  # the middle 90% of the members, or the centre if they are too few to show
    high: float
    center: float
    overall: float  # the median of all rows
    is_trait: bool


class Portrait(NamedTuple):
    cluster: int
    size: int
    traits: tuple[Phrase, ...]  # the clearest first
    plain: Phrase | None  # said when there are none
    gauges: tuple[Gauge, ...]  # those of the traits first
    notes: tuple[Phrase, ...]  # from the known classes and the describing columns
    typical: int | None  # a row


def portraits_of(result: Result, style: Style, for_font: bool = True) -> list[Portrait]:
    """Of the largest clusters. `for_font` keeps out text that the style's font cannot draw."""
    sitting = _Sitting(result, style.words, style.typeface.covers if for_font else bool)
    return [sitting.portrait(cluster) for cluster in largest(result.sizes, MOST_CLUSTERS)]


def footnotes(portrait: Portrait, typical: str, words: Words) -> list[str]:
    """The notes and the name of the typical member, with what matters most first."""
    notes = [words.say(note) for note in portrait.notes]
    key = "meaning.card.typical" if portrait.size > 1 else "meaning.card.only"
    return [*notes[:1], *[words(key, name=typical)] * bool(typical), *notes[1:]]


def class_name(name: str, words: Words) -> str:
    return words("meaning.class", name=name) if name.isdigit() else tidied(name)


class _Sitting:
    def __init__(self, result: Result, words: Words, can_show: Callable[[str], bool]) -> None:
        self.result, self.words, self.can_show = result, words, can_show
        self.found, self.spreads = result.portraits, result.column_profiles
        self.by_separation = self.spreads.by_separation()[:MOST_GAUGES] if self.spreads else []
        if isinstance(result.data.form, Curves | Glyphs):  # their columns mean little one by one
            self.by_separation = []
        self.some_rows = result.data.unbroken(result.data.values[sample(result.n, _SAMPLE)])

    def portrait(self, cluster: int) -> Portrait:
        found, size = self.found, int(self.result.sizes[cluster])
        own = found.traits[cluster]
        traits = tuple(trait_phrase(trait, self._measure(trait.column).label) for trait in own)
        traits = traits or found.courses[cluster]
        plain = None if traits else found.description(cluster)
        if found.is_private(cluster):
            return Portrait(cluster, size, traits, plain, (), (), None)
        columns = list(dict.fromkeys([*(trait.column for trait in own), *self.by_separation]))
        gauges = (
            self._gauge(cluster, c, i < len(own)) for i, c in enumerate(columns[:MOST_GAUGES])
        )
        notes = self._notes(cluster, size)
        return Portrait(cluster, size, traits, plain, tuple(gauges), notes, found.typical(cluster))

    def _measure(self, column: int) -> Measure:
        measure = self.found.measures[column]
        if self.can_show(measure.label + measure.unit):
            return measure
        return Measure(self.words("meaning.column", number=column + 1))

    def _gauge(self, cluster: int, column: int, is_trait: bool) -> Gauge:
        result, data, spreads = self.result, self.result.data, self.spreads
        assert spreads
        shown = [other for other in spreads.quantiles if not self.found.is_private(other)]
        centers = data.unbroken(result.centers_or_means[shown])[:, column]
        ends = np.array([spreads.quantiles[other][[0, -1], column] for other in shown])
        is_few = [not may_show(Statistic.QUANTILES, size, data) for size in result.sizes[shown]]
        ends[is_few] = centers[is_few, None]
        places = np.column_stack(
            [ends, centers, centers * 0 + np.median(self.some_rows[:, column])]
        )
        if column in data.preparation.logged:
            places = np.log1p(np.maximum(places, 0))
        span = np.ptp(places)
        own = (places[shown.index(cluster)] - places.min()) / span if span else np.full(4, 0.5)
        measure, center = self._measure(column), result.centers_or_means[cluster, column]
        value = self._value(float(center), float(spreads.deviation[column]), measure)
        low, high, middle, overall = own.tolist()
        return Gauge(column, measure.label, value, low, high, middle, overall, is_trait)

    def _value(self, value: float, deviation: float, measure: Measure) -> str:
        """To three digits, or to as many more as tell it from its neighbours."""
        value = value * (abs(value) >= 1e-9 * deviation)
        lost = math.floor(math.log10(abs(value) / deviation)) if value and deviation else 0
        digits = min(max(lost + 2, 3), 12)
        is_long = abs(value) >= 1e6 and digits <= 4
        text = (self.words.compact if is_long else self.words.number)(value, digits)
        return self.words("meaning.unit", number=text, unit=measure.unit) if measure.unit else text

    def _notes(self, cluster: int, size: int) -> tuple[Phrase, ...]:
        known, accounts = self.found.known_class(cluster), self.found.accounts(cluster)
        notes = [self._note(account, size) for account in accounts]
        if known and all(account[1:] != known[1:] for account in accounts):
            name, share = class_name(known.category, self.words), known.members / size
            notes.insert(
                0, Phrase("meaning.card.class", share=self.words.percent(share), name=name)
            )
        return tuple(note for note in notes if self.can_show(self.words.say(note)))

    def _note(self, account: Commonest | Median, size: int) -> Phrase:
        (measure,) = measures([account.column])
        if isinstance(account, Median):
            value = self._value(account.value, abs(account.value) / 100, measure)
            return Phrase("meaning.card.median", column=measure.label, value=value)
        share, name = self.words.percent(account.members / size), tidied(account.category)
        return Phrase("meaning.card.commonest", column=measure.label, share=share, name=name)
