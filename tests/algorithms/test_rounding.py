"""Rounding a column must not turn its steps into clusters."""

import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score

from clusterreel import DBSCAN, Spectral
from clusterreel.algorithms.numerics.rounding import rounding_step


def striped(seed, n=900):
    """Three groups along a column of whole numbers, beside a narrow column."""
    rng = np.random.default_rng(seed)
    classes = rng.integers(3, size=n)
    whole = np.round(25 * classes + rng.normal(0, 3, n))
    return np.column_stack([rng.normal(0, 0.3, n), whole]), classes


@pytest.mark.parametrize(
    ("column", "step"),
    [
        (np.arange(200) % 20 * 0.1 + 1e6, 0.1),
        (np.arange(10_000) % 100, 1),
        (np.arange(200) % 7, 0),
        (np.arange(200), 0),
        (np.arange(200) % 20 * (np.arange(200) % 20), 0),
        (np.zeros(200), 0),
        (np.zeros(1), 0),
    ],
    ids=["tenths", "lattice", "few values", "no repeats", "uneven", "constant", "one row"],
)
def test_the_step_of_a_column(column, step):
    assert rounding_step(column[:, None].astype(float)) == pytest.approx(step)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("algorithm", [Spectral(k=3), Spectral(k="auto"), DBSCAN()])
def test_stripes_are_not_clusters(algorithm, seed):
    points, classes = striped(seed)
    result = algorithm.fit(points)
    assert result.k == 3 and adjusted_rand_score(classes, result.clusters) > 0.95
    assert any("rounded column" in note for note in result.notes)
    assert (algorithm.fit(points[::-1]).clusters == result.clusters[::-1]).all()


def test_as_many_stripes_as_clusters_are_the_clusters():
    lines = np.repeat(np.arange(10), 50)
    result = Spectral(k=10).fit(np.column_stack([lines, np.tile(np.linspace(0, 2, 50), 10)]))
    assert result.pooled is None and (result.clusters == lines).all()


@pytest.mark.parametrize(("n", "is_pooled"), [(100, False), (600, True)])
def test_rings_two_steps_apart_stay_apart(n, is_pooled):
    points, classes = make_circles(n, noise=0.04, factor=0.5, random_state=0)
    points = np.column_stack([np.round(6 * points[:, 0]), 6 * points[:, 1]])
    result = Spectral(k=2).fit(points)
    assert bool(result.pooled) == is_pooled
    assert adjusted_rand_score(classes, result.clusters) == 1


def test_a_given_eps_is_not_widened():
    assert DBSCAN(eps=0.5).fit(striped(0)[0]).k > 20
