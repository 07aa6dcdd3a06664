"""What a report says about k, and about which clusters to trust."""

import numpy as np
import pytest
from report.support import page_of, text_of

import clusterreel as cr
from clusterreel.render.figures.choosing import advice_on_k


def three_groups(n=150):
    return np.random.default_rng(0).normal(12 * (np.arange(n) % 3))[:, None]


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("KMeans", "silhouette is highest at this run’s"),
        ("Ckmeans", "BIC is highest at this run’s"),
        ("GaussianMixture", "BIC is highest at this run’s"),
        ("Hierarchical", "widest gap leaves this run’s"),
        ("Spectral", "eigenvalues jump after the first 3"),
    ],
)
def test_every_algorithm_with_a_k_gets_a_verdict(name, own):
    run = getattr(cr, name)(k=3, k_range=(1, 3)).record(three_groups())
    first, *_, gap, stability = advice_on_k(cr.Lesson(run).film).sentences
    assert own in first
    assert "is more clustered than" in gap and stability.startswith("Every cluster comes back")


def test_slices_of_one_cloud_are_called_what_they_are():
    run = cr.KMeans(k=5, k_range=(1, 3)).record(np.random.default_rng(4).normal(size=(300, 4)))
    text = text_of(page_of(run))
    assert "no more clustered than" in text and "do not reliably come back" in text
    assert text.count("doubtful") + text.count("unstable") == 5


def test_a_chosen_k_is_not_judged_again_on_a_sample():
    run = cr.KMeans(k="auto", k_range=(1, 4), restarts=1).record(three_groups(3000))
    assert run.sweep.sample is None and run.sweep.best("silhouette") == run.result.k == 3


def test_a_radius_is_kept_while_the_rows_are_drawn_again():
    run = cr.DBSCAN().record("moons")
    assert run.gap is None and run.stability.rows == run.data.n
    assert run.stability.means.shape == (run.result.k,) and run.stability.means.min() > 0.5
