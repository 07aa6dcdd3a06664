"""What the film about density shows, worked out once."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.topics.density import CROWDS, WHOLE, Fates, hearts_of, state_of
from clusterreel.arrays import Floats, Ints
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.parts.ticks import Tick, widest
from clusterreel.render.story.kit import BaseAnalysis, Chart, FilmSettings, Style, View

_MOST_BARS = 5


class RadiusChart(Chart):
    """Its axis seldom spans two powers of ten, so it has ticks between them."""

    def x_ticks(self, width: float, style: Style) -> list[Tick]:
        low, high, _ = self.x_scale
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for steps in ((1, 2, 5), (1, 3)):
            values = (float(f"{step}e{power}") for power in powers for step in steps)
            found = [Tick(eps, style.words.compact(eps)) for eps in values if low <= eps <= high]
            if width * math.log(steps[1], high / low) > 1.5 * widest(found, style) + 10:
                return found
        return super().x_ticks(width, style)


class Dilemma(NamedTuple):
    """Two crowds, and the rungs of the ladder that suit each."""

    tight: int
    neighbour: int  # the crowd that it joins first
    loose: int
    narrow: int  # the last before any two crowds join
    wide: int  # the first after it that holds the loose crowd


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    radii: Floats
    cores: Floats  # each row's core distance
    tints: list[Ints]  # for each radius, the cluster whose colour each row wears
    noise: list[int]
    curve: Chart  # the number of clusters
    fates: Fates
    suited: Ints  # the rungs that find every crowd, if there are two crowds or more
    dilemma: Dilemma | None
    barred: list[int]  # the crowds whose ranges are drawn


def rungs_of(run: Study) -> list[Result]:
    return [each.result for each in run.runs[1:]]


def analyse(run: Study, settings: FilmSettings, style: Style) -> Analysis:
    crowds, rungs, words = run[CROWDS], rungs_of(run), style.words
    cores, radii = state_of(crowds, "core", "cores"), np.array([each.eps for each in rungs])
    fates = Fates.of(crowds, [each.clusters for each in rungs])
    suited = np.flatnonzero(fates.found.all(axis=1) & (crowds.result.k > 1))
    dilemma = _dilemma(fates, rungs) if crowds.result.k > 1 and not len(suited) else None
    largest = np.argsort(-crowds.result.sizes, kind="stable").tolist()
    barred = list(dict.fromkeys([*(dilemma[:3] if dilemma else ()), *largest]))[:_MOST_BARS]
    counts = np.array([each.k for each in rungs], float)
    return Analysis(
        View.of(run.data, settings, words),
        radii,
        cores,
        _tints(rungs, np.argsort(cores, kind="stable"), fates.hearts, len(style.colors) - 1),
        [each.noise for each in rungs],
        RadiusChart(
            words("density.tile.curve"), radii, counts, words("density.tile.axis"), log_x=True
        ),
        fates,
        suited,
        dilemma,
        sorted(barred),
    )


def _dilemma(fates: Fates, rungs: list[Result]) -> Dilemma | None:
    if not (narrow := int(fates.alone.all(axis=1).argmin())):
        return None  # min samples is more than the rows, or the first radius is already too wide
    loose = int(fates.held[narrow - 1].argmin())
    wide = narrow + int((fates.held[narrow:, loose] >= WHOLE).argmax())
    homes = rungs[narrow].clusters[fates.hearts]
    tight = next(c for c in np.flatnonzero(~fates.alone[narrow]).tolist() if c != loose)
    joined = [c for c in np.flatnonzero(homes == homes[tight]).tolist() if c != tight]
    return Dilemma(tight, min(joined, key=lambda c: c == loose), loose, narrow - 1, wide)


def _tints(rungs: list[Result], order: Ints, hearts: Ints, colors: int) -> list[Ints]:
    """A cluster keeps the colour of its most crowded row, so colours hold as clusters merge."""
    crowds = len(hearts)
    known = dict(zip(hearts.tolist(), range(crowds), strict=True))
    tints = []
    for result in rungs:
        own = [
            known.setdefault(row, crowds + (len(known) - crowds) % max(colors - crowds, 3))
            for row in hearts_of(result.clusters, order).tolist()
        ]
        tints.append(narrowed(np.array([*own, -1])[result.clusters]))
    return tints
