"""The clusters' sizes and centres, and their spread in each column."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.algorithms.selection.profiles import MOST_CLUSTERS
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.algorithms.selection.stability import DISSOLVED, STABLE, Stability
from clusterreel.arrays import Floats
from clusterreel.render.charts.diagram import Unfit
from clusterreel.render.charts.profile import Profile, Spread
from clusterreel.render.charts.stability import shown_mean
from clusterreel.render.look.style import Style
from clusterreel.render.parts.digits import aligned
from clusterreel.render.parts.ticks import ticks_across
from clusterreel.render.report.plots import NARROWEST, Placed, percent, placed

_MOST_COLUMNS = 50
_MOST_PROFILES = 12
_TINTS = 4  # steps on each side of the mean, half a standard deviation apart


class Name(NamedTuple):
    text: str
    slot: int  # in the palette; -1 for noise


class Row(NamedTuple):
    name: Name
    size: str
    share: str
    bar: float
    stability: str
    center: list[tuple[str, int]]  # each value, and its tint from -4 to 4


class Boxes(NamedTuple):
    column: str
    separation: str
    ticks: Placed
    boxes: list[tuple[Name, list[float], str]]  # the quantiles' places, and the same in words


def name_of(cluster: int, style: Style) -> Name:
    if cluster < 0:
        return Name(style.words("report.clusters.noise"), -1)
    return Name(style.name(cluster), style.slots[cluster])


class Clusters:
    """Of many clusters the largest are shown, and of many columns those that part them most."""

    def __init__(self, result: Result, style: Style, stability: Stability | None) -> None:
        self.stability = stability
        # A distance matrix has no columns to describe.
        profiles = result.column_profiles
        self._result, self._style, self._profiles = result, style, profiles
        self.listed = largest(result.sizes, MOST_CLUSTERS)
        self._centered = [may_show(Statistic.MEAN, size, result.data) for size in result.sizes]
        self.lacks_centers = not all(self._centered[cluster] for cluster in self.listed)
        self.profile = None
        with suppress(Unfit):
            self.profile = Profile.of_result(result)
        self._columns = sorted(profiles.by_separation()[:_MOST_COLUMNS]) if profiles else []
        self.headers = [result.columns[column] for column in self._columns]

    def rows(self) -> list[Row]:
        result, words, columns = self._result, self._style.words, self._columns
        centers: Floats = np.empty((result.k, 0))
        scores, deviations = centers, centers[0]
        if profiles := self._profiles:
            centers, deviations = result.centers_or_means[:, columns], profiles.deviation[columns]
            unbroken = result.data.unbroken(result.centers_or_means)
            scores = profiles.standard_scores(unbroken)[:, columns]
        tints = np.clip(2 * scores * (result.k > 1), -_TINTS, _TINTS).round().astype(int).tolist()
        longest = max(int(result.sizes.max()), result.noise)

        def row(cluster: int, size: int, center: list[tuple[str, int]]) -> Row:
            name, share = name_of(cluster, self._style), words.percent(size / result.n)
            bar = round(100 * size / longest, 1)
            return Row(name, words.number(size), share, bar, self._stability(cluster), center)

        rows = []
        for cluster in self.listed:
            pairs = zip(centers[cluster].tolist(), deviations.tolist(), strict=True)
            texts = [aligned(value, deviation, words) for value, deviation in pairs]
            center = list(zip(texts, tints[cluster], strict=True))
            if not self._centered[cluster]:
                center = [("–", 0)] * len(columns)
            rows.append(row(cluster, result.sizes[cluster], center))
        return rows + [row(-1, result.noise, [("", 0)] * len(columns))] * bool(result.noise)

    def about_stability(self) -> str:
        assert self.stability
        counts = {"count": len(self.stability.scores), "rows": self.stability.rows}
        return self._style.words(
            "verdict.stability.about", stable=STABLE, dissolved=DISSOLVED, **counts
        )

    def _stability(self, cluster: int) -> str:
        if not self.stability or cluster < 0 or math.isnan(mean := self.stability.means[cluster]):
            return ""
        words, shown = self._style.words, shown_mean(mean)
        reading = "stable" if mean >= STABLE else "doubtful" if mean >= DISSOLVED else "dissolved"
        return words(f"verdict.stability.{reading}", score=words.score(shown))

    def profiles(self) -> list[Boxes]:
        spreads = self.profile.spreads[:_MOST_PROFILES] if self.profile else []
        return [self._boxes(spread) for spread in spreads]

    def _boxes(self, spread: Spread) -> Boxes:
        assert self.profile
        style, words, scale, boxes = self._style, self._style.words, spread.scale, []
        for cluster, quantiles in zip(self.profile.clusters, spread.quantiles, strict=True):
            name = name_of(cluster, style)
            lower, median, upper = (aligned(q, spread.deviation, words) for q in quantiles[1:4])
            text = words("report.profile.box", name=name.text, median=median, low=lower, high=upper)
            boxes.append((name, percent(scale, quantiles), text))
        ticks = placed(ticks_across(scale.low, scale.high, 0.8 * NARROWEST, style), scale)
        share = words.percent(round(spread.separation, 3))
        separation = words("report.profile.separation", share=share) if len(boxes) > 1 else ""
        return Boxes(spread.name, separation, ticks, boxes)
