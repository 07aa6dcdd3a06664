"""Every lesson, on seeded small and odd data with odd settings, draws without a fault."""

import warnings
from functools import partial

import numpy as np
import pytest
from films.support import captions, film_of

import clusterreel as cr
from clusterreel.render.draw.rect import Rect

SEEDS = range(50)
PAGE = Rect(0, 0, 723, 510)
SHAPES = {
    "plain": lambda x: x,
    "all equal": lambda x: 0 * x + 7,
    "duplicates": lambda x: x.round(),
    "constant column": lambda x: np.column_stack([x[:, :-1], 0 * x[:, 0] + 3]),
    "collinear": lambda x: x[:, :1] * np.arange(1, x.shape[1] + 1),
    "offset": lambda x: x + 1e12,
    "tiny": lambda x: x * 1e-12,
    "huge": lambda x: x * 1e30,
    "outlier": lambda x: np.vstack([x[:-1], x[-1] * 1e9]),
    "uneven": lambda x: x * np.geomspace(1, 1e8, x.shape[1]),
}


class Medians(cr.Algorithm):
    def steps(self, points):
        centers = points[:3]
        for _ in range(4):
            distances = np.abs(points[:, None] - centers).sum(axis=2)
            labels = distances.argmin(axis=1)
            yield cr.Step("assign", labels, centers, stats={"cost": distances.min(axis=1).sum()})
            centers = np.array([np.median(points[labels == j], axis=0) for j in np.unique(labels)])


class Shrink(cr.Algorithm):
    def steps(self, points):
        for share in (0.3, 0.6):
            yield cr.Step("pull", positions=points + share * (points[0] - points))
        yield cr.Step("label", labels=(points[:, 0] > points[0, 0]) - 1)


LESSONS = {
    "kmeans": lambda k, one: cr.KMeans(
        k=k, init=one("kmeans++", "random", "worst"), restarts=2, max_iter=one(1, 3, 100)
    ),
    "ckmeans": lambda k, one: cr.Ckmeans(k=k),
    "spectral": lambda k, one: cr.Spectral(k=k),
    "dbscan": lambda k, one: cr.DBSCAN(min_samples=one(1, 2, 5), eps=one(None, None, 1e-3, 1e3)),
    "hdbscan": lambda k, one: cr.HDBSCAN(
        min_cluster_size=one(None, 2, 5), min_samples=one(None, 1, 3)
    ),
    "gmm": lambda k, one: cr.GaussianMixture(
        k=k, covariance=one("full", "tied", "spherical"), restarts=1, max_iter=one(1, 20)
    ),
    "hierarchical": lambda k, one: cr.Hierarchical(
        k=k, linkage=one("single", "complete", "average", "ward")
    ),
    "default": lambda k, one: one(Medians, Shrink)(),
    "compare": lambda k, one: [cr.KMeans(k=k, restarts=1), one(cr.DBSCAN(), Shrink())],
}


def odd_case(lesson, seed):
    rng = np.random.default_rng([seed, *lesson.encode()])

    def one(*choices):
        return choices[rng.integers(len(choices))]

    n, d = one(1, 2, 3, 5, 12, 60, 210), 1 if lesson == "ckmeans" else one(1, 2, 2, 2, 3, 50)
    values = list(SHAPES.values())[seed % len(SHAPES)](rng.normal(size=(n, d)))
    distinct = len(np.unique(values, axis=0))
    most = 12 if lesson in ("gmm", "spectral") else 200  # these take long to fit
    algorithm = LESSONS[lesson](min(one(1, 2, 2, 3, 5, most), distinct), one)
    settings = {
        "size": one((320, 180), (240, 180), (180, 180), (180, 320), (180, 432)),
        "hide": [part for part in ("captions", "code", "chart", "title") if rng.random() < 0.25],
        "theme": one("dark", "light"),
        "duration": one(None, None, 1, 12),
        "fps": one(1, 10),
    }
    for name, column in (("xlim", values[:, 0]), ("ylim", values[:, -1])):
        low, high = np.quantile(column, [0.4, 0.5])
        if low < high and rng.random() < 0.2:
            settings[name] = (low, high)
    record = partial(cr.compare, algorithm) if lesson == "compare" else algorithm.record
    return record(values, scale=one("none", "none", "standard")), settings


def draw_all_over(run, settings, frames=8):
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        film = film_of(run, **settings)
        painter, paper = film.painter(), film.style.on_paper()
        for index in np.linspace(0, film.frames - 1, min(frames, film.frames)).astype(int):
            painter.show(int(index))
        for still in film.timeline.stills.values():
            film.stage.draw(still.shot, PAGE, paper)
        for chart in [*film.section.charts, *film.section.k_charts]:
            chart.marks(PAGE, paper)
    return film, painter.pixels


def test_a_huge_constant_column_can_be_scaled():
    run = cr.Hierarchical(k=1).record([[1e30, 1], [1e30, 2]], scale="standard")
    film, _ = draw_all_over(run, {"size": (320, 180)})
    assert film.stage.analysis.view.x.unit == 1


@pytest.mark.parametrize("lesson", LESSONS)
def test_odd_data_is_drawn_and_told_sensibly(lesson):
    for seed in SEEDS:
        film, pixels = draw_all_over(*odd_case(lesson, seed))
        assert (pixels != pixels[0, 0]).any(), seed
        for caption in captions(film):
            for nonsense in ("∞", " –", "by 0%", " 0 apart", "all 1 points", " 0 clusters", "  "):
                assert nonsense not in f" {caption}", (seed, caption)
