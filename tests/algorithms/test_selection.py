import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from sklearn.feature_selection import f_classif

import clusterreel as cr
from clusterreel.algorithms.selection.confusion import OTHER, Confusion
from clusterreel.algorithms.selection.profiles import QUANTILES, Profiles
from clusterreel.algorithms.selection.sweep import Sweep


@pytest.mark.parametrize("seed", range(5))
def test_profiles_match_numpy_and_an_analysis_of_variance(seed):
    random = np.random.default_rng(seed)
    labels = random.integers(-1, 3, 200)
    values = random.normal(size=(200, 4)) + labels[:, None] * random.uniform(0, 3, 4)
    kept = labels >= 0
    profiles = Profiles.of(values, labels, np.bincount(labels[kept]))
    for cluster in range(3):
        expected = np.quantile(values[labels == cluster], QUANTILES, axis=0)
        np.testing.assert_allclose(profiles.quantiles[cluster], expected)
    odds = f_classif(values[kept], labels[kept])[0] * 2 / (kept.sum() - 3)
    np.testing.assert_allclose(profiles.separation, odds / (1 + odds))
    assert profiles.by_separation() == np.argsort(-odds).tolist()


def test_confusion_counts_each_pair_and_pools_classes_of_one_row():
    random = np.random.default_rng(0)
    truth, labels = np.append(random.integers(-1, 3, 99), 3), random.integers(-1, 2, 100)
    confusion = Confusion.of(truth, labels, 2)
    assert (confusion.classes[-1], confusion.unknown) == (OTHER, (truth < 0).sum())
    expected = pd.crosstab(labels, truth).loc[[0, 1, -1], [*confusion.classes[:-1], 3]]
    assert confusion.counts.tolist() == expected.to_numpy().tolist()


def test_a_sweep_leaves_out_what_has_no_score_and_prefers_the_lower_of_equals():
    sweep = Sweep.of({3: 0.5, 1: None, 2: 0.5, 4: 0.1}, {"score": lambda fit: fit})
    assert (list(sweep.scores["score"]), sweep.best("score")) == ([2, 3, 4], 2)


def test_a_run_sweeps_its_own_setting_once():
    run = cr.DBSCAN(eps=0.2, min_samples=5).record("moons", n=120)
    assert run.sweep is run.sweep
    assert len(run.sweep.scores["noise"]) == 9
    for eps, noise in run.sweep.scores["noise"].items():
        assert noise == (DBSCAN(eps=eps).fit_predict(run.data.points) < 0).sum()
