"""What the DBSCAN film shows, worked out once."""

import math
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.data.sphere import KM_PER_DEGREE
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.kit import BaseAnalysis, Chart, FilmSettings, Run, View
from clusterreel.words import Words

LENS_REACH = 2.0  # the magnifier shows this many times eps
_MOST_SHADED = 1500  # core points whose neighbourhoods are all painted
_SHADE_LAYERS = 25  # and how many times over they may cover the picture
_STEEP = 12  # a curve whose top is this many times its middle needs a log axis


@dataclass(frozen=True, eq=False)
class Probe:
    """A point whose neighbourhood is shown."""

    row: int
    near: Ints  # the points around it, nearest first
    squares: Floats  # their squared distances
    k_distance: float
    slack: float  # what the search allows for decimals that are stored in binary

    def count(self, radius: float) -> int:
        return int(np.searchsorted(self.squares, (radius + self.slack) ** 2, "right"))


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    eps: float  # no more than it takes to reach every point
    eps_text: str
    k: int  # of the k-distance
    min_samples: int
    probes: list[Probe]  # a crowded point, then a lonely one
    measured: Ints  # the points on the k-distance curve, in its order
    curve: Chart
    level: float | None  # eps, if the curve's axis can show it
    clusters: Ints
    parents: Ints  # the core point through which each point joined
    core: Ints  # in the order of their waves
    wave_starts: Ints  # places in `core`, and last its length
    seeds: Ints  # the first wave of each cluster in turn, and last the number of waves
    border: Ints
    noise: Ints
    growth: Chart  # one value before the first wave, and one after each
    shaded: bool

    @property
    def waves(self) -> int:
        return len(self.wave_starts) - 1

    def cluster(self, turn: int) -> Ints:
        """The core points of the cluster that grew in this turn, from 0."""
        start, end = self.wave_starts[self.seeds[turn : turn + 2]]
        return self.core[start:end]

    def wave(self, number: int) -> Ints:
        """The points that joined in this wave, if there is such a wave."""
        if not 0 <= number < self.waves:
            return self.core[:0]
        return self.core[self.wave_starts[number] : self.wave_starts[number + 1]]


def analyse(run: Run, settings: FilmSettings, words: Words) -> Analysis:
    result, space, last = run.result, Space.of(run.data), len(run.steps) - 1
    states = run.states([0, last])
    measure, parents, waves = states[0].state, *map(states[last].state.get, ("parents", "waves"))
    assert parents is not None and waves is not None
    view = View.of(run.data, settings, words, as_dots=True)
    diagonal = math.hypot(*np.ptp(space.values, axis=0))
    eps = min(result.eps, float(space.distances(np.array(2 * diagonal))))
    order = np.argsort(measure["distances"], kind="stable")
    measured, distances = measure["rows"][order], measure["distances"][order]
    core = np.argsort(waves, kind="stable")[np.count_nonzero(waves < 0) :]
    starts = np.searchsorted(waves[core], np.arange(result.iterations + 1))
    seeds = core[parents[core] == core]
    extent = max(view.x.high - view.x.low, (view.y.high - view.y.low) * (view.kind != "line"))
    affordable = len(core) * min(2 * eps, extent) ** 2 <= _SHADE_LAYERS * extent**2
    clustered = words("dbscan.clustered")
    return Analysis(
        view=view,
        eps=eps,
        eps_text=_with_unit(result.eps, space, words),
        k=measure["k"],
        min_samples=result.min_samples,
        probes=[
            probe_of(space, row, measure["k"], eps)
            for row in _probe_rows(view, measured, distances, eps)
        ],
        measured=measured,
        curve=_curve(distances, measure["k"], words),
        level=result.eps if result.eps <= 2 * distances[-1] else None,
        clusters=narrowed(result.clusters),
        parents=narrowed(parents),
        core=narrowed(core),
        wave_starts=starts,
        seeds=np.append(waves[seeds], result.iterations),
        border=np.flatnonzero((waves < 0) & (parents >= 0)),
        noise=np.flatnonzero(parents < 0),
        growth=Chart(clustered, np.arange(len(starts)) + 0.0, starts + 0.0, words("dbscan.wave")),
        shaded=view.faithful and len(core) <= _MOST_SHADED and affordable,
    )


def _with_unit(eps: float, space: Space, words: Words) -> str:
    if space.metric != "haversine":
        return words.number(eps, 6)
    km = words.number(eps * KM_PER_DEGREE)
    return words("preparation.degrees.arc", degrees=words.number(eps), km=km)


def _curve(distances: Floats, k: int, words: Words) -> Chart:
    steep = distances[0] > 0 and distances[-1] > _STEEP * np.median(distances)
    shares = 100 * np.arange(1, len(distances) + 1) / len(distances)
    title, x_label = words("dbscan.k_distance", count=k), words("dbscan.sorted")
    return Chart(title, shares, distances, x_label, log_y=bool(steep))


def _probe_rows(view: View, rows: Ints, distances: Floats, eps: float) -> list[int]:
    """A typical core point and a clearly sparse one, well inside the picture and far apart."""
    low, high = np.array([[view.x.low, view.y.low], [view.x.high, view.y.high]])
    place = (view.xy[rows] - low) / np.where(high > low, high - low, 1)
    off_centre = np.abs(place - 0.5).max(axis=1)
    awkward = 4 * np.maximum(off_centre - 0.36, 0) + 100 * (off_centre > 0.5001)
    unit = min(max(eps, distances[0]), distances[-1]) or 1
    is_core = distances <= eps
    lonely = int((np.abs(distances / unit - 1.6) + awkward + 50 * is_core).argmin())
    apart = np.minimum(np.abs(place - place[lonely]).max(axis=1), 0.4)
    typical = distances[np.count_nonzero(is_core) // 2]
    unfit = np.abs(distances - typical) / unit + awkward - 3 * apart + 50 * ~is_core
    crowded = int(unfit.argmin())
    if distances[crowded] >= distances[lonely]:
        return [int(rows[crowded])]
    return [int(rows[crowded]), int(rows[lonely])]


def probe_of(space: Space, row: int, k: int, eps: float) -> Probe:
    distances = space.distances(np.sqrt(space.squares_from(row)))
    kth = float(np.partition(distances, k - 1)[k - 1])
    near = np.flatnonzero(distances <= max(kth, LENS_REACH * eps))
    near = near[np.argsort(distances[near], kind="stable")]
    slack = max(float(space.distances(np.sqrt(space.reach(eps)))) - eps, 0)
    return Probe(row, narrowed(near), distances[near] ** 2, kth * (1 + 2.0**-52), slack)
